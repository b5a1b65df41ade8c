/* The other spellings of type families, as in system.data_type_families. */
#pragma once

#include "chudf/base/slice.h"

/* The family that a case-insensitive name of one or more words stands for, or NULL. */
const char *type_alias_target(Slice name);
