/* `chudf stream`: a String column through any program, as lines. It starts no Python. */
#pragma once

#include "chudf/base/error.h"

/* argv[0] is "stream". The caller prints a failure's message. */
MUST_USE Status stream_command(int argc, char **argv);
