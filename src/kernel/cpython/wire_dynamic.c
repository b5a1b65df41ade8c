#include "chudf/kernel/host.h"

#include "chudf/kernel/wire_dynamic.h"

#include "chudf/base/limits.h"
#include "chudf/base/table.h"
#include "chudf/kernel/json.h"
#include "chudf/types/binary.h"
#include "chudf/types/parse.h"
#include "chudf/values/codec.h"

typedef Dynamic (*Unbox)(Object);

void *rt_wire_type(Str name) {
    const Type *type;
    rt_require(type_parse((Slice){name.data, name.size}, &type) == OK);
    return (void *)type;
}

/* CPython runs the row again, and then reports the error. */
static void require_converted(bool has_succeeded) {
    if (UNLIKELY(!has_succeeded))
        error_clear();
    require_success(has_succeeded);
}

static Codec *codec_for(const Type *type) {
    static Table codecs;
    Slice key = {(const uint8_t *)&type, sizeof(const Type *)};
    Codec *codec = table_get(&codecs, key);
    if (UNLIKELY(!codec)) {
        require_converted((codec = codec_new(type, NULL, TRAIT_NONE)));
        table_put(&codecs, key, codec);
    }
    return codec;
}

void rt_put_object(Buffer *out, const void *type, Object value) {
    require_converted(codec_encode(codec_for(type), value, out) == OK);
    rt_release_objects();
}

static Dynamic take_by_converter(Cursor *at, const Type *type, Unbox unbox) {
    PyObject *object = codec_decode(codec_for(type), at);
    require_converted(object);
    Dynamic value = unbox(host_hold(object));
    rt_release_objects();
    return value;
}

static Dynamic take_array(Cursor *at, const Type *item_type, Unbox unbox) {
    int64_t count = (int64_t)cursor_leb128(at);
    List *list = rt_list_new(count, sizeof(Dynamic));
    for (; list->size < count; list->size++)
        ITEM(Dynamic, list, list->size) = rt_take_dynamic(at, item_type, unbox);
    return (Dynamic){.bits = (uintptr_t)list, .tag = TAG_LIST};
}

typedef struct Path {
    Slice name; /* What is left of it, below the dict that is being made. */
    Dynamic value;
} Path;

static int compare_paths(const void *a, const void *b) {
    return slice_compare(((const Path *)a)->name, ((const Path *)b)->name);
}

/* The paths are sorted, so those below one key lie together. */
static Dynamic nest(Path *paths, size_t count, int depth) {
    rt_require(depth < MAX_NESTING);
    Dict *dict = rt_json_object();
    for (size_t i = 0, next; i < count; i = next) {
        Slice name = paths[i].name;
        const uint8_t *dot = memchr(name.data, '.', name.size);
        size_t size = dot ? (size_t)(dot - name.data) : name.size;
        for (next = dot ? i : i + 1; dot && next < count; next++) {
            Slice other = paths[next].name;
            if (other.size <= size || memcmp(other.data, name.data, size + 1) != 0)
                break;
            paths[next].name = (Slice){other.data + size + 1, other.size - size - 1};
        }
        Dynamic value = dot ? nest(paths + i, next - i, depth + 1) : paths[i].value;
        rt_require(rt_put_member(dict, rt_decode(rt_bytes(name.data, size)), value));
    }
    return (Dynamic){.bits = (uintptr_t)dict, .tag = TAG_DICT};
}

static Dynamic take_json(Cursor *at, const Type *type, Unbox unbox) {
    static const Type UNTYPED = {.kind = TYPE_DYNAMIC};
    size_t count = cursor_leb128(at);
    Path *paths = rt_allocate(count * sizeof *paths);
    for (size_t i = 0; i < count; i++) {
        paths[i].name = cursor_string(at);
        const Field *typed = type_find_path(type, paths[i].name);
        paths[i].value = rt_take_dynamic(at, typed ? typed->type : &UNTYPED, unbox);
    }
    qsort(paths, count, sizeof *paths, compare_paths);
    return nest(paths, count, 1);
}

Dynamic rt_take_dynamic(Cursor *at, const void *wire_type, Unbox unbox) {
    const Dynamic none = {.tag = TAG_NONE};
    const Type *type = wire_type;
    uint8_t byte;
    switch (type->kind) {
    case TYPE_DYNAMIC:
        type = type_take_binary(at);
        return type->kind == TYPE_NOTHING ? none : rt_take_dynamic(at, type, unbox);
    case TYPE_VARIANT:
        byte = cursor_byte(at);
        return byte == VARIANT_NULL ? none : rt_take_dynamic(at, type_child(type, byte), unbox);
    case TYPE_NULLABLE:
        return cursor_byte(at) ? none : rt_take_dynamic(at, type_child(type, 0), unbox);
    case TYPE_JSON:
        return take_json(at, type, unbox);
    case TYPE_ARRAY:
        return take_array(at, type_child(type, 0), unbox);
    case TYPE_STRING:
        return rt_dynamic_str(rt_decode(rt_take_bytes(at)));
    case TYPE_BOOL:
        return (Dynamic){.bits = cursor_byte(at) != 0, .tag = TAG_BOOL};
    case TYPE_INTEGER:
        if (type->width > sizeof(int64_t))
            break;
        return type->is_signed ? rt_dynamic_int(rt_take_signed(at, type->width))
                               : rt_dynamic_int(rt_take_unsigned(at, type->width));
    case TYPE_FLOAT:
        if (type->width != sizeof(double))
            break;
        return (Dynamic){.bits = rt_take_unsigned(at, sizeof(double)), .tag = TAG_FLOAT};
    default:
        break;
    }
    return take_by_converter(at, type, unbox);
}
