#include "fuzz.h"

static void fuzz(Slice input) {
    const Type *type;
    if (accepted(type_parse(input, &type), FAIL_USAGE))
        check_spellings(type);
    FieldList fields = {0};
    if (accepted(type_parse_fields(input, &fields), FAIL_USAGE))
        for (size_t i = 0; i < fields.count; i++)
            check_spellings(fields.items[i].type);
    field_list_free(&fields);
}
