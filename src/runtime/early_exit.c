#include "chudf/runtime/python.h"

#include "chudf/process/guards.h"
#include "chudf/runtime/early_exit.h"

static pid_t guarded_process;

/* A forked child inherits this, and multiprocessing ends its children so. */
static PyObject *exit_now(PyObject *original, PyObject *arguments, PyObject *keywords) {
    if (getpid() == guarded_process)
        guards_abandon("the function ended the process by calling os._exit");
    return PyObject_Call(original, arguments, keywords);
}

void early_exit_guard(void) {
    static PyMethodDef method = {"_exit", (PyCFunction)(void (*)(void))exit_now,
                                 METH_VARARGS | METH_KEYWORDS, NULL};
    OWNED os = PyImport_ImportModule("os");
    OWNED original = os ? PyObject_GetAttrString(os, "_exit") : NULL;
    OWNED guard = original ? PyCFunction_New(&method, original) : NULL;
    if (!guard || PyObject_SetAttrString(os, "_exit", guard) < 0)
        PyErr_Clear();
    guarded_process = getpid();
}

void early_exit_allow(void) { guarded_process = 0; }
