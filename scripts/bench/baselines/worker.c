/* The first eight functions of subjects/loops.py, as someone who wants speed would write them in C:
 *
 *     worker FUNCTION Native|RowBinaryWithNamesAndTypes
 *
 * It has large pipes, reads values in place, allocates nothing, and works on a block while its last
 * column is still arriving. It takes text for ASCII, and exits where Python would raise or an
 * integer would overflow. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INLINE static inline __attribute__((always_inline))

enum { PIPE_SIZE = 1 << 20, PIECE = 1 << 16, CAPACITY = 1 << 28, MAX_COLUMNS = 4, MAX_WORD = 256 };

typedef struct {
    const uint8_t *bytes;
    size_t length;
} Span;

typedef struct {
    bool native;
    const uint8_t *at[MAX_COLUMNS]; /* RowBinary uses only the first. */
    const uint8_t *offsets;         /* Of the one Array column, in Native. */
    uint64_t offset;
} Rows;

static uint8_t input[CAPACITY], output[CAPACITY];
static uint8_t *filled = input, *out = output;

INLINE void require(bool condition) {
    if (__builtin_expect(!condition, 0)) {
        (void)fputs("the worker cannot answer this input\n", stderr);
        exit(1);
    }
}

static void flush(void) {
    for (const uint8_t *from = output; from < out;) {
        ssize_t count = write(1, from, out - from);
        require(count > 0);
        from += count;
    }
    out = output;
}

static __attribute__((noinline)) void fill(const uint8_t *until) {
    require(until < input + CAPACITY - PIPE_SIZE);
    if (out - output >= PIECE)
        flush();
    while (filled < until) {
        ssize_t count = read(0, filled, PIPE_SIZE);
        if (count <= 0)
            exit(count < 0);
        filled += count;
    }
}

INLINE const uint8_t *take(const uint8_t **at, size_t size) {
    const uint8_t *start = *at;
    *at += size;
    if (__builtin_expect(*at > filled, 0))
        fill(*at);
    return start;
}

INLINE size_t varint(const uint8_t **at) {
    size_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *take(at, 1);
        value |= (size_t)(byte & 127) << shift;
        if (byte < 128)
            return value;
    }
}

INLINE Span span(const uint8_t **at) {
    size_t length = varint(at);
    return (Span){take(at, length), length};
}

INLINE int64_t load_int(const uint8_t *bytes) {
    int64_t value;
    memcpy(&value, bytes, 8);
    return value;
}

INLINE double load_float(const uint8_t *bytes) {
    double value;
    memcpy(&value, bytes, 8);
    return value;
}

INLINE const uint8_t **cursor(Rows *rows, int column) {
    return &rows->at[rows->native ? column : 0];
}

INLINE const uint8_t *number(Rows *rows, int column) { return take(cursor(rows, column), 8); }

INLINE Span text(Rows *rows, int column) { return span(cursor(rows, column)); }

INLINE Span numbers(Rows *rows) {
    size_t length;
    if (rows->native) {
        length = load_int(rows->offsets) - rows->offset;
        rows->offset += length;
        rows->offsets += 8;
    } else {
        length = varint(rows->at);
    }
    return (Span){take(rows->at, 8 * length), length};
}

INLINE void put(const void *bytes, size_t size) {
    memcpy(out, bytes, size);
    out += size;
}

INLINE void put_varint(size_t value) {
    for (; value >= 128; value >>= 7)
        *out++ = (uint8_t)(value | 128);
    *out++ = (uint8_t)value;
}

static void put_text(const char *string) {
    put_varint(strlen(string));
    put(string, strlen(string));
}

INLINE void add(Rows *rows) {
    int64_t a = load_int(number(rows, 0)), b = load_int(number(rows, 1)), sum;
    require(!__builtin_add_overflow(a, b, &sum));
    put(&sum, 8);
}

INLINE void host(Rows *rows) {
    Span url = text(rows, 0);
    const uint8_t *start = url.bytes, *end = start + url.length;
    for (int slashes = 0; slashes < 2; slashes += *start++ == '/')
        require(start < end);
    const uint8_t *slash = memchr(start, '/', end - start);
    size_t length = (slash ? slash : end) - start;
    put_varint(length);
    uint8_t *to = out, seen = 0;
    for (size_t i = 0; i < length; i++) {
        seen |= start[i];
        to[i] = start[i] + ((uint8_t)(start[i] - 'A') < 26 ? 32 : 0);
    }
    require(seen < 128);
    out += length;
}

INLINE void total(Rows *rows) {
    Span xs = numbers(rows);
    int64_t sum = 0;
    for (size_t i = 0; i < xs.length; i++)
        require(!__builtin_add_overflow(sum, load_int(xs.bytes + 8 * i), &sum));
    put(&sum, 8);
}

INLINE void haversine(Rows *rows) {
    const double radian = M_PI / 180;
    double lat1 = load_float(number(rows, 0)), lon1 = load_float(number(rows, 1));
    double lat2 = load_float(number(rows, 2)), lon2 = load_float(number(rows, 3));
    double p1 = lat1 * radian, p2 = lat2 * radian;
    double north = sin((p2 - p1) / 2), east = sin((lon2 - lon1) * radian / 2);
    double kilometres = 12742.0 * asin(sqrt(north * north + cos(p1) * cos(p2) * (east * east)));
    put(&kilometres, 8);
}

INLINE void luhn(Rows *rows) {
    Span card = text(rows, 0);
    size_t sum = 0;
    for (size_t i = 0; i < card.length; i++) {
        unsigned digit = card.bytes[card.length - 1 - i] - '0';
        require(digit <= 9);
        sum += i % 2 ? 2 * digit - (digit > 4 ? 9 : 0) : digit;
    }
    *out++ = sum % 10 == 0;
}

INLINE void drawdown(Rows *rows) {
    Span prices = numbers(rows);
    require(prices.length > 0);
    double peak = load_float(prices.bytes), worst = 0;
    for (size_t i = 0; i < prices.length; i++) {
        double price = load_float(prices.bytes + 8 * i);
        peak = price > peak ? price : peak;
        require(peak != 0);
        double fall = (peak - price) / peak;
        worst = fall > worst ? fall : worst;
    }
    put(&worst, 8);
}

INLINE void distance(Rows *rows) {
    Span a = text(rows, 0), b = text(rows, 1);
    int64_t costs[MAX_WORD];
    require(b.length < MAX_WORD);
    for (size_t j = 0; j <= b.length; j++)
        costs[j] = (int64_t)j;
    for (size_t i = 0; i < a.length; i++) {
        int64_t diagonal = costs[0], left = ++costs[0];
        for (size_t j = 0; j < b.length; j++) {
            int64_t above = costs[j + 1], best = diagonal + (a.bytes[i] != b.bytes[j]);
            best = above + 1 < best ? above + 1 : best;
            costs[j + 1] = left = left + 1 < best ? left + 1 : best;
            diagonal = above;
        }
    }
    put(&costs[b.length], 8);
}

INLINE void price(Rows *rows) {
    Span ad = text(rows, 0);
    const uint8_t *at = memchr(ad.bytes, '$', ad.length), *end = ad.bytes + ad.length;
    int64_t amount = 0;
    while (at && ++at < end && *at != ' ') {
        if (*at == ',')
            continue;
        require((unsigned)(*at - '0') <= 9 && amount < INT64_MAX / 1000);
        amount = amount * 10 + *at - '0';
    }
    if (ad.length >= 3 && memcmp(end - 3, "/mo", 3) == 0)
        amount *= 12;
    put(&amount, 8);
}

/* Finds where each column starts. Only the last one may be left unread. */
static size_t start_native(Rows *rows, const uint8_t *at) {
    size_t columns = varint(&at);
    size_t count = varint(&at);
    require(columns <= MAX_COLUMNS);
    for (size_t column = 0; column < columns; column++) {
        span(&at);
        uint8_t kind = span(&at).bytes[0];
        if (kind == 'A')
            rows->offsets = take(&at, 8 * count);
        rows->at[column] = at;
        if (column + 1 == columns)
            break;
        if (kind != 'S')
            take(&at, 8 * count);
        for (size_t row = 0; kind == 'S' && row < count; row++)
            span(&at);
    }
    return count;
}

static size_t start_row_binary(Rows *rows, const uint8_t *at) {
    size_t count = 0;
    for (uint8_t digit; (digit = *take(&at, 1)) != '\n';)
        count = count * 10 + digit - '0';
    for (size_t names = 2 * varint(&at); names > 0; names--)
        span(&at);
    rows->at[0] = at;
    return count;
}

/* The engine waits for a block's answer before it sends the next, so each starts an empty buffer.
 */
INLINE void serve(void (*function)(Rows *), const char *result_type, bool native) {
    for (;; filled = input) {
        Rows started = {0};
        size_t count = native ? start_native(&started, input) : start_row_binary(&started, input);
        put_varint(1);
        if (native)
            put_varint(count);
        put_text("result");
        put_text(result_type);
        Rows rows = started;
        rows.native = native;
        while (count-- > 0)
            function(&rows);
        flush();
    }
}

#define OFFER(function, result_type)                                                               \
    if (strcmp(argv[1], #function) == 0)                                                           \
    native ? serve(function, result_type, true) : serve(function, result_type, false)

int main(int argc, char **argv) {
    require(argc == 3);
    bool native = strcmp(argv[2], "Native") == 0;
    fcntl(0, F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(1, F_SETPIPE_SZ, PIPE_SIZE);
    OFFER(add, "Int64");
    OFFER(host, "String");
    OFFER(total, "Int64");
    OFFER(haversine, "Float64");
    OFFER(luhn, "Bool");
    OFFER(drawdown, "Float64");
    OFFER(distance, "Int64");
    OFFER(price, "Int64");
    return 2;
}
