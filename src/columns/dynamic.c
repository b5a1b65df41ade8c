/* Dynamic: a Variant whose prefix names its members. They are numbered in the order of their names,
 * with one more, SharedVariant, for the values of every other type. */
#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/columns/family.h"
#include "chudf/types/binary.h"
#include "chudf/types/layout.h"
#include "chudf/types/parse.h"

#include <inttypes.h>
#include <stdlib.h>

enum { VERSION_1 = 1, VERSION_2 = 2, VERSION_FLATTENED = 3, MOST_TYPES = VARIANT_NULL - 1 };

static const char SHARED_NAME[] = "SharedVariant";

const Type *dynamic_type_of(const Type *type) {
    const Type *dynamic;
    if (type_dynamic(type->max_types, &dynamic) != OK)
        abort(); /* The number was checked when `type` was made. */
    return dynamic;
}

/* The first version of each prefix has one more number before the count, which we skip. We write
 * that version, since every engine reads it, and give the count in both places. */
Status structure_read_count(Reading *reading, const Column *column, bool repeated,
                            uint64_t *count) {
    if (repeated)
        TRY(reader_leb128(reading->reader, count));
    TRY(reader_leb128(reading->reader, count));
    return *count > 0 && column->depth > MAX_NESTING ? refuse_nesting() : OK;
}

void structure_write_count(Writing *writing, uint64_t version, size_t count) {
    buffer_put_integer(&writing->prefix, version, 8);
    buffer_put_leb128(&writing->prefix, count);
    buffer_put_leb128(&writing->prefix, count);
}

static int compare_fields(const void *a, const void *b) {
    return strcmp(((const Field *)a)->name, ((const Field *)b)->name);
}

/* Members are numbered in the order of their names. Those must be the sender's spellings, as our
 * canonical names could sort differently. */
static Status read_members(Reading *reading, uint64_t count, FieldList *members) {
    field_list_add(members, text_copy(SHARED_NAME), NULL);
    for (uint64_t i = 0; i < count; i++) {
        Slice name;
        TRY(reader_string(reading->reader, &name));
        const Type *type = type_find_interned(name);
        if (!type && type_parse(name, &type) != OK)
            return FAIL_INPUT;
        if (type_holds_null(type) || type->kind == TYPE_NOTHING)
            return FAIL(FAIL_INPUT, "ClickHouse does not allow %s inside Dynamic", type->name);
        field_list_add(members, slice_copy(name), type);
    }
    qsort(members->items, members->count, sizeof(Field), compare_fields);
    return OK;
}

static Status read_prefix(Reading *reading, Column *column) {
    uint64_t version, count;
    TRY(reader_integer(reading->reader, 8, &version));
    if (version == VERSION_FLATTENED)
        return refuse_setting("output_format_native_use_flattened_dynamic_and_json_serialization");
    if (version != VERSION_1 && version != VERSION_2)
        return FAIL(FAIL_INPUT, "unknown version %" PRIu64 " of Dynamic", version);
    TRY(structure_read_count(reading, column, version == VERSION_1, &count));
    if (count > MOST_TYPES)
        return FAIL(FAIL_INPUT, "Dynamic cannot have %" PRIu64 " types", count);
    FieldList members = {0};
    Status status = read_members(reading, count, &members);
    for (size_t i = 0; status == OK && i < members.count; i++)
        if (members.items[i].type)
            column_add_child(column, members.items[i].type, column->depth);
        else
            column_add_shared_values(column, column->depth);
    field_list_free(&members);
    TRY(status);
    TRY(variant_read_mode(reading));
    return column_read_child_prefixes(reading, column);
}

/* What RowBinary puts before a member's value. A shared value brings its own. */
static Slice encoding_of(const Column *member) {
    return member->family == &SHARED_VALUES_FAMILY ? (Slice){0} : member->type->encoding;
}

static Status read_data(Reading *reading, Column *column, size_t rows) {
    TRY(variant_read_data(reading, column, rows));
    for (size_t i = 0; i < column->child_count; i++)
        reading_grow(reading, column->children[i]->rows, encoding_of(column->children[i]).size);
    return OK;
}

static void take(Column *column, Buffer *out) {
    uint8_t index = cursor_byte(&column->at);
    if (index == VARIANT_NULL) {
        buffer_put_byte(out, CODE_NOTHING);
        return;
    }
    buffer_put_slice(out, encoding_of(column->children[index]));
    column_take(column->children[index], out);
}

static void skip(Column *column, Extent *extent) {
    uint8_t index = cursor_byte(&column->at);
    extent->bytes += index == VARIANT_NULL ? 1 : encoding_of(column->children[index]).size;
    if (index != VARIANT_NULL)
        column_skip(column->children[index], extent);
}

const Type *dynamic_value_take(Cursor *at, Slice *value) {
    const Type *type = type_take_binary(at);
    /* In RowBinary a value's type may be Nullable or the like. A member in Native may not, so this
     * goes down to the type of the value itself. */
    while (type_holds_null(type)) {
        type = type_without_dictionary(type);
        if (type->kind == TYPE_DYNAMIC) {
            type = type_take_binary(at);
            continue;
        }
        bool is_null = value_is_null(*at, type);
        uint8_t index = cursor_byte(at);
        if (is_null)
            return NULL;
        type = type_child(type, index);
    }
    *value = value_take(at, type);
    return type->kind == TYPE_NOTHING ? NULL : type;
}

typedef struct Member {
    const Type *type; /* NULL for the shared one. */
    Buffer values;
    size_t rows;
    uint8_t arrival; /* Its index before the members are sorted. */
} Member;

static const char *member_name(const Member *member) {
    return member->type ? member->type->name : SHARED_NAME;
}

static int compare_members(const void *a, const void *b) {
    return strcmp(member_name(a), member_name(b));
}

/* The first types to arrive become members. Returns how many, with the shared one, at index 0. */
static size_t gather(Member *members, size_t max_types, Cursor at, uint8_t *arrivals, size_t rows) {
    size_t count = 1;
    for (size_t row = 0; row < rows; row++) {
        Slice value;
        const Type *type = dynamic_value_take(&at, &value);
        arrivals[row] = VARIANT_NULL;
        if (!type)
            continue;
        size_t index = count - 1;
        while (index > 0 && members[index].type != type)
            index--;
        if (index == 0 && count <= max_types) {
            index = count++;
            members[index] = (Member){.type = type, .arrival = (uint8_t)index};
        }
        if (index == 0)
            shared_value_put(&members[0].values, type, value);
        else
            buffer_put_slice(&members[index].values, value);
        members[index].rows++;
        arrivals[row] = (uint8_t)index;
    }
    return count;
}

static void write_column(Writing *writing, const Type *type, Slice values, size_t rows) {
    Member *members = NEW(Member, type->max_types + 1);
    uint8_t *discriminators = buffer_extend(writing->data, rows);
    size_t count = gather(members, type->max_types, values.data, discriminators, rows);
    qsort(members, count, sizeof *members, compare_members);

    uint8_t sorted[VARIANT_NULL + 1] = {[VARIANT_NULL] = VARIANT_NULL};
    structure_write_count(writing, VERSION_1, count - 1);
    for (size_t i = 0; i < count; i++) {
        sorted[members[i].arrival] = (uint8_t)i;
        if (members[i].type)
            buffer_put_string(&writing->prefix, slice_of(members[i].type->name));
    }
    variant_write_mode(writing);
    for (size_t row = 0; row < rows; row++)
        discriminators[row] = sorted[discriminators[row]];

    const Type *string = type_named(slice_of("String"));
    for (Member *member = members; member < members + count; member++)
        column_write_gathered(writing, member->type ? member->type : string, &member->values,
                              member->rows);
    free(members);
}

const Family DYNAMIC_FAMILY = {read_prefix, read_data, take, skip, write_column};
