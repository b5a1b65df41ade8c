/* The program runs under a supervisor: a second process, in a session of its own, that inherits the
 * program's orphans and ends them all when its control socket closes. That works even when chudf,
 * or chudf's whole process group, is killed. */
#include "chudf/stream/child.h"

#include "chudf/base/buffer.h"
#include "chudf/base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* SIGTERM comes first, so that a program such as sort can remove its temporary files. */
enum { GRACE_STEPS = 100, STEP_MS = 5 };
enum { STANDARD_STREAMS = 3 };

void close_descriptor(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static pid_t parent_of(pid_t process) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)process);
    int file = open(text, O_RDONLY);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text - 1);
    close_descriptor(&file);
    text[size > 0 ? size : 0] = '\0';
    const char *name_end = strrchr(text, ')'); /* "PID (NAME) STATE PARENT ..." */
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Signals each child's process group. Returns whether there was any child that it may signal. */
static bool signal_children(int number) {
    bool any = false;
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process <= 0 || parent_of(process) != getpid())
            continue;
        pid_t group = getpgid(process);
        any |= kill(process, 0) == 0;
        kill(group > 0 && group != getpid() ? -group : process, number);
    }
    closedir(processes);
    return any;
}

static bool has_children(void) {
    pid_t ended;
    do
        ended = waitpid(-1, NULL, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

static void end_descendants(void) {
    for (int step = 0; has_children(); step++) {
        if (step == 0 || step >= GRACE_STEPS) {
            if (!signal_children(step == 0 ? SIGTERM : SIGKILL))
                return;
        }
        poll(NULL, 0, STEP_MS);
    }
}

static int spawn(char *const *words, pid_t *program) {
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    int error = posix_spawnp(program, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static void send_number(int control, int number) {
    send(control, &number, sizeof number, MSG_NOSIGNAL);
}

static bool receive_number(int control, int *number) {
    return TEMP_FAILURE_RETRY(recv(control, number, sizeof *number, MSG_WAITALL)) == sizeof *number;
}

/* Tells the error number of the start, and later the program's wait status. */
static _Noreturn void supervise(char *const *words, int *streams, int control) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "stream-reaper"); /* So that killing chudf by name spares it. */
    for (int i = 0; i < STANDARD_STREAMS; i++) {
        dup2(streams[i], i);
        close_descriptor(&streams[i]);
    }
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    int endings = signalfd(-1, &signals, SFD_CLOEXEC);
    pid_t program = 0;
    send_number(control, endings < 0 ? errno : spawn(words, &program));
    for (int i = 0; i < STANDARD_STREAMS; i++)
        close(i);

    struct pollfd events[] = {{control, POLLIN, 0}, {endings, POLLIN, 0}};
    struct signalfd_siginfo ending;
    while (TEMP_FAILURE_RETRY(poll(events, COUNT_OF(events), -1)) > 0 && !events[0].revents &&
           read(endings, &ending, sizeof ending) > 0) {
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == program)
                send_number(control, status);
    }
    end_descendants();
    _exit(0);
}

static bool open_pipe(int *read_end, int *write_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *read_end = ends[0];
    *write_end = ends[1];
    return true;
}

static void close_ours(Child *child) {
    close_descriptor(&child->input);
    close_descriptor(&child->output);
    close_descriptor(&child->control);
}

/* Returns an error number. */
static int start_supervisor(Child *child, char *const *words) {
    int theirs[STANDARD_STREAMS] = {-1, -1, -1}, control[2] = {-1, -1};
    signal(SIGCHLD, SIG_DFL); /* If it were inherited as ignored, exit statuses would be lost. */
    bool opened = open_pipe(&theirs[0], &child->input) && open_pipe(&child->output, &theirs[1]) &&
                  open_pipe(&child->errors, &theirs[2]) &&
                  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) == 0;
    child->control = control[0];
    child->supervisor = opened ? fork() : -1;
    if (child->supervisor == 0) {
        close_ours(child);
        close_descriptor(&child->errors);
        supervise(words, theirs, control[1]);
    }
    int error = errno;
    for (int i = 0; i < STANDARD_STREAMS; i++)
        close_descriptor(&theirs[i]);
    close_descriptor(&control[1]);
    return child->supervisor < 0 || receive_number(child->control, &error) ? error : ECHILD;
}

Status child_start_program(Child *child, char *const *words) {
    child->name = words[0];
    int error = start_supervisor(child, words);
    if (error)
        return FAIL(FAIL_USAGE, "cannot start %s: %s", words[0], strerror(error));
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->errors, F_SETFL, O_NONBLOCK);
    return OK;
}

/* The script as the kernel would want it, whatever editor or SQL literal it came from. */
static void put_clean_script(Buffer *out, const char *script) {
    static const char BOM[] = "\xEF\xBB\xBF";
    if (strncmp(script, BOM, strlen(BOM)) == 0)
        script += strlen(BOM);
    script += strspn(script, " \t\r\n");
    bool has_crlf = script[strcspn(script, "\r\n")] == '\r';
    for (; *script; script++)
        if (!has_crlf || script[0] != '\r' || script[1] != '\n')
            buffer_put_byte(out, (uint8_t)*script);
}

/* `line` follows the #!. As for the kernel, it is an interpreter and at most one argument. */
static Status start_interpreter(Child *child, char *line, int file, char *const *arguments) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (size_t size = strlen(line); size > 0 && strchr(" \t", line[size - 1]); size--)
        line[size - 1] = '\0';
    char *argument = line + strspn(line, " \t");
    char *interpreter = strsep(&argument, " \t");
    if (!*interpreter)
        return FAIL(FAIL_USAGE, "the script's #! line names no interpreter");
    size_t count = 0;
    while (arguments[count])
        count++;
    /* The interpreter, its argument and the path come first, and NULL last. */
    char **words = NEW(char *, count + 4);
    char **next = words;
    *next++ = interpreter;
    if (argument)
        *next++ = argument + strspn(argument, " \t");
    *next++ = path;
    memcpy((void *)next, (const void *)arguments, count * sizeof *next);
    Status status = child_start_program(child, words);
    free((void *)words);
    return status;
}

/* The script lives in a file in memory, which has no name to leave behind. */
Status child_start_script(Child *child, const char *script, char *const *arguments) {
    Buffer text = {0};
    put_clean_script(&text, script);
    char *line = buffer_text(&text);
    int file = memfd_create("script", 0);
    Status status;
    if (strncmp(line, "#!", 2) != 0) {
        status = FAIL(FAIL_USAGE, "the script must start with a line such as #!/bin/sh");
    } else if (file < 0 || pwrite(file, line, text.size, 0) != (ssize_t)text.size) {
        status = FAIL(FAIL_USAGE, "cannot store the script: %s", strerror(errno));
    } else {
        line[strcspn(line, "\n")] = '\0';
        status = start_interpreter(child, line + 2, file, arguments);
    }
    child->name = "the script";
    close_descriptor(&file);
    buffer_free(&text);
    return status;
}

Status child_result(Child *child) {
    int status;
    if (!receive_number(child->control, &status))
        return FAIL(FAIL_FUNCTION, "the process that watches %s was killed", child->name);
    if (WIFSIGNALED(status))
        return FAIL(FAIL_FUNCTION, "%s was killed by signal %d (%s)", child->name, WTERMSIG(status),
                    strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return FAIL(FAIL_FUNCTION, "%s exited with status %d", child->name, WEXITSTATUS(status));
    return OK;
}

void child_stop(Child *child) {
    /* The pipes stay open meanwhile, or the program would take its input for complete. */
    close_descriptor(&child->control);
    if (child->supervisor > 0)
        TEMP_FAILURE_RETRY(waitpid(child->supervisor, NULL, 0));
    child->supervisor = 0;
    close_ours(child);
}
