/* The one header that generated C includes. */
#pragma once

#include "chudf/kernel/codecs.h"
#include "chudf/kernel/dicts.h"
#include "chudf/kernel/numerals.h"
#include "chudf/kernel/objects.h"
#include "chudf/kernel/outside.h"
#include "chudf/kernel/wire.h"
