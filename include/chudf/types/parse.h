/* Types from ClickHouse's text. Failures are FAIL_USAGE. */
#pragma once

#include "chudf/types/construct.h"

MUST_USE Status type_parse(Slice text, const Type **type);

/* "a UInt64, b String". Names are optional. The caller frees `fields`, even after a failure. */
MUST_USE Status type_parse_fields(Slice text, FieldList *fields);
