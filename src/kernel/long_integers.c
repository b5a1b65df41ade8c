#include "chudf/kernel/host.h"

#include "chudf/kernel/dicts.h"
#include "chudf/kernel/long_integers.h"

#include <float.h>

/* CPython's own loop cannot be interrupted, and only there does a timeout get a traceback. */
enum { MOST_BITS = 1 << 16 };

static PyObject *power(PyObject *a, PyObject *b) { return PyNumber_Power(a, b, Py_None); }

Object rt_long_operate(LongOperation operation, Object a, Object b) {
    static const binaryfunc FUNCTIONS[] = {
        [LONG_ADD] = PyNumber_Add,
        [LONG_SUBTRACT] = PyNumber_Subtract,
        [LONG_MULTIPLY] = PyNumber_Multiply,
        [LONG_FLOOR_DIVIDE] = PyNumber_FloorDivide,
        [LONG_MODULO] = PyNumber_Remainder,
        [LONG_AND] = PyNumber_And,
        [LONG_OR] = PyNumber_Or,
        [LONG_XOR] = PyNumber_Xor,
        [LONG_SHIFT_LEFT] = PyNumber_Lshift,
        [LONG_SHIFT_RIGHT] = PyNumber_Rshift,
        [LONG_POWER] = power,
    };
    size_t bits = int_bit_length(a);
    rt_require(bits <= MOST_BITS && int_bit_length(b) <= MOST_BITS);
    if (operation == LONG_SHIFT_LEFT || operation == LONG_POWER) {
        Wide count = rt_unbox_int(b);
        rt_require(count >= 0 && count <= MOST_BITS &&
                   (operation == LONG_SHIFT_LEFT || count * bits <= MOST_BITS));
    }
    return host_hold(FUNCTIONS[operation](a, b));
}

Object rt_long_from_hex(Str digits) { return host_hold(PyLong_FromUnicodeObject(rt_box_str(digits), 0)); }

Object rt_long_from_bytes(Str bytes, bool is_big_endian, bool is_signed) {
    bytes = is_big_endian ? rt_stride_any(bytes, INT64_MAX, INT64_MIN, -1) : bytes;
    return host_hold(int_from_bytes(bytes.data, bytes.size, is_signed));
}

int64_t rt_long_order(Object a, Object b) {
    return PyObject_RichCompareBool(a, b, Py_GT) - PyObject_RichCompareBool(a, b, Py_LT);
}

Object rt_hold_long(Object number) {
    /* The least Wide has 128 bits too, and must not exist in both forms. */
    rt_require(int_bit_length(number) != 8 * sizeof(Wide) || rt_long_order(number, rt_box_int(WIDE_MIN)) != 0);
    arena_keep(number, sizeof(PyLongObject) + int_bit_length(number) / 4);
    return number;
}

/* A float that equals it must have the same hash. */
uint64_t rt_hash_long(Object number) {
    double nearest = int_bit_length(number) < DBL_MAX_EXP ? PyLong_AsDouble(number) : 0;
    OWNED again = PyLong_FromDouble(nearest);
    if (again && PyObject_RichCompareBool(again, number, Py_EQ) == 1)
        return rt_hash_float(nearest);
    return rt_hash_int(PyObject_Hash(number));
}
