/* Bytes that fail a query. executable() ignores the exit status by default, so a worker that fails
 * there must write something that cannot be a result. */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/types/format.h"
#include "chudf/types/type.h"

/* A wire string with a type's name that ClickHouse refuses, quoting the message. */
void break_with_type_name(Buffer *out, const char *message);

/* A RowBinary row that lacks its end. Nothing, if each row is one byte. */
void break_with_torn_row(Buffer *out, const Field *fields, size_t count);

/* Lines that no text format can read, whatever its columns, after any header that is owed. */
void break_with_lines(Buffer *out, Header owed, const char *message);

/* For when the format is not known. `count` is 0 if the columns are not known either. */
void break_any_format(Buffer *out, const Field *fields, size_t count);
