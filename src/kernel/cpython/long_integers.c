#include "chudf/kernel/host.h"

#include "chudf/kernel/dicts.h"
#include "chudf/kernel/long_integers.h"
#include "chudf/kernel/numerals.h"

#include <float.h>

/* CPython's own loops cannot be interrupted, and only there does a timeout get a traceback. */
enum { MOST_LIMBS = 1024, LIMB_BITS = 64, LIMB_BYTES = 8 };

static Long *new_long(size_t count) {
    rt_require(count <= MOST_LIMBS);
    count = count < 2 ? 2 : count;
    Long *number = rt_allocate(sizeof(Long) + count * LIMB_BYTES);
    number->count = count;
    return number;
}

static uint64_t sign_of(uint64_t limb) { return -(limb >> (LIMB_BITS - 1)); }

static bool is_negative(const Long *number) { return sign_of(number->limbs[number->count - 1]); }

/* At any index: below the number there are zeros, and above it its sign. */
static uint64_t limb_at(const Long *number, int64_t index) {
    if ((size_t)index < number->count)
        return number->limbs[index];
    return index < 0 ? 0 : -(uint64_t)is_negative(number);
}

static Long *trimmed(Long *number) {
    while (number->count > 2 &&
           number->limbs[number->count - 1] == sign_of(number->limbs[number->count - 2]))
        number->count--;
    return number;
}

Long *rt_long_from_wide(Wide value) {
    Long *number = new_long(2);
    memcpy(number->limbs, &value, sizeof value);
    return number;
}

static Long *combined(LongOperation operation, const Long *a, const Long *b) {
    Long *result = new_long((a->count > b->count ? a->count : b->count) + 1);
    UnsignedWide carry = operation == LONG_SUBTRACT;
    for (int64_t i = 0; i < (int64_t)result->count; i++) {
        uint64_t x = limb_at(a, i), y = limb_at(b, i);
        carry += (UnsignedWide)x + (operation == LONG_SUBTRACT ? ~y : y);
        const uint64_t answers[] = {(uint64_t)carry, (uint64_t)carry, x & y, x | y, x ^ y};
        result->limbs[i] = answers[operation];
        carry >>= LIMB_BITS;
    }
    return trimmed(result);
}

/* To the left, or by a negative count to the right. */
static Long *shifted(const Long *a, int64_t count) {
    int64_t limbs = rt_floor_divide(count, LIMB_BITS), bits = count - limbs * LIMB_BITS;
    int64_t size = (int64_t)a->count + limbs + 1;
    Long *result = new_long(size < 0 ? 0 : (size_t)size);
    for (int64_t i = 0; i < (int64_t)result->count; i++) {
        UnsignedWide pair = (UnsignedWide)limb_at(a, i - limbs) << LIMB_BITS;
        result->limbs[i] = (uint64_t)((pair | limb_at(a, i - limbs - 1)) << bits >> LIMB_BITS);
    }
    return trimmed(result);
}

static int64_t as_count(const Long *number) {
    rt_require(rt_long_fits_wide(number) && !is_negative(number));
    return rt_narrow(rt_long_to_wide(number));
}

static Long *by_cpython(LongOperation operation, const Long *a, const Long *b) {
    PyObject *x = rt_box_long(a), *y = rt_box_long(b), *result;
    if (operation == LONG_POWER) {
        rt_require((Wide)as_count(b) * int_bit_length(x) <= (Wide)MOST_LIMBS * LIMB_BITS);
        result = PyNumber_Power(x, y, Py_None);
    } else if (operation == LONG_MULTIPLY) {
        result = PyNumber_Multiply(x, y);
    } else {
        result = operation == LONG_MODULO ? PyNumber_Remainder(x, y) : PyNumber_FloorDivide(x, y);
    }
    Long *number = rt_unbox_long(host_hold(result));
    rt_release_objects();
    return number;
}

Long *rt_long_operate(LongOperation operation, const Long *a, const Long *b) {
    if (operation <= LONG_XOR)
        return combined(operation, a, b);
    if (operation <= LONG_SHIFT_RIGHT)
        return shifted(a, operation == LONG_SHIFT_LEFT ? as_count(b) : -as_count(b));
    return by_cpython(operation, a, b);
}

int64_t rt_long_order(const Long *a, const Long *b) {
    if (is_negative(a) != is_negative(b))
        return is_negative(a) ? -1 : 1;
    for (int64_t i = (int64_t)(a->count > b->count ? a->count : b->count); i-- > 0;)
        if (limb_at(a, i) != limb_at(b, i))
            return limb_at(a, i) < limb_at(b, i) ? -1 : 1;
    return 0;
}

static Str reversed(Str bytes) { return rt_str_stride(bytes, INT64_MAX, INT64_MIN, -1); }

Long *rt_long_from_bytes(Str bytes, bool is_big_endian, bool is_signed) {
    bytes = is_big_endian ? reversed(bytes) : bytes;
    Long *number = new_long(bytes.size / LIMB_BYTES + 1);
    bool is_below_0 = is_signed && bytes.size > 0 && bytes.data[bytes.size - 1] > INT8_MAX;
    memset(number->limbs, is_below_0 ? UINT8_MAX : 0, number->count * LIMB_BYTES);
    slice_copy_to((uint8_t *)number->limbs, (Slice){bytes.data, bytes.size});
    return trimmed(number);
}

Long *rt_unbox_long(Object object) {
    Long *number = new_long(int_bit_length(object) / LIMB_BITS + 1);
    rt_require(int_to_bytes(object, (uint8_t *)number->limbs, number->count * LIMB_BYTES, true));
    return trimmed(number);
}

Object rt_box_long(const Long *number) {
    const uint8_t *bytes = (const uint8_t *)number->limbs;
    return host_hold(int_from_bytes(bytes, number->count * LIMB_BYTES, true));
}

static Str unsigned_bytes(const Long *number) {
    rt_require(!is_negative(number));
    Str bytes = rt_bytes((const uint8_t *)number->limbs, number->count * LIMB_BYTES);
    size_t size = bytes.size;
    while (size > 1 && bytes.data[size - 1] == 0)
        size--;
    return rt_bytes(bytes.data, size);
}

Str rt_long_to_bytes(const Long *number, int64_t size, bool is_big_endian) {
    Str bytes = unsigned_bytes(number);
    rt_require(bytes.size <= size);
    bytes = rt_str_pad(bytes, size, rt_char_to_str(0), RIGHT);
    return is_big_endian ? reversed(bytes) : bytes;
}

Str rt_long_to_hex(const Long *number) {
    Str digits = rt_bytes_to_hex(reversed(unsigned_bytes(number)));
    return rt_str_slice(digits, *digits.data == '0', INT64_MAX);
}

/* A float that equals it must have the same hash. Its low limb is then 0. */
uint64_t rt_hash_long(const Long *number) {
    if (number->limbs[0] == 0 && number->count * LIMB_BITS <= DBL_MAX_EXP + LIMB_BITS) {
        PyObject *object = rt_box_long(number);
        double nearest = PyLong_AsDouble(object);
        PyErr_Clear();
        OWNED again = PyLong_FromDouble(nearest);
        if (again && PyObject_RichCompareBool(again, object, Py_EQ) == 1)
            return rt_hash_float(nearest);
    }
    return rt_hash_str(rt_bytes((const uint8_t *)number->limbs, number->count * LIMB_BYTES));
}
