/* CPython's own Decimals, and the context that its operations follow. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/decimals.h"

/* How a decimal.Context begins. No header says so, and so SET_UP makes one to check it by. */
typedef struct ContextObject {
    PyObject_HEAD DecimalContext context;
} ContextObject;

static const char SET_UP[] =
    "import contextvars\n"
    "from _decimal import *\n"
    "sample = Context(17, ROUND_HALF_DOWN, -23, 29, 1, 1, [Inexact, FloatOperation],\n"
    "                 [Rounded, InvalidOperation])\n"
    "empty = contextvars.Context()\n"
    "empty.run(getcontext)\n"
    "(variable,) = empty\n";

static PyObject *names, *decimal_class, *variable;

static COLD void set_up(void) {
    if (!names && (names = PyDict_New())) {
        PyDict_SetItemString(names, "__builtins__", PyEval_GetBuiltins());
        Py_XDECREF(PyRun_String(SET_UP, Py_file_input, names, names));
        PyErr_Clear();
    }
    require_success(names);
    const ContextObject *sample = (ContextObject *)PyDict_GetItemString(names, "sample");
    rt_require(sample && Py_TYPE(sample)->tp_basicsize >= (Py_ssize_t)sizeof *sample);
    DecimalContext found = sample->context;
    rt_require(found.precision == 17 && found.rounding == ROUND_HALF_DOWN &&
               found.least_exponent == -23 && found.most_exponent == 29 && found.clamps == 1 &&
               found.flags == (SIGNAL_INEXACT | SIGNAL_FLOAT_OPERATION) &&
               found.traps == (SIGNAL_ROUNDED | SIGNAL_INVALID));
    decimal_class = PyDict_GetItemString(names, "Decimal");
    variable = PyDict_GetItemString(names, "variable");
    rt_require(variable);
}

/* The variable keeps it alive. */
static ContextObject *current(void) {
    if (UNLIKELY(!variable))
        set_up();
    PyObject *context = NULL;
    PyContextVar_Get(variable, NULL, &context);
    if (UNLIKELY(!context))
        context = PyObject_CallNoArgs(PyDict_GetItemString(names, "getcontext"));
    require_success(context);
    Py_DECREF(context);
    return (ContextObject *)context;
}

const DecimalContext *rt_settings_of(const LocalContext *local) {
    if (UNLIKELY(local))
        return &local->settings;
    enum { FAR = 100000 }; /* No result that a kernel holds comes near such a limit. */
    const DecimalContext *context = &current()->context;
    rt_require(context->most_exponent >= FAR && context->least_exponent <= -FAR &&
               !context->clamps);
    return context;
}

/* No kernel reads the flags of a copy, so they may as well be set. */
LocalContext *rt_copy_context(void) {
    LocalContext *copy = rt_allocate(sizeof *copy);
    copy->settings = *decimal_context();
    copy->settings.flags = UINT32_MAX;
    return copy;
}

bool decimal_has_capitals(void) {
    OWNED capitals = PyObject_GetAttrString((PyObject *)current(), "capitals");
    require_success(capitals);
    return PyObject_IsTrue(capitals);
}

bool rt_is_decimal(Object object) {
    if (!variable)
        set_up();
    return (PyObject *)Py_TYPE((PyObject *)object) == decimal_class;
}

Decimal rt_unbox_decimal(Object object) {
    uint8_t digits[64];
    Py_ssize_t size = 0;
    PyObject *text = PyObject_Str(object);
    const char *data = text ? PyUnicode_AsUTF8AndSize(text, &size) : NULL;
    bool fits = data && size <= (Py_ssize_t)sizeof digits;
    if (fits)
        memcpy(digits, data, (size_t)size);
    Py_XDECREF(text);
    Decimal x;
    require_success(fits);
    rt_require(rt_parse_decimal(rt_bytes(digits, (size_t)size), &x));
    return x;
}

/* CPython would format it by the thread's own rounding. */
Object rt_box_decimal(Decimal x) {
    rt_require(decimal_context()->rounding == rt_settings_of(NULL)->rounding);
    return rt_call(decimal_class, 1, &(Object){rt_box_str(decimal_numeral(x))});
}
