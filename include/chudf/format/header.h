/* The chunk header, and the headers of RowBinaryWithNames and RowBinaryWithNamesAndTypes. */
#pragma once

#include "chudf/base/reader.h"
#include "chudf/types/construct.h"
#include "chudf/types/format.h"

#define EXPECTED_CHUNK_HEADER                                                                      \
    "expected a chunk header (a row count and a newline); set send_chunk_header to 1"

/* A row count in ASCII digits, then a newline. */
MUST_USE Status chunk_header_read(Reader *reader, uint64_t *rows);

/* For a format that starts with its number of columns, where no chunk header is expected: fails if
 * the bytes that have arrived start with one all the same. */
MUST_USE Status chunk_header_refuse(const Reader *reader, size_t columns);

/* Replaces `fields` with the header's, of which there must be `count`. */
MUST_USE Status header_read(Reader *reader, Format format, size_t count, FieldList *fields);
void header_write(Buffer *out, Format format, const Field *fields, size_t count);

MUST_USE Status header_check_count(uint64_t sent, size_t declared);

/* A type's name in a header of any format. `setting` makes ClickHouse send a code instead. */
MUST_USE Status header_read_type(Reader *reader, const char *setting, const Type **type);

/* A type's name, as a header or a Native block holds it. */
void header_put_type(Buffer *out, const Type *type);

/* From now on, the length of a type's name takes at least two bytes. Under a setting that we cannot
 * see, ClickHouse reads the first as a type's binary code. A short length is a valid code, after
 * which it waits for bytes that a pool never sends. A padded one is refused at once. */
void header_pad_type_names(void);
