#include "chudf/process/restart.h"

#include "chudf/base/memory.h"
#include "chudf/process/pipes.h"
#include "chudf/process/program.h"
#include "chudf/process/relay.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK "CHUDF_RESTARTED"

/* The next start must not see what the function has changed. */
static char *const *first_words;
static char **first_environment;
static char *first_folder;
static sigset_t first_signals;

static void wait_for_input(void) {
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    while (poll(&input, 1, -1) < 0 && errno == EINTR)
        continue;
    if (!(input.revents & POLLIN))
        _exit(0);
}

void restart_prepare(char **argv) {
    if (getenv(MARK)) {
        unsetenv(MARK);
        wait_for_input();
    }
    size_t count = 0;
    while (environ[count])
        count++;
    first_environment = NEW(char *, count + 2);
    memcpy((void *)first_environment, (void *)environ, count * sizeof *environ);
    first_environment[count] = MARK "=1";
    first_words = program_words((char **)allocate(1, program_words_size(argv)), argv);
    first_folder = getcwd(NULL, 0);
    sigprocmask(SIG_BLOCK, NULL, &first_signals);
}

void restart_now(void) {
    int kept = relay_give_back();
    pipes_give_back();
    /* A timer that the function set would outlive its handler. */
    alarm(0);
    sigprocmask(SIG_SETMASK, &first_signals, NULL);
    if (first_folder && chdir(first_folder) != 0)
        return;
    for (int other = STDERR_FILENO + 1; other < kept; other++)
        close(other);
    closefrom(kept + 1);
    execve(PROGRAM_FILE, first_words, first_environment);
}
