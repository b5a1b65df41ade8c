/* Valid values of any type become Python objects and bytes again, and are cast to another type.
 * The input is a byte of traits, the bytes that choose the two types, and then the values. */
#include "chudf/module/module.h"

#define KEEPS_TYPES /* Python holds on to them. */
#include "values.h"

#include "chudf/runtime/environment.h"
#include "chudf/runtime/interpreter.h"
#include "chudf/values/cast.h"
#include "chudf/values/codec.h"

/* Each % stands for another type. scripts/fuzz_seeds.py counts on the place of the first two. */
static const char *const PATTERNS[] = {
    "Dynamic",
    "JSON",
    "Bool",
    "Int8",
    "UInt8",
    "Int16",
    "UInt32",
    "Int64",
    "UInt64",
    "Int128",
    "UInt256",
    "IntervalDay",
    "BFloat16",
    "Float32",
    "Float64",
    "Decimal(9, 2)",
    "Decimal(76, 40)",
    "String",
    "FixedString(3)",
    "Date",
    "Date32",
    "DateTime",
    "DateTime('America/New_York')",
    "DateTime64(0)",
    "DateTime64(9, 'Asia/Kathmandu')",
    "Time",
    "Time64(9)",
    "UUID",
    "IPv4",
    "IPv6",
    "Enum8('a' = 0, '1' = 1)",
    "Enum16('1' = -1, 'a' = 256)",
    "Nothing",
    "QBit(Float32, 2)",
    "Tuple()",
    "Nullable(%)",
    "LowCardinality(%)",
    "Array(%)",
    "Tuple(%, %)",
    "Tuple(a %, b %)",
    "Tuple(b %, c %, a %)",
    "Map(%, %)",
    "Variant(%)",
    "Variant(%, %, %)",
    "JSON(a %, `a.b` %)",
};
enum { DEEPEST = 3, MOST_ROWS = 8 };

static uint8_t take_choice(Reader *choices) {
    return reader_available(choices) ? *choices->at++ : 0;
}

static void spell_type(Reader *choices, int depth, Buffer *text) {
    const char *pattern = PATTERNS[take_choice(choices) % COUNT_OF(PATTERNS)];
    if (depth == DEEPEST && strchr(pattern, '%'))
        pattern = "UInt8";
    for (; *pattern; pattern++)
        if (*pattern == '%')
            spell_type(choices, depth + 1, text);
        else
            buffer_put_byte(text, (uint8_t)*pattern);
}

/* NULL if ClickHouse has no such type. */
static const Type *choose_type(Reader *choices) {
    Buffer text = {0};
    spell_type(choices, 0, &text);
    const Type *type;
    Status status = type_parse(buffer_slice(&text), &type);
    buffer_free(&text);
    return status == OK ? type : NULL;
}

/* A refusal is one of our own exceptions, and never a stray TypeError or the like. */
static bool converted(bool succeeded) {
    REQUIRE(succeeded == !PyErr_Occurred());
    if (succeeded)
        return true;
    OWNED exception = exception_take();
    OWNED module = PyObject_GetAttrString((PyObject *)Py_TYPE(exception), "__module__");
    bool is_ours = module && PyUnicode_CompareWithASCIIString(module, "_chudf") == 0;
    if (!is_ours)
        PyObject_Print(exception, stderr, 0);
    REQUIRE(is_ours);
    return false;
}

static bool names_any(const Type *type, const char *const *parts) {
    while (*parts && !strstr(type->name, *parts))
        parts++;
    return *parts;
}

static void check_echo(Codec *codec, Slice value) {
    /* The wire can hold a Decimal over its precision, and JSON paths that no dict gives back. */
    static const char *const MAY_BE_REFUSED[] = {"Decimal", "Dynamic", "JSON", NULL};
    /* These have several spellings of one value, or lose the member. */
    static const char *const MAY_CHANGE[] = {"Bool",    "BFloat16", "Float32", "Nullable", "Map",
                                             "Variant", "Dynamic",  "JSON",    NULL};
    Cursor at = value.data;
    OWNED object = codec_decode(codec, &at);
    if (!converted(object != NULL))
        return;
    REQUIRE(at == value.data + value.size);
    Buffer echo = {0};
    if (converted(codec_encode(codec, object, &echo) == OK)) {
        check_values(codec->type, buffer_slice(&echo), 1);
        /* A length can be spelt with more bytes than it needs. */
        REQUIRE(names_any(codec->type, MAY_CHANGE) || echo.size < value.size ||
                slice_equals(buffer_slice(&echo), value));
    } else {
        REQUIRE(names_any(codec->type, MAY_BE_REFUSED));
    }
    buffer_free(&echo);
}

static void check_cast(Cast *cast, Codec *declared, Slice value) {
    Buffer out = {0};
    Cursor at = value.data;
    if (!cast)
        buffer_put_slice(&out, value_take(&at, declared->type));
    if (!cast || accepted(cast_value(cast, &at, &out), FAIL_INPUT)) {
        REQUIRE(at == value.data + value.size);
        check_values(declared->type, buffer_slice(&out), 1);
        check_echo(declared, buffer_slice(&out));
    }
    REQUIRE(!PyErr_Occurred());
    buffer_free(&out);
}

static void fuzz(Slice input) {
    Reader reader = reader_from_memory(input);
    unsigned traits = take_choice(&reader) & (TRAIT_SHORT_LIVED | TRAIT_HASHABLE | TRAIT_TAGGED);
    const Type *wire = choose_type(&reader);
    const Type *declared = choose_type(&reader);
    if (!wire || !declared || !names_only_modest_types(input))
        return;
    Codec *own = codec_new(wire, NULL, traits);
    Codec *other = codec_new(declared, NULL, traits);
    REQUIRE(own && other);
    Cast *cast = NULL;
    bool can_cast = accepted(cast_new(wire, declared, &cast), FAIL_INPUT);
    for (size_t row = 0, empty_elements = 0; row < MOST_ROWS; row++) {
        Cursor start = reader.at;
        if (value_check_part(&reader, wire, 0, &empty_elements) != OK ||
            empty_elements > MODEST_WIDTH)
            break;
        /* A copy of the exact size lets the sanitizer see any read past the value. */
        size_t size = (size_t)(reader.at - start);
        uint8_t *copy = memcpy(malloc(size), start, size);
        check_echo(own, (Slice){copy, size});
        if (can_cast)
            check_cast(cast, other, (Slice){copy, size});
        free(copy);
    }
    cast_free(cast);
    codec_free(own);
    codec_free(other);
}

/* CPython and the interned types stay allocated until the exit. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) { // NOLINT
    return "detect_leaks=0";
}

int LLVMFuzzerInitialize(int *Py_UNUSED(count), char ***words) {
    /* The sanitizer sees nothing inside the arenas of CPython's own allocator. */
    setenv("PYTHONMALLOC", "malloc", 1);
    char *executable = NULL;
    REQUIRE(environment_choose(NULL, NULL, *words, &executable) == OK);
    REQUIRE(interpreter_start(executable, "chudf", module_create) == OK);
    free(executable);
    OWNED module = PyImport_ImportModule("_chudf");
    REQUIRE(module);
    return 0;
}
