#include "chudf/types/literal.h"

#include "chudf/base/limits.h"
#include "chudf/base/scanner.h"
#include "chudf/types/parse.h"

static Status parse_value(Scanner *scanner, Literal *literal, int depth);

static bool is_number_character(uint8_t c) { return c == '.' || c == '+' || c == '-'; }

/* Takes text such as 1--2 as one word, to be refused later. Stopping after the 1 would let the rest
 * pass as a comment. */
static Slice scan_word(Scanner *scanner) {
    scanner_peek(scanner);
    const uint8_t *start = scanner->at;
    while (scanner->at < scanner->end &&
           (is_word_character(*scanner->at) || is_number_character(*scanner->at)))
        scanner->at++;
    return (Slice){start, (size_t)(scanner->at - start)};
}

static Status parse_items(Scanner *scanner, Literal *literal, int depth, const char *closing,
                          LiteralNode *node) {
    if (depth >= MAX_NESTING)
        return FAIL(FAIL_USAGE, "the literal's nesting is over the limit of %d", MAX_NESTING);
    while (!scanner_accept(scanner, closing)) {
        TRY(parse_value(scanner, literal, depth + 1));
        node->size++;
        if (*closing == '}') {
            TRY(scanner_expect(scanner, ":"));
            TRY(parse_value(scanner, literal, depth + 1));
            node->size++;
        }
        if (!scanner_accept(scanner, ","))
            return scanner_expect(scanner, closing);
    }
    return OK;
}

/* tuple(...), array(...) and map(...), after the parenthesis. */
static Status parse_call(Scanner *scanner, Literal *literal, int depth, Slice name,
                         LiteralNode *node) {
    if (slice_is_any_case(name, "tuple"))
        node->kind = LITERAL_TUPLE;
    else if (slice_is_any_case(name, "array"))
        node->kind = LITERAL_ARRAY;
    else if (slice_is_any_case(name, "map"))
        node->kind = LITERAL_MAP;
    else
        return FAIL(FAIL_USAGE, "%.*s() is an expression, not a literal", SLICE_ARGS(name));
    TRY(parse_items(scanner, literal, depth, ")", node));
    if (node->kind == LITERAL_MAP && node->size % 2)
        return FAIL(FAIL_USAGE, "map() needs a value for each key");
    return OK;
}

static Status parse_bare(Scanner *scanner, Literal *literal, int depth, LiteralNode *node) {
    Slice word = scan_word(scanner);
    if (word.size == 0)
        return scanner_expected(scanner, "a value");
    if (scanner_accept(scanner, "("))
        return parse_call(scanner, literal, depth, word, node);
    if (!slice_is_any_case(word, "NULL")) {
        node->kind = LITERAL_WORD;
        node->size = word.size;
        buffer_put_slice(&literal->text, word);
    }
    return OK;
}

static Status parse_content(Scanner *scanner, Literal *literal, int depth, LiteralNode *node) {
    static const struct {
        const char *opening, *closing;
        LiteralKind kind;
    } BRACKETS[] = {{"[", "]", LITERAL_ARRAY}, {"(", ")", LITERAL_TUPLE}, {"{", "}", LITERAL_MAP}};
    for (size_t i = 0; i < COUNT_OF(BRACKETS); i++) {
        if (scanner_accept(scanner, BRACKETS[i].opening)) {
            node->kind = BRACKETS[i].kind;
            return parse_items(scanner, literal, depth, BRACKETS[i].closing, node);
        }
    }
    int first = scanner_peek(scanner);
    if (first != '\'' && first != '"')
        return parse_bare(scanner, literal, depth, node);
    TRY(scanner_quoted(scanner, &literal->text));
    node->kind = LITERAL_STRING;
    node->size = literal->text.size - node->offset;
    return OK;
}

/* A type ends after its name, or at the parenthesis that closes its parameters. */
static Status parse_cast(Scanner *scanner, Literal *literal, const Type **type) {
    const uint8_t *start = scanner->at;
    if (scanner_word(scanner).size == 0)
        return scanner_expected(scanner, "a type");
    size_t kept = literal->text.size;
    for (size_t open = scanner_accept(scanner, "("); open > 0;) {
        int next = scanner_peek(scanner);
        if (next < 0)
            return scanner_expected(scanner, "')'");
        if (next == '\'' || next == '"' || next == '`') {
            TRY(scanner_quoted(scanner, &literal->text));
            literal->text.size = kept;
            continue;
        }
        open += next == '(';
        open -= next == ')';
        scanner->at++;
    }
    return type_parse((Slice){start, (size_t)(scanner->at - start)}, type);
}

static Status parse_value(Scanner *scanner, Literal *literal, int depth) {
    size_t index = literal_count(literal);
    buffer_put_zeros(&literal->nodes, sizeof(LiteralNode));
    LiteralNode node = {.kind = LITERAL_NULL, .offset = literal->text.size};
    TRY(parse_content(scanner, literal, depth, &node));
    if (scanner_accept(scanner, "::"))
        TRY(parse_cast(scanner, literal, &node.cast));
    node.next = literal_count(literal);
    *literal_node(literal, index) = node;
    return OK;
}

Status literal_parse(Slice text, Literal *literal) {
    Scanner scanner = scanner_of(text);
    TRY(parse_value(&scanner, literal, 0));
    return scanner_expect_end(&scanner);
}

void literal_free(Literal *literal) {
    buffer_free(&literal->nodes);
    buffer_free(&literal->text);
}
