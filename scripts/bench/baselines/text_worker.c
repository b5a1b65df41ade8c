/* Three functions of subjects/plain.py in TabSeparated, as someone who wants speed would write
 * them:
 *
 *     text_worker add|host|total
 *
 * It has large pipes, parses each line in place, and answers what has arrived before it reads on.
 * It takes text for ASCII, and exits on an escape or where an integer would overflow. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INLINE static inline __attribute__((always_inline))

enum { PIPE_SIZE = 1 << 20 };

static char input[2 * PIPE_SIZE], output[2 * PIPE_SIZE];
static const char *end; /* Of the whole lines. */

INLINE void require(bool condition) {
    if (__builtin_expect(!condition, 0)) {
        (void)fputs("the worker cannot answer this input\n", stderr);
        exit(1);
    }
}

INLINE uint64_t number(const char **at) {
    const char *start = *at;
    uint64_t value = 0;
    for (; (unsigned)(**at - '0') <= 9; ++*at)
        value = value * 10 + (uint64_t)(**at - '0');
    require(*at > start && *at < start + 20);
    return value;
}

INLINE char *put_line(char *out, uint64_t value) {
    char digits[48], *first = digits + 23;
    *first = '\n';
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    memcpy(out, first, 24);
    return out + (digits + 24 - first);
}

INLINE char *add(const char **at, char *out) {
    uint64_t a = number(at), sum;
    require(*(*at)++ == '\t');
    require(!__builtin_add_overflow(a, number(at), &sum) && *(*at)++ == '\n');
    return put_line(out, sum);
}

INLINE char *host(const char **at, char *out) {
    const char *from = *at, *line_end = memchr(from, '\n', end - from);
    for (int slashes = 0; slashes < 2; slashes += *from++ == '/')
        require(from < line_end);
    for (; from < line_end && *from != '/'; from++) {
        require((uint8_t)*from < 128 && *from != '\\');
        *out++ = (char)(*from + ((unsigned)(*from - 'A') < 26 ? 32 : 0));
    }
    *out++ = '\n';
    *at = line_end + 1;
    return out;
}

INLINE char *total(const char **at, char *out) {
    uint64_t sum = 0;
    require(*(*at)++ == '[');
    for (; **at != ']'; *at += **at == ',')
        require(!__builtin_add_overflow(sum, number(at), &sum));
    *at += 2;
    return put_line(out, sum);
}

static void send(const char *until) {
    for (const char *from = output; from < until;) {
        ssize_t count = write(1, from, until - from);
        require(count > 0);
        from += count;
    }
}

INLINE void serve(char *(*function)(const char **, char *)) {
    uint64_t rows = 0;
    for (size_t kept = 0;;) {
        require(kept < PIPE_SIZE);
        ssize_t count = read(0, input + kept, PIPE_SIZE);
        if (count <= 0)
            exit(count < 0);
        const char *at = input, *filled = input + kept + count;
        const char *last = memrchr(input, '\n', filled - input);
        char *out = output;
        for (end = last ? last + 1 : input; at < end;) {
            if (rows == 0) {
                rows = number(&at);
                at++;
            }
            for (; rows > 0 && at < end; rows--)
                out = function(&at, out);
        }
        send(out);
        kept = filled - at;
        memmove(input, at, kept);
    }
}

int main(int argc, char **argv) {
    require(argc == 2);
    fcntl(0, F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(1, F_SETPIPE_SZ, PIPE_SIZE);
    if (strcmp(argv[1], "add") == 0)
        serve(add);
    if (strcmp(argv[1], "host") == 0)
        serve(host);
    if (strcmp(argv[1], "total") == 0)
        serve(total);
    return 2;
}
