/* The worker's own file descriptors, kept out of the function's way. */
#pragma once

/* A close-on-exec copy with a high number. A function that closes the low numbers leaves it alone,
 * and if it is closed after all, a file that the function opens is unlikely to take its number. */
int descriptor_copy_aside(int descriptor);

/* The same, and closes the original. */
int descriptor_move_aside(int descriptor);
