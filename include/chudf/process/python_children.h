/* multiprocessing and joblib start sys.executable, and a plain Python would die of a server's
 * seccomp filter on `import numpy`. So this binary starts in its place, and acts as that Python. */
#pragma once

#include <stdbool.h>

/* From now on, an exec of exactly this path starts this binary. */
void python_children_adopt(const char *executable);

/* Whether this process was started in that way. If so, argv[0] becomes the Python to act as. */
bool python_children_is_one(char **argv);
