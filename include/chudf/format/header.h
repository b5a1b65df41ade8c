/* The chunk header, and the headers of RowBinaryWithNames and RowBinaryWithNamesAndTypes. */
#pragma once

#include "chudf/base/reader.h"
#include "chudf/types/construct.h"
#include "chudf/types/format.h"

/* A row count in ASCII digits, then a newline. */
MUST_USE Status chunk_header_read(Reader *reader, uint64_t *rows);

/* Replaces `fields` with the header's, of which there must be `count`. */
MUST_USE Status header_read(Reader *reader, Format format, size_t count, FieldList *fields);
void header_write(Buffer *out, Format format, const Field *fields, size_t count);

MUST_USE Status header_check_count(uint64_t sent, size_t declared);

/* A type's name in a header of any format. `setting` makes ClickHouse send a code instead. */
MUST_USE Status header_read_type(Reader *reader, const char *setting, const Type **type);
