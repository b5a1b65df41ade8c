/* Attributes that rows write in one of CPython's own objects, as a stemmer in a global does.
 *
 * A row writes to the object's stand-in. Once it has its answer, the values go to the object
 * itself. Either way the stand-in then forgets them, since they lie in the row's memory. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/outside.h"

typedef struct Scratch {
    struct Scratch *next;
    Instance *instance;
    ForgetSlot *forget;
    BoxSlot *box; /* NULL if it was only read. */
    Object name;
    Object value;
} Scratch;

static Scratch *first, **last = &first;

/* Through a __dict__ that something else holds too, a write would show under another name. */
static bool keeps_attributes_to_itself(PyObject *object) {
    if (!Py_TYPE(object)->tp_dictoffset)
        return true;
    OWNED names = PyObject_GenericGetDict(object, NULL);
    PyErr_Clear();
    return names && Py_REFCNT(names) == 2;
}

bool scratch_is_pending(PyObject *object) {
    Instance *instance = first ? rt_stand_in_for(object) : NULL;
    for (Scratch *note = instance ? first : NULL; note; note = note->next)
        if (note->box && note->instance == instance)
            return true;
    return false;
}

void rt_note_scratch(Instance *instance, ForgetSlot *forget, BoxSlot *box, Object name) {
    rt_require(!box || keeps_attributes_to_itself(instance->origin));
    Scratch *note = rt_allocate(sizeof(Scratch));
    *note = (Scratch){NULL, instance, forget, box, name, NULL};
    *last = note;
    last = &note->next;
}

Object rt_peek_attribute(Object object, Object name) {
    PyObject *value = own_attribute(object, name);
    return value ? host_hold(value) : NULL;
}

void scratch_forget(void) {
    for (Scratch *note = first; note; note = note->next)
        note->forget(note->instance);
    first = NULL;
    last = &first;
}

/* Dropping one of these runs no code, and changes nothing that another name leads to. */
static bool is_inert(PyObject *value) {
    return !value || value == Py_None || PyBool_Check(value) || PyLong_CheckExact(value) ||
           PyFloat_CheckExact(value) || PyUnicode_CheckExact(value) || PyBytes_CheckExact(value);
}

void rt_commit_scratch(void) {
    /* All that can hand back comes before the first change. */
    for (Scratch *note = first; note; note = note->next) {
        if (note->box) {
            rt_require(is_inert(rt_peek_attribute(note->instance->origin, note->name)));
            note->value = note->box(note->instance);
        }
    }
    for (Scratch *note = first; note; note = note->next)
        if (note->box && PyObject_GenericSetAttr(note->instance->origin, note->name, note->value))
            host_hold(NULL);
    scratch_forget();
    rt_release_objects();
}
