#include "chudf/process/children.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_GENERATIONS = 100 };

/* Returns how many it ended. */
static int end_children_of(const char *thread) {
    char text[4096];
    snprintf(text, sizeof text, "/proc/self/task/%s/children", thread);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t size = read(file, text, sizeof text);
    close(file);
    int ended = 0;
    pid_t child = 0;
    for (ssize_t i = 0; i < size; i++) {
        if (text[i] == ' ' && child > 0 && kill(child, SIGKILL) == 0) {
            waitpid(child, NULL, 0);
            ended++;
        }
        child = text[i] == ' ' ? 0 : child * 10 + (text[i] - '0');
    }
    return ended;
}

static int end_one_generation(void) {
    DIR *threads = opendir("/proc/self/task");
    int ended = 0;
    for (const struct dirent *entry; threads && (entry = readdir(threads));)
        ended += end_children_of(entry->d_name);
    if (threads)
        closedir(threads);
    return ended;
}

void children_end(void) {
    siginfo_t any;
    if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0)
        return;
    /* The children of those that we end become ours. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int generation = 0; generation < MOST_GENERATIONS; generation++)
        if (end_one_generation() == 0)
            return;
}
