#include "fuzz.h"

#include "chudf/text/quoting.h"
#include "chudf/types/literal.h"

static void check_quoting(Slice input) {
    Buffer quoted = {0};
    Literal literal = {0};
    buffer_put_byte(&quoted, '"');
    escape_for_json(&quoted, input);
    buffer_put_byte(&quoted, '"');
    JsonScanner strict = json_scanner(buffer_slice(&quoted), JSON_STRICT);
    REQUIRE(json_value(&strict) == JSON_STRING && json_finish(&strict));
    REQUIRE(literal_parse_json(buffer_slice(&quoted), &literal) == OK);
    REQUIRE(slice_equals(literal_text(&literal, literal_node(&literal, 0)), input));
    literal_free(&literal);
    buffer_free(&quoted);
}

static void fuzz(Slice input) {
    Literal literal = {0};
    if (accepted(literal_parse_json(input, &literal), FAIL_USAGE))
        REQUIRE(literal_node(&literal, 0)->next == literal_count(&literal));
    literal_free(&literal);
    check_quoting(input);
}
