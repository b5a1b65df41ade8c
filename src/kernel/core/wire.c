#include "chudf/kernel/wire.h"

/* Far below the limit on a value, so CPython is the one to refuse a result that is too large. */
enum { MOST_OUTPUT = 256 << 20 };

void rt_grow_output(Buffer *out, size_t extra) {
    rt_require(out->size + extra <= MOST_OUTPUT);
    buffer_grow(out, extra);
}

static void make_room(Buffer *out, size_t extra) {
    rt_require(out->size + extra <= MOST_OUTPUT);
    buffer_reserve(out, extra);
}

void rt_put_long_str(Buffer *out, Str text) {
    make_room(out, text.size);
    buffer_put_string(out, (Slice){text.data, text.size});
}

void rt_put_padded(Buffer *out, Str text, size_t width) {
    rt_require(text.size <= width);
    make_room(out, width);
    buffer_put_slice(out, (Slice){text.data, text.size});
    buffer_put_zeros(out, width - text.size);
}

void rt_put_count(Buffer *out, int64_t count) { buffer_put_leb128(out, (uint64_t)count); }

void rt_put_items(Buffer *out, const List *list, size_t width) {
    rt_put_count(out, list->size);
    make_room(out, (size_t)list->size * width);
    buffer_put_slice(out, (Slice){list->items, (size_t)list->size * width});
}

Str rt_without_padding(Str bytes) {
    size_t size = bytes.size;
    while (size > 0 && bytes.data[size - 1] == 0)
        size--;
    return rt_bytes(bytes.data, size);
}

List *rt_take_items(Cursor *at, size_t width) {
    size_t count = cursor_leb128(at);
    List *list = rt_list_new((int64_t)count, width);
    list->size = (int32_t)count;
    memcpy(list->items, cursor_take(at, count * width), count * width);
    return list;
}

void rt_put_floats(Buffer *out, const List *list) {
    for (int32_t i = 0; i < list->size; i++)
        rt_number(ITEM(LooseFloat, list, i));
    rt_put_items(out, list, sizeof(double));
}

void rt_put_wide(Buffer *out, Wide value, size_t width) {
    Wide halves[] = {value, -(value < 0)};
    make_room(out, width);
    buffer_append(out, halves, width);
}

void rt_insert_count(Buffer *out, size_t position, int64_t count) {
    buffer_insert_leb128(out, position, (uint64_t)count);
}

Wide rt_take_wide(Cursor *at, size_t width, bool is_signed) {
    Wide halves[] = {0, 0};
    memcpy(halves, cursor_take(at, width), width);
    rt_require(is_signed || halves[0] >= 0);
    rt_require(width == sizeof(Wide) || halves[1] == -(halves[0] < 0));
    return halves[0];
}
