/* Arguments and results whose types each value chooses: JSON, Dynamic and Variant. */
#pragma once

#include "chudf/kernel/dynamic.h"
#include "chudf/kernel/objects.h"
#include "chudf/kernel/wire.h"

/* The type of a name that ClickHouse has accepted. */
EXPORTED void *rt_wire_type(Str name);

/* A part that has no tag of JSON's is decoded by the worker's converter, and given to `unbox`. */
EXPORTED Dynamic rt_take_dynamic(Cursor *at, const void *type, Dynamic (*unbox)(Object));

/* By the worker's converter, which alone knows how to choose the types. */
EXPORTED void rt_put_object(Buffer *out, const void *type, Object value);
