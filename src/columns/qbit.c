/* QBit: for each group of `stride` dimensions, a FixedString column for each bit of the element,
 * highest bit first. Each string is a big-endian number whose bit i belongs to dimension i. */
#include "chudf/columns/family.h"

#include <stddef.h>

typedef struct Planes {
    size_t width; /* Of an element. */
    size_t bits;  /* Of an element. */
    size_t size;  /* Of one row in one plane. */
    size_t groups;
} Planes;

static Planes planes_of(const Type *type) {
    size_t width = type_child(type, 0)->width;
    return (Planes){width, width * 8, (type->stride + 7) / 8, type->dimension / type->stride};
}

/* Swaps the rows and columns of a square of 8 by 8 bits. */
static uint64_t transpose(uint64_t square) {
    static const uint64_t MASKS[] = {0x00AA00AA00AA00AA, 0x0000CCCC0000CCCC, 0x00000000F0F0F0F0};
    for (unsigned i = 0; i < COUNT_OF(MASKS); i++) {
        uint64_t swapped = (square ^ (square >> (7U << i))) & MASKS[i];
        square ^= swapped ^ (swapped << (7U << i));
    }
    return square;
}

/* `count` bytes that lie `step` apart, from the offset `first` on. */
typedef struct Run {
    size_t first;
    ptrdiff_t step;
    size_t count;
} Run;

static void move_square(const uint8_t *from, Run source, uint8_t *to, Run target) {
    uint64_t square = 0;
    for (size_t i = 0; i < source.count; i++)
        square |= (uint64_t)from[source.first + i * (size_t)source.step] << 8 * i;
    square = transpose(square);
    for (size_t i = 0; i < target.count; i++)
        to[target.first + i * (size_t)target.step] = (uint8_t)(square >> 8 * i);
}

/* Converts one row. On the side of the planes, the pointer is to that row in the first plane. */
static void convert(const Type *type, size_t rows, const uint8_t *from, uint8_t *to,
                    bool to_planes) {
    Planes p = planes_of(type);
    size_t plane_size = rows * p.size;
    for (size_t group = 0; group < p.groups; group++) {
        for (size_t first = 0; first < type->stride; first += 8) {
            size_t count = type->stride - first < 8 ? type->stride - first : 8;
            for (size_t byte = 0; byte < p.width; byte++) {
                size_t plane = (group + 1) * p.bits - 1 - byte * 8;
                Run bits = {plane * plane_size + p.size - 1 - first / 8, -(ptrdiff_t)plane_size, 8};
                Run elements = {(group * type->stride + first) * p.width + byte, (ptrdiff_t)p.width,
                                count};
                move_square(from, to_planes ? elements : bits, to, to_planes ? bits : elements);
            }
        }
    }
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    Planes p = planes_of(column->type);
    reading_grow(reading, rows, LEB128_MAX_BYTES);
    return column_read_items(reading, column, rows, p.groups * p.bits * p.size);
}

static void take(Column *column, Buffer *out) {
    const Type *type = column->type;
    Planes p = planes_of(type);
    buffer_put_leb128(out, type->dimension);
    convert(type, column->rows, cursor_take(&column->at, p.size),
            buffer_extend(out, type->dimension * p.width), false);
}

static void skip(Column *column, Extent *extent) {
    Planes p = planes_of(column->type);
    column->at += p.size;
    extent->bytes += leb128_size(column->type->dimension) + column->type->dimension * p.width;
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    Planes p = planes_of(type);
    uint8_t *planes = buffer_extend(writing->data, rows * p.groups * p.bits * p.size);
    Cursor at = values.data;
    for (size_t row = 0; row < rows; row++) {
        size_t dimension = cursor_leb128(&at);
        convert(type, rows, cursor_take(&at, dimension * p.width), planes + row * p.size, true);
    }
}

const Family QBIT_FAMILY = {NULL, read_data, take, skip, write_column};
