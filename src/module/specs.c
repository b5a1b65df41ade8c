/* Descriptors, for the Python side. */
#include "chudf/module/module.h"

#include "chudf/base/memory.h"
#include "chudf/base/path.h"
#include "chudf/descriptor/script.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/values/type_handle.h"

static PyObject *code_of(const FunctionSpec *spec) {
    OWNED code = PyDict_New();
    for (CodePart part = 0; code && part < CODE_PART_COUNT; part++) {
        OWNED text = optional_text(spec->code[part]);
        if (!text ||
            (text != Py_None && PyDict_SetItemString(code, code_part_name(part), text) < 0))
            return NULL;
    }
    return disown(&code);
}

static PyObject *options_of(const FunctionSpec *spec) {
    OWNED options = PyList_New(0);
    for (size_t i = 0; options && i < spec->option_count; i++) {
        const OptionText *option = &spec->options[i];
        OWNED entry = Py_BuildValue("(iNN)", option->line, optional_text(option->name),
                                    optional_text(option->text));
        if (!entry || PyList_Append(options, entry) < 0)
            return NULL;
    }
    return disown(&options);
}

static PyObject *python_of(const FunctionSpec *spec) {
    OWNED python = python_call("chudf._function.options", "read_elements", "(NN)",
                               optional_text(spec->path), options_of(spec));
    OWNED code = python ? code_of(spec) : NULL;
    return code && PyDict_Update(python, code) == 0 ? disown(&python) : NULL;
}

static PyObject *words_of(const FieldList *list) {
    OWNED words = PyList_New(0);
    for (size_t i = 0; words && i < list->count; i++) {
        OWNED word = optional_text(list->items[i].name);
        if (!word || PyList_Append(words, word) < 0)
            return NULL;
    }
    return disown(&words);
}

static PyObject *one_spec(const FunctionSpec *spec) {
    OWNED python = python_of(spec);
    if (!python)
        return NULL;
    return Py_BuildValue(
        "{sN si sN sN sN sN sN sN ss sN sN sN sN si sN sN s[]}", "path", optional_text(spec->path),
        "line", spec->line, "name", optional_text(spec->name), "command",
        optional_text(spec->command), "execute_direct", PyBool_FromLong(spec->execute_direct),
        "is_pool", PyBool_FromLong(spec->is_pool), "chunk_header",
        PyBool_FromLong(spec->chunk_header), "deterministic", PyBool_FromLong(spec->deterministic),
        "format", format_name(spec->format), "arguments", fields_to_object(&spec->arguments),
        "results", fields_to_object(&spec->results), "parameters",
        fields_to_object(&spec->parameters), "python", disown(&python), "script_line",
        spec->script_line, "command_words", words_of(&spec->command_words), "words",
        words_of(&spec->words), "sharers");
}

PyObject *spec_to_object(const FunctionSpec *spec) {
    OWNED object = one_spec(spec);
    for (const FunctionSpec *other = spec->sharer; object && other; other = other->sharer) {
        OWNED sharer = one_spec(other);
        if (!sharer || PyList_Append(PyDict_GetItemString(object, "sharers"), sharer) < 0)
            return NULL;
    }
    return disown(&object);
}

static PyObject *read_with(Status (*load)(const char *, const char *, FunctionSpec *),
                           PyObject *arguments) {
    OWNED path = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&|z", PyUnicode_FSConverter, &path, &name))
        return NULL;
    FunctionSpec spec = {0};
    PyObject *object = load(PyBytes_AS_STRING(path), name, &spec) == OK ? spec_to_object(&spec)
                                                                        : raise_status(FAIL_USAGE);
    spec_free(&spec);
    return object;
}

static PyObject *read_descriptor(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return read_with(spec_load, arguments);
}

static PyObject *read_outline(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return read_with(spec_load_outline, arguments);
}

static PyObject *finds_descriptor(PyObject *Py_UNUSED(module), PyObject *arguments) {
    size_t count = (size_t)PyTuple_GET_SIZE(arguments);
    char **words = NEW(char *, count + 1);
    for (size_t i = 0; i < count && !PyErr_Occurred(); i++)
        words[i] = PyBytes_AsString(PyTuple_GET_ITEM(arguments, i));
    FunctionSpec spec = {0};
    char **literals = NULL;
    bool finds =
        count && !PyErr_Occurred() &&
        (spec_find_for_script(words[0], words + 1, count - 1, &spec, &literals) != OK || spec.path);
    literals_free(literals, spec.parameters.count);
    spec_free(&spec);
    free((void *)words);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(finds);
}

static void add_caller(void *callers, const char *descriptor, int line) {
    OWNED caller = PyErr_Occurred() ? NULL : Py_BuildValue("(Ni)", optional_text(descriptor), line);
    if (caller)
        PyList_Append(callers, caller);
}

static PyObject *callers_of(PyObject *Py_UNUSED(module), PyObject *script) {
    OWNED path = NULL;
    OWNED callers = PyUnicode_FSConverter(script, (void *)&path) ? PyList_New(0) : NULL;
    if (callers)
        spec_visit_callers(PyBytes_AS_STRING(path), add_caller, callers);
    return PyErr_Occurred() ? NULL : disown(&callers);
}

/* Of two elements with one name, ClickHouse reads the first. */
static PyObject *plain_elements(const Document *document, const Node *function) {
    OWNED elements = PyDict_New();
    for (const Node *node = function->first_child; elements && node; node = node->next) {
        const char *text;
        if (node_text(document, node, &text) != OK)
            continue;
        OWNED name = optional_text(node->name);
        OWNED value = name ? optional_text(text) : NULL;
        if (!value || !PyDict_SetDefault(elements, name, value))
            return NULL;
    }
    return disown(&elements);
}

static PyObject *functions_of(const Document *document) {
    OWNED functions = PyList_New(0);
    for (const Node *node = NULL; functions && (node = function_next(document, node));) {
        OWNED entry = Py_BuildValue("(iN)", node->line, plain_elements(document, node));
        if (!entry || PyList_Append(functions, entry) < 0)
            return NULL;
    }
    return disown(&functions);
}

static PyObject *list_functions(PyObject *Py_UNUSED(module), PyObject *argument) {
    OWNED path = NULL;
    if (!PyUnicode_FSConverter(argument, (void *)&path))
        return NULL;
    Document document;
    Status status = document_load(PyBytes_AS_STRING(path), &document);
    /* An empty descriptor is no error: install writes one for a file of only table functions. */
    if (status == OK && document.root.first_child)
        status = functions_present(&document);
    PyObject *functions = status == OK ? functions_of(&document) : raise_status(status);
    document_free(&document);
    return functions;
}

static PyObject *is_script(PyObject *Py_UNUSED(module), PyObject *argument) {
    OWNED path = NULL;
    if (!PyUnicode_FSConverter(argument, (void *)&path))
        return NULL;
    return PyBool_FromLong(is_python_script(PyBytes_AS_STRING(path)));
}

static PyObject *follow_links(PyObject *Py_UNUSED(module), PyObject *argument) {
    OWNED path = NULL;
    if (!PyUnicode_FSConverter(argument, (void *)&path))
        return NULL;
    char *followed = path_follow(PyBytes_AS_STRING(path));
    PyObject *text = PyUnicode_DecodeFSDefault(followed);
    free(followed);
    return text;
}

static PyObject *parse_format(PyObject *Py_UNUSED(module), PyObject *argument) {
    const char *name = PyUnicode_AsUTF8(argument);
    Format format;
    if (!name)
        return NULL;
    return format_parse(name, &format) == OK ? optional_text(format_name(format))
                                             : raise_status(FAIL_USAGE);
}

PyMethodDef SPEC_FUNCTIONS[] = {
    {"callers_of", callers_of, METH_O, NULL},
    {"finds_descriptor", finds_descriptor, METH_VARARGS, NULL},
    {"follow_links", follow_links, METH_O, NULL},
    {"is_python_script", is_script, METH_O, NULL},
    {"list_functions", list_functions, METH_O, NULL},
    {"parse_format", parse_format, METH_O, NULL},
    {"read_descriptor", read_descriptor, METH_VARARGS, NULL},
    {"read_outline", read_outline, METH_VARARGS, NULL},
    {0},
};
