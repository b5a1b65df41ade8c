#include "chudf/process/seccomp.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stddef.h>

static void on_refusal(int number, siginfo_t *info, void *context) {
    enum { SENT_BY_FILTER = 1 }; /* SYS_SECCOMP, which older C libraries lack. */
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
    /* ClickHouse has a filter for these two architectures only. */
#if defined(__x86_64__)
    if (info->si_code == SENT_BY_FILTER) {
        registers->gregs[REG_RAX] = -ENOSYS;
        return;
    }
#elif defined(__aarch64__)
    if (info->si_code == SENT_BY_FILTER) {
        registers->regs[0] = (unsigned long long)-ENOSYS;
        return;
    }
#endif
    signal(number, SIG_DFL);
    raise(number);
}

void seccomp_survive_refusals(void) {
    struct sigaction action = {.sa_sigaction = on_refusal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGSYS, &action, NULL);
    sigset_t refusal;
    sigemptyset(&refusal);
    sigaddset(&refusal, SIGSYS);
    pthread_sigmask(SIG_UNBLOCK, &refusal, NULL);
}

/* Linux kills a process if the refused thread blocks SIGSYS, and many libraries block every signal
 * in their threads. Python and they find these two before the C library's. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int pthread_sigmask(int how, const sigset_t *signals,
                                                           sigset_t *before) {
    static __typeof__(pthread_sigmask) *set_mask; /* Found before any thread or handler runs. */
    if (!set_mask)
        set_mask = dlsym(RTLD_NEXT, "pthread_sigmask");
    if (!signals || how == SIG_UNBLOCK)
        return set_mask(how, signals, before);
    sigset_t others = *signals;
    sigdelset(&others, SIGSYS);
    return set_mask(how, &others, before);
}

__attribute__((visibility("default"))) int sigprocmask(int how, const sigset_t *signals,
                                                       sigset_t *before) {
    int problem = pthread_sigmask(how, signals, before);
    if (problem)
        errno = problem;
    return problem ? -1 : 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
