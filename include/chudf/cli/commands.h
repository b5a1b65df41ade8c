/* The commands that main.c dispatches to. Each returns the exit status. */
#pragma once

/* argv[1] is "run" or "call". */
int run_command(int argc, char **argv);

/* argv[1] is "call". */
int call_command(int argc, char **argv);

/* argv[1] is the script, as the kernel passes it to a #! interpreter. */
int script_command(int argc, char **argv);

/* argv[1] is "stream". */
int stream_command(int argc, char **argv);

/* Runs chudf._commands.NAME on the words from argv[first] on. */
int python_command(const char *name, int first, int argc, char **argv);
