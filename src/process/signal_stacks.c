#include "chudf/process/signal_stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

enum { SIGNAL_STACK_SIZE = 64 * 1024, SMALLEST_THREAD_STACK = 8 * SIGNAL_STACK_SIZE };

typedef struct Start {
    void *(*routine)(void *);
    void *argument;
} Start;

static bool is_installed;

void signal_stacks_install(void) {
    static char stack[4 * SIGNAL_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    is_installed = true;
}

/* The signal stack is the near end of the thread's own, so that nothing has to free it. */
static void *start_with_signal_stack(void *given) {
    char stack[SIGNAL_STACK_SIZE];
    Start start = *(Start *)given;
    free(given);
    stack_t before;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &before);
    void *result = start.routine(start.argument);
    sigaltstack(&before, NULL);
    return result;
}

/* Python, its extensions and their libraries all find this before the C library's. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int pthread_create(pthread_t *thread,
                                                          const pthread_attr_t *attributes,
                                                          void *(*routine)(void *),
                                                          void *argument) {
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    size_t size = SMALLEST_THREAD_STACK;
    if (attributes)
        pthread_attr_getstacksize(attributes, &size);
    if (!is_installed || size < SMALLEST_THREAD_STACK)
        return create(thread, attributes, routine, argument);
    Start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (Start){routine, argument};
    int problem = create(thread, attributes, start_with_signal_stack, start);
    if (problem)
        free(start);
    return problem;
}
