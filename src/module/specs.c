/* Descriptors, for the Python side. */
#include "chudf/module/module.h"

#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/values/type_object.h"

static PyObject *options_of(const FunctionSpec *spec) {
    OWNED options = PyDict_New();
    for (int option = 0; options && option < OPTION_COUNT; option++) {
        OWNED text = optional_text(spec->python[option]);
        if (!text || (text != Py_None &&
                      PyDict_SetItemString(options, python_option_name(option), text) < 0))
            return NULL;
    }
    return disown(&options);
}

PyObject *spec_to_object(const FunctionSpec *spec) {
    return Py_BuildValue(
        "{sN si sN sN sN sN sN sN ss sN sN sN sN si}", "path", optional_text(spec->path), "line",
        spec->line, "name", optional_text(spec->name), "command", optional_text(spec->command),
        "execute_direct", PyBool_FromLong(spec->execute_direct), "is_pool",
        PyBool_FromLong(spec->is_pool), "chunk_header", PyBool_FromLong(spec->chunk_header),
        "deterministic", PyBool_FromLong(spec->deterministic), "format", format_name(spec->format),
        "arguments", fields_to_object(&spec->arguments), "results",
        fields_to_object(&spec->results), "parameters", fields_to_object(&spec->parameters),
        "python", options_of(spec), "script_line", spec->script_line);
}

static PyObject *read_descriptor(PyObject *Py_UNUSED(module), PyObject *arguments) {
    OWNED path = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&|z", PyUnicode_FSConverter, &path, &name))
        return NULL;
    FunctionSpec spec = {0};
    PyObject *object = spec_load(PyBytes_AS_STRING(path), name, &spec) == OK
                           ? spec_to_object(&spec)
                           : raise_status(FAIL_USAGE);
    spec_free(&spec);
    return object;
}

PyMethodDef SPEC_FUNCTIONS[] = {
    {"read_descriptor", read_descriptor, METH_VARARGS, NULL},
    {0},
};
