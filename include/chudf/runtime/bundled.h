/* A worker in a bundle, which takes nothing from the host that the bundle carries. */
#pragma once

/* Points Python, OpenSSL and the C library at the right files. Outside a bundle it does nothing. */
void bundled_prepare(void);

/* The bundle's sys.executable, or NULL outside one. */
const char *bundled_python(void);
