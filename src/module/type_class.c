/* The attributes of _chudf.Type. */
#include "chudf/module/module.h"

#include "chudf/runtime/calls.h"
#include "chudf/values/type_handle.h"

#define KIND_NAME(kind, name, family) [kind] = (name),
static const char *const KIND_NAMES[] = {EACH_TYPE_KIND(KIND_NAME)};

static PyObject *children_of(const Type *type, bool names) {
    OWNED children = PyTuple_New((Py_ssize_t)type->child_count);
    for (size_t i = 0; children && i < type->child_count; i++) {
        const Field *field = &type->children[i];
        PyObject *child = names ? optional_text(field->name) : type_to_object(field->type);
        if (!child)
            return NULL;
        PyTuple_SET_ITEM(children, (Py_ssize_t)i, child);
    }
    return disown(&children);
}

static PyObject *labels_of(const Type *type) {
    OWNED labels = PyDict_New();
    for (size_t i = 0; labels && i < type->label_count; i++) {
        OWNED text = text_from_bytes(type->labels[i].text);
        OWNED number = PyLong_FromLong(type->labels[i].number);
        if (!text || !number || PyDict_SetItem(labels, text, number) < 0)
            return NULL;
    }
    return disown(&labels);
}

#define GETTER(attribute, expression)                                                              \
    static PyObject *get_##attribute(PyObject *self, void *Py_UNUSED(closure)) {                   \
        const Type *type = ((TypeHandle *)self)->type;                                             \
        return expression;                                                                         \
    }

GETTER(kind, PyUnicode_InternFromString(KIND_NAMES[type->kind]))
GETTER(name, optional_text(type->name))
GETTER(width, PyLong_FromSize_t(type->width))
GETTER(signed, PyBool_FromLong(type->is_signed))
GETTER(holds_null, PyBool_FromLong(type_holds_null(type)))
GETTER(precision, PyLong_FromLong(type->precision))
GETTER(scale, PyLong_FromLong(type->scale))
GETTER(zone, optional_text(type->zone))
GETTER(dimension, PyLong_FromSize_t(type->dimension))
GETTER(children, children_of(type, false))
GETTER(names, type_has_field_names(type) || type->kind == TYPE_JSON ? children_of(type, true)
                                                                    : Py_NewRef(Py_None))
GETTER(labels, labels_of(type))

#define ATTRIBUTE(attribute)                                                                       \
    { #attribute, get_##attribute, NULL, NULL, NULL }

static PyGetSetDef attributes[] = {
    ATTRIBUTE(kind),
    ATTRIBUTE(name),
    ATTRIBUTE(width),
    ATTRIBUTE(signed),
    ATTRIBUTE(holds_null),
    ATTRIBUTE(precision),
    ATTRIBUTE(scale),
    ATTRIBUTE(zone),
    ATTRIBUTE(dimension),
    ATTRIBUTE(children),
    ATTRIBUTE(names),
    ATTRIBUTE(labels),
    {0},
};

static PyObject *represent(PyObject *self) { return get_name(self, NULL); }

bool type_class_add(PyObject *module) {
    type_handle_class.tp_getset = attributes;
    type_handle_class.tp_repr = represent;
    return PyModule_AddType(module, &type_handle_class) == 0;
}

PyObject *fields_to_object(const FieldList *fields) {
    OWNED list = PyList_New(0);
    for (size_t i = 0; list && i < fields->count; i++) {
        const Field *field = &fields->items[i];
        OWNED pair = Py_BuildValue("(NN)", optional_text(field->name), type_to_object(field->type));
        if (!pair || PyList_Append(list, pair) < 0)
            return NULL;
    }
    return disown(&list);
}
