/* Stacks for signal handlers, without which a stack overflow ends the process in silence. */
#pragma once

/* Gives one to this thread, and to each thread that anyone starts from now on. */
void signal_stacks_install(void);
