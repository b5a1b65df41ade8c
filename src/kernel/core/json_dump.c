#include "chudf/kernel/json.h"

#include "chudf/base/numeral.h"
#include "chudf/kernel/numerals.h"

#include <stdlib.h>

typedef struct Dumper {
    uint8_t *start, *at, *end;
    int options;
    Str indent, after_item, after_key;
    int64_t level; /* Of indentation. */
    JsonSubstitute substitute;
    const void *context;
} Dumper;

#define PUT_WORD(dumper, word) put(dumper, rt_bytes((const uint8_t *)(word), sizeof(word) - 1))

static COLD void grow(Dumper *dumper, size_t extra) {
    size_t size = (size_t)(dumper->at - dumper->start), room = 2 * size + extra;
    dumper->start = memcpy(rt_allocate(room), dumper->start, size);
    dumper->at = dumper->start + size;
    dumper->end = dumper->start + room;
}

static ALWAYS_INLINE uint8_t *reserve(Dumper *dumper, size_t size) {
    if (UNLIKELY(size > (size_t)(dumper->end - dumper->at)))
        grow(dumper, size);
    return dumper->at;
}

static ALWAYS_INLINE void put_byte(Dumper *dumper, uint8_t byte) {
    uint8_t *out = reserve(dumper, 1);
    dumper->at = out + 1;
    *out = byte;
}

static ALWAYS_INLINE void put(Dumper *dumper, Str text) {
    uint8_t *out = reserve(dumper, text.size);
    dumper->at = out + text.size;
    slice_copy_to(out, (Slice){text.data, text.size});
}

static void put_code_unit(Dumper *dumper, uint32_t unit) {
    PUT_WORD(dumper, "\\u");
    for (int shift = 12; shift >= 0; shift -= 4)
        put_byte(dumper, (uint8_t) "0123456789abcdef"[unit >> shift & 15]);
}

static void put_escape(Dumper *dumper, Char c) {
    static const uint8_t LETTERS[] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    if (c < sizeof LETTERS && LETTERS[c]) {
        put_byte(dumper, '\\');
        put_byte(dumper, LETTERS[c]);
    } else if (c > UINT16_MAX) {
        put_code_unit(dumper, 0xD800 | (c - 0x10000) >> 10);
        put_code_unit(dumper, 0xDC00 | (c & 0x3FF));
    } else {
        put_code_unit(dumper, c);
    }
}

/* The size of the start of a text that needs no escape. `last` is the highest plain byte. */
static ALWAYS_INLINE size_t plain_size(const uint8_t *data, size_t size, uint8_t last) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    size_t i = 0;
    while (size >= 4 && i < size) {
        /* Near the end, the loads overlap. */
        Halves words;
        if (size < 8)
            words =
                (Halves){0} + (load_unsigned(data, 4) | load_unsigned(data + size - 4, 4) << 32);
        else
            words = (Halves){load_unsigned(data + (i + 8 < size ? i : size - 8), 8),
                             load_unsigned(data + (i + 16 < size ? i + 8 : size - 8), 8)};
        Bytes bytes = (Bytes)words;
        Halves found = (Halves)((bytes < ' ') | (bytes > last) | (bytes == '"') | (bytes == '\\'));
        if (found[0] | found[1])
            break;
        i = i + 16 < size ? i + 16 : size;
    }
    while (i < size && data[i] >= ' ' && data[i] <= last && data[i] != '"' && data[i] != '\\')
        i++;
    return i;
}

static __attribute__((noinline)) void put_escaped(Dumper *dumper, Str text, uint8_t last) {
    put_byte(dumper, '"');
    for (size_t i = 0; i < text.size;) {
        size_t size = plain_size(text.data + i, text.size - i, last);
        put(dumper, rt_bytes(text.data + i, size));
        if ((i += size) < text.size) {
            put_escape(dumper, text.data[i] < 0x80 ? text.data[i] : rt_decode_char(text.data + i));
            i += rt_size_from_lead(text.data[i]);
        }
    }
    put_byte(dumper, '"');
}

static ALWAYS_INLINE void put_string(Dumper *dumper, Str text) {
    uint8_t last = dumper->options & JSON_ONLY_ASCII ? '~' : UINT8_MAX;
    if (UNLIKELY(plain_size(text.data, text.size, last) < text.size)) {
        put_escaped(dumper, text, last);
        return;
    }
    uint8_t *out = reserve(dumper, text.size + 2);
    dumper->at = out + text.size + 2;
    out[0] = out[text.size + 1] = '"';
    slice_copy_to(out + 1, (Slice){text.data, text.size});
}

static void put_float(Dumper *dumper, double value) {
    bool is_finite = __builtin_isfinite(value);
    rt_require(is_finite || dumper->options & JSON_ALLOWS_NAN);
    if (is_finite)
        put(dumper, rt_float_to_str(value));
    else if (value > 0)
        PUT_WORD(dumper, "Infinity");
    else if (value < 0)
        PUT_WORD(dumper, "-Infinity");
    else
        PUT_WORD(dumper, "NaN");
}

/* None, a bool or a number. */
static void put_scalar(Dumper *dumper, Dynamic value) {
    rt_require(value.tag <= TAG_FLOAT);
    if (value.tag == TAG_INT && !value.size)
        dumper->at = put_int64(reserve(dumper, NUMERAL_CAPACITY), (int64_t)value.bits);
    else if (value.tag == TAG_INT)
        put(dumper, rt_int_to_str(rt_int_in(value), 10));
    else if (value.tag == TAG_FLOAT)
        put_float(dumper, rt_float_from_bits(value.bits));
    else if (value.tag == TAG_NONE)
        PUT_WORD(dumper, "null");
    else if (value.bits)
        PUT_WORD(dumper, "true");
    else
        PUT_WORD(dumper, "false");
}

static void put_line(Dumper *dumper) {
    put_byte(dumper, '\n');
    for (int64_t i = 0; i < dumper->level; i++)
        put(dumper, dumper->indent);
}

static ALWAYS_INLINE void begin_item(Dumper *dumper, int64_t index) {
    if (index)
        put(dumper, dumper->after_item);
    if (UNLIKELY(dumper->options & JSON_INDENTS))
        put_line(dumper);
}

static ALWAYS_INLINE void begin_container(Dumper *dumper, uint8_t bracket) {
    dumper->level++;
    put_byte(dumper, bracket);
}

static ALWAYS_INLINE void end_container(Dumper *dumper, uint8_t bracket, int64_t size) {
    dumper->level--;
    if (UNLIKELY(dumper->options & JSON_INDENTS) && size)
        put_line(dumper);
    put_byte(dumper, bracket);
}

static void put_other(Dumper *dumper, Dynamic value, int64_t depth);

/* `depth` is how many more levels there may be, so a container that holds itself hands back. */
static ALWAYS_INLINE void put_value(Dumper *dumper, Dynamic value, int64_t depth) {
    if (rt_holds_str(value))
        put_string(dumper, rt_str_in(value));
    else if (value.tag <= TAG_FLOAT)
        put_scalar(dumper, value);
    else
        put_other(dumper, value, depth - 1);
}

static void put_list(Dumper *dumper, const List *list, int64_t depth) {
    int32_t size = list->size;
    begin_container(dumper, '[');
    for (int32_t i = 0; i < size; i++) {
        begin_item(dumper, i);
        put_value(dumper, ITEM(Dynamic, list, i), depth);
        rt_require(list->size == size);
    }
    end_container(dumper, ']', size);
}

typedef struct Member {
    Dynamic key, value;
} Member;

static ALWAYS_INLINE int compare_keys(const void *a, const void *b) {
    Dynamic x = ((const Member *)a)->key, y = ((const Member *)b)->key;
    if (!rt_holds_str(x))
        return (rt_int_in(x) > rt_int_in(y)) - (rt_int_in(x) < rt_int_in(y));
    Str first = rt_str_in(x), second = rt_str_in(y);
    if (LIKELY(first.size && second.size && *first.data != *second.data))
        return *first.data - *second.data;
    return rt_str_compare(first, second);
}

/* The keys must all be strs, or all ints. */
static void sort_members(Member *members, int32_t size) {
    enum { FEW = 16 };
    for (int32_t i = 1; i < size; i++) {
        Dynamic key = members[i].key, first = members[0].key;
        rt_require(rt_holds_str(key) ? rt_holds_str(first)
                                     : key.tag == TAG_INT && first.tag == TAG_INT);
    }
    if (size > FEW) {
        qsort(members, (size_t)size, sizeof *members, compare_keys);
        return;
    }
    for (int32_t i = 1; i < size; i++) {
        Member member = members[i];
        int32_t place = i;
        for (; place > 0 && compare_keys(&member, &members[place - 1]) < 0; place--)
            members[place] = members[place - 1];
        members[place] = member;
    }
}

static void put_dict(Dumper *dumper, const Dict *dict, int64_t depth) {
    int32_t size = dict->size, version = dict->version;
    Member *members = rt_allocate((size_t)size * sizeof *members);
    for (int64_t i = 0, entry = -1; i < size; i++) {
        entry = rt_dict_skip(dict, entry + 1);
        members[i] = (Member){KEY(Dynamic, dict, entry), VALUE(Dynamic, dict, entry)};
    }
    if (dumper->options & JSON_SORTS_KEYS)
        sort_members(members, size);
    begin_container(dumper, '{');
    for (int32_t i = 0; i < size; i++) {
        begin_item(dumper, i);
        if (LIKELY(rt_holds_str(members[i].key))) {
            put_string(dumper, rt_str_in(members[i].key));
        } else {
            put_byte(dumper, '"');
            put_scalar(dumper, members[i].key);
            put_byte(dumper, '"');
        }
        put(dumper, dumper->after_key);
        put_value(dumper, members[i].value, depth);
    }
    rt_require(dict->version == version);
    end_container(dumper, '}', size);
}

static void put_other(Dumper *dumper, Dynamic value, int64_t depth) {
    rt_require(depth >= 0);
    if (value.tag == TAG_DICT)
        put_dict(dumper, rt_address_in(value), depth);
    else if (value.tag == TAG_LIST || value.tag == TAG_SEQUENCE)
        put_list(dumper, rt_address_in(value), depth);
    else if (dumper->substitute)
        put_value(dumper, dumper->substitute(value, dumper->context), depth);
    else
        rt_hand_back();
}

Str rt_json_dump(Dynamic value, int options, Str indent, Str after_item, Str after_key,
                 JsonSubstitute substitute, const void *context) {
    uint8_t first[2048];
    Dumper dumper = {
        first,     first, first + sizeof first, options, indent, after_item,
        after_key, 0,     substitute,           context,
    };
    int64_t depth = rt_json_most_depth();
    rt_require(depth >= 0);
    put_value(&dumper, value, depth);
    size_t size = (size_t)(dumper.at - dumper.start);
    if (dumper.start == first) {
        dumper.start = memcpy(rt_reserve(size), first, size);
        rt.top += size;
    }
    return rt_decode(rt_bytes(dumper.start, size));
}
