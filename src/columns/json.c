/* JSON: a column for each typed path, a Dynamic column for each path that the prefix names, and
 * then the other, shared paths as a Map from path to shared value. The children are in that order.
 */
#include "chudf/base/memory.h"
#include "chudf/base/table.h"
#include "chudf/columns/family.h"
#include "chudf/types/construct.h"
#include "chudf/types/layout.h"

#include <inttypes.h>
#include <stdlib.h>

enum { VERSION_1 = 0, VERSION_TEXT = 1, VERSION_2 = 2, VERSION_FLATTENED = 3 };
enum { SHARED_PARTS = 2, SHARED_PAIR_MIN_SIZE = 2 };

/* A path's own column takes a byte in every row. Sharing the paths that are rarer than one row in
 * this many keeps a block in proportion to its values. */
enum { RAREST_OWN_COLUMN = 256 };

static size_t path_columns(const Column *column) { return column->child_count - SHARED_PARTS; }

static Status check_untyped(const Type *type, Slice path) {
    if (type_find_path(type, path))
        return FAIL(FAIL_INPUT, "the typed path %.*s comes again without its type",
                    SLICE_ARGS(path));
    return OK;
}

static void add_path(Column *column, Slice path, const Type *type) {
    buffer_put_string(&column_add_child(column, type, column->depth + 1)->path, path);
}

static Status read_prefix(Reading *reading, Column *column) {
    const Type *type = column->type, *dynamic = dynamic_type_of(type);
    uint64_t version, count;
    TRY(reader_integer(reading->reader, 8, &version));
    if (version == VERSION_TEXT)
        return refuse_setting("output_format_native_write_json_as_string");
    if (version == VERSION_FLATTENED)
        return refuse_setting("output_format_native_use_flattened_dynamic_and_json_serialization");
    if (version != VERSION_1 && version != VERSION_2)
        return FAIL(FAIL_INPUT, "unknown version %" PRIu64 " of JSON", version);
    TRY(structure_read_count(reading, column, version == VERSION_1, &count));
    for (size_t i = 0; i < type->child_count; i++)
        add_path(column, slice_of(type->children[i].name), type_child(type, i));
    for (uint64_t i = 0; i < count; i++) {
        Slice path;
        TRY(reader_string(reading->reader, &path));
        TRY(check_untyped(type, path));
        add_path(column, path, dynamic);
    }
    column_add_child(column, type_named(slice_of("String")), column->depth + 1);
    column_add_shared_values(column, column->depth + 1);
    return column_read_child_prefixes(reading, column);
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    size_t paths = path_columns(column), pairs;
    for (size_t i = 0; i < paths; i++) {
        TRY(column_read_data(reading, column->children[i], rows));
        reading_grow(reading, rows, column->children[i]->path.size);
    }
    Column *names = column->children[paths];
    TRY(offsets_read(reading, column, rows, SHARED_PAIR_MIN_SIZE, &pairs));
    TRY(column_read_data(reading, names, pairs));
    Cursor at = column_peek(reading, names);
    for (size_t i = 0; column->type->child_count > 0 && i < pairs; i++)
        TRY(check_untyped(column->type, cursor_string(&at)));
    return column_read_data(reading, column->children[paths + 1], pairs);
}

/* Whether the row that is taken next lacks a path. An untyped path's column has a NULL there. */
static bool lacks_path(const Column *column, size_t index) {
    return index >= column->type->child_count && *column->children[index]->at == VARIANT_NULL;
}

static size_t count_paths(const Column *column) {
    size_t count = 0;
    for (size_t i = 0; i < path_columns(column); i++)
        count += !lacks_path(column, i);
    return count;
}

static void take(Column *column, Buffer *out) {
    size_t paths = path_columns(column), pairs = offsets_take(column);
    buffer_put_leb128(out, count_paths(column) + pairs);
    for (size_t i = 0; i < paths; i++) {
        Column *child = column->children[i];
        if (lacks_path(column, i)) {
            child->at++;
            continue;
        }
        buffer_put_slice(out, buffer_slice(&child->path));
        column_take(child, out);
    }
    for (; pairs > 0; pairs--)
        for (size_t i = paths; i < column->child_count; i++)
            column_take(column->children[i], out);
}

static void skip(Column *column, Extent *extent) {
    size_t paths = path_columns(column), pairs = offsets_take(column);
    extent->bytes += leb128_size(count_paths(column) + pairs);
    for (size_t i = 0; i < paths; i++) {
        Column *child = column->children[i];
        if (lacks_path(column, i)) {
            child->at++;
            continue;
        }
        extent->bytes += child->path.size;
        column_skip(child, extent);
    }
    for (; pairs > 0; pairs--)
        for (size_t i = paths; i < column->child_count; i++)
            column_skip(column->children[i], extent);
}

typedef struct Path {
    Slice name;
    const Type *type; /* NULL unless it is typed. */
    size_t uses;
    size_t next_row; /* The first row that has no value for it yet. */
    bool is_shared;
    Buffer values;
} Path;

/* One path's value in one row. */
typedef struct Leaf {
    Path *path;
    size_t row;
    const Type *type;
    Slice value;
} Leaf;

typedef struct Objects {
    Table by_name;
    Buffer paths;  /* Of Path pointers: the typed ones, then the others. */
    Buffer leaves; /* Of Leaf, by row. */
} Objects;

static Path *find_path(Objects *objects, Slice name) {
    Path *path = table_get(&objects->by_name, name);
    if (!path) {
        path = NEW(Path, 1);
        path->name = name;
        table_put(&objects->by_name, name, path);
        buffer_append(&objects->paths, &path, sizeof path);
    }
    return path;
}

static void find_leaves(Objects *objects, Cursor at, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        for (size_t count = cursor_leb128(&at); count > 0; count--) {
            Leaf leaf = {.path = find_path(objects, cursor_string(&at)), .row = row};
            leaf.type = leaf.path->type;
            if (leaf.type)
                leaf.value = value_take(&at, leaf.type);
            else
                leaf.type = dynamic_value_take(&at, &leaf.value);
            if (!leaf.type || leaf.path->next_row > row)
                continue;
            leaf.path->uses++;
            leaf.path->next_row = row + 1;
            buffer_append(&objects->leaves, &leaf, sizeof leaf);
        }
    }
}

static int compare_names(const void *a, const void *b) {
    return slice_compare((*(Path *const *)a)->name, (*(Path *const *)b)->name);
}

static int compare_uses(const void *a, const void *b) {
    size_t first = (*(Path *const *)a)->uses, second = (*(Path *const *)b)->uses;
    return first == second ? compare_names(a, b) : first > second ? -1 : 1;
}

static int compare_leaves(const void *a, const void *b) {
    return slice_compare(((const Leaf *)a)->path->name, ((const Leaf *)b)->path->name);
}

/* Moves the commonest paths, which get their own columns, to the front. Returns their number. */
static size_t choose_columns(Path **paths, size_t count, size_t most, size_t rows) {
    qsort(paths, count, sizeof *paths, compare_uses);
    size_t chosen = 0;
    while (chosen < count && chosen < most && paths[chosen]->uses * RAREST_OWN_COLUMN >= rows)
        chosen++;
    for (size_t i = chosen; i < count; i++)
        paths[i]->is_shared = true;
    qsort(paths, chosen, sizeof *paths, compare_names);
    return chosen;
}

static void fill_until(Path *path, size_t row) {
    if (!path->type)
        buffer_put_zeros(&path->values, row - path->next_row); /* Dynamic's NULL. */
    else
        for (size_t i = path->next_row; i < row; i++)
            value_put_default(&path->values, path->type);
    path->next_row = row + 1;
}

/* Gives each leaf to its path's column. Keeps the shared ones, and returns their number. */
static size_t gather(Leaf *leaves, size_t count) {
    size_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        Path *path = leaves[i].path;
        if (path->is_shared) {
            leaves[shared++] = leaves[i];
            continue;
        }
        fill_until(path, leaves[i].row);
        if (!path->type)
            buffer_put_slice(&path->values, leaves[i].type->encoding);
        buffer_put_slice(&path->values, leaves[i].value);
    }
    return shared;
}

/* ClickHouse finds a shared path by binary search, so each row's must be sorted. */
static void write_shared(Buffer *out, Leaf *leaves, size_t count, size_t rows) {
    for (size_t row = 0, end = 0; row < rows; row++) {
        size_t begin = end;
        while (end < count && leaves[end].row == row)
            end++;
        qsort(leaves + begin, end - begin, sizeof *leaves, compare_leaves);
        buffer_put_integer(out, end, 8);
    }
    for (size_t i = 0; i < count; i++)
        buffer_put_string(out, leaves[i].path->name);
    for (size_t i = 0; i < count; i++)
        shared_value_put(out, leaves[i].type, leaves[i].value);
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    Objects objects = {0};
    size_t typed = type->child_count;
    for (size_t i = 0; i < typed; i++)
        find_path(&objects, slice_of(type->children[i].name))->type = type_child(type, i);
    find_leaves(&objects, values.data, rows);
    buffer_reserve(&objects.paths, 0); /* So that neither array is NULL. */
    buffer_reserve(&objects.leaves, 0);
    Path **paths = (Path **)objects.paths.data;
    Leaf *leaves = (Leaf *)objects.leaves.data;

    size_t untyped = objects.by_name.count - typed;
    size_t columns = typed + choose_columns(paths + typed, untyped, type->max_paths, rows);
    structure_write_count(writing, VERSION_1, columns - typed);
    for (size_t i = 0; i < columns; i++) {
        paths[i]->next_row = 0;
        if (i >= typed)
            buffer_put_string(&writing->prefix, paths[i]->name);
    }
    size_t shared = gather(leaves, objects.leaves.size / sizeof(Leaf));
    const Type *dynamic = dynamic_type_of(type);
    for (size_t i = 0; i < columns; i++) {
        fill_until(paths[i], rows);
        column_write_gathered(writing, i < typed ? paths[i]->type : dynamic, &paths[i]->values,
                              rows);
    }
    write_shared(writing->data, leaves, shared, rows);
    table_free(&objects.by_name, free);
    buffer_free(&objects.paths);
    buffer_free(&objects.leaves);
}

const Family JSON_FAMILY = {read_prefix, read_data, take, skip, write_column};
