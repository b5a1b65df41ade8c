/* Python code: the user's source, and the modules that are frozen into the binary. */
#include "chudf/module/module.h"

#include "chudf/base/slice.h"
#include "chudf/kernel/outside.h"
#include "chudf/runtime/frozen.h"

#include <sys/mman.h>

/* The built-in compile first sets up every class of the ast module, which slows each start. */
static PyObject *compile_source(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *object, *path;
    const char *source;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "OU", &object, &path) ||
        !PyArg_Parse(object, "s#", &source, &size))
        return NULL;
    if (strlen(source) != (size_t)size)
        return PyErr_Format(PyExc_SyntaxError,
                            "%U holds NUL bytes; if it is UTF-16, save it as UTF-8", path);
    PyCompilerFlags flags = {PyUnicode_Check(object) ? PyCF_IGNORE_COOKIE : 0, PY_MINOR_VERSION};
    return Py_CompileStringObject(source, path, Py_file_input, &flags, -1);
}

static PyObject *frozen_modules(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    OWNED modules = PyDict_New();
    for (size_t i = 0; modules && i < FROZEN_MODULE_COUNT; i++) {
        const FrozenModule *frozen = &FROZEN_MODULES[i];
        OWNED entry = Py_BuildValue("(y#O)", frozen->code, (Py_ssize_t)frozen->size,
                                    frozen->is_package ? Py_True : Py_False);
        if (!entry || PyDict_SetItemString(modules, frozen->name, entry) < 0)
            return NULL;
    }
    return disown(&modules);
}

static PyObject *static_launcher(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    return PyBytes_FromStringAndSize(FROZEN_LAUNCHER, (Py_ssize_t)FROZEN_LAUNCHER_SIZE);
}

/* Importing hashlib would slow each start. */
static PyObject *hash_bytes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const uint8_t *data;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &data, &size))
        return NULL;
    return PyLong_FromUnsignedLongLong(slice_hash((Slice){data, (size_t)size}, 0));
}

/* conda-forge's Python has no os.memfd_create. */
static PyObject *memory_file(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    int descriptor = memfd_create("chudf", MFD_CLOEXEC);
    return descriptor < 0 ? PyErr_SetFromErrno(PyExc_OSError) : PyLong_FromLong(descriptor);
}

static PyObject *is_small(PyObject *Py_UNUSED(module), PyObject *container) {
    return PyBool_FromLong(rt_is_small(container));
}

PyMethodDef CODE_FUNCTIONS[] = {
    {"is_small", is_small, METH_O, NULL},
    {"memory_file", memory_file, METH_NOARGS, NULL},
    {"hash_bytes", hash_bytes, METH_VARARGS, NULL},
    {"compile_source", compile_source, METH_VARARGS, NULL},
    {"frozen_modules", frozen_modules, METH_NOARGS, NULL},
    {"static_launcher", static_launcher, METH_NOARGS, NULL},
    {0},
};
