#include "chudf/process/footprint.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void footprint_offer_to_oom_killer(void) {
    static const char HIGHEST[] = "1000";
    int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return;
    __attribute__((unused)) ssize_t nothing_more_to_try = write(file, HIGHEST, strlen(HIGHEST));
    close(file);
}

/* Not getrusage, whose peak includes that of the server from before the exec. */
uint64_t footprint_peak(void) {
    static const char KEY[] = "\nVmHWM:";
    char text[8192];
    int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *line = strstr(text, KEY);
    return line ? strtoull(line + strlen(KEY), NULL, 10) << 10 : 0;
}
