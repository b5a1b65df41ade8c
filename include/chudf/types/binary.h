/* Types from ClickHouse's binary encoding, which stands before every Dynamic value. */
#pragma once

#include "chudf/base/cursor.h"
#include "chudf/base/reader.h"
#include "chudf/types/type.h"

/* Failures are FAIL_INPUT. */
MUST_USE Status type_read_binary(Reader *reader, const Type **type);

/* The same, from validated bytes. */
const Type *type_take_binary(Cursor *at);

/* Call it with type_forget_all. */
void type_forget_encodings(void);
