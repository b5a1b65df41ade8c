#include "chudf/runtime/python.h"

#include "chudf/base/privileges.h"
#include "chudf/runtime/audit.h"

#include <fcntl.h>

/* Every file that is read counts, and not only modules, because loading a pickle runs code too. */
static PyObject *file_read_by(const char *event, PyObject *arguments) {
    if (strcmp(event, "import") == 0) /* For other than extension modules, "open" has the file. */
        return PyTuple_GetItem(arguments, 1);
    if (strcmp(event, "ctypes.dlopen") == 0)
        return PyTuple_GetItem(arguments, 0);
    if (strcmp(event, "open") != 0)
        return NULL;
    PyObject *flags_object = PyTuple_GetItem(arguments, 2);
    long flags = flags_object ? PyLong_AsLong(flags_object) : O_RDONLY;
    bool reads_old_content = (flags & O_ACCMODE) != O_WRONLY && !(flags & O_EXCL);
    return reads_old_content ? PyTuple_GetItem(arguments, 0) : NULL;
}

static int on_event(const char *event, PyObject *arguments, void *Py_UNUSED(context)) {
    if (!privileges_are_guarded())
        return 0;
    PyObject *file = file_read_by(event, arguments);
    OWNED path = NULL;
    if (file && PyUnicode_FSConverter(file, (void *)&path))
        privileges_before_reading(PyBytes_AS_STRING(path));
    PyErr_Clear(); /* None and a file descriptor are no paths. */
    return 0;
}

void audit_files_if_guarded(void) {
    if (privileges_are_guarded())
        PySys_AddAuditHook(on_event, NULL);
}
