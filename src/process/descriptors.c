#include "chudf/process/descriptors.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

int descriptor_copy_aside(int descriptor) {
    enum { USUAL_LIMIT = 1024, OURS = 16 };
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    int limit = files.rlim_cur < USUAL_LIMIT ? (int)files.rlim_cur : USUAL_LIMIT;
    return fcntl(descriptor, F_DUPFD_CLOEXEC, limit > 2 * OURS ? limit - OURS : STDERR_FILENO + 1);
}

int descriptor_move_aside(int descriptor) {
    int copy = descriptor_copy_aside(descriptor);
    close(descriptor);
    return copy;
}
