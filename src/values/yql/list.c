/* yql.TList. Its slices are further views of the same store. */
#include "chudf/values/yql/lazy.h"

static Py_ssize_t length_of(PyObject *self) { return ((View *)self)->length; }

static PyObject *item_at(PyObject *self, Py_ssize_t index) {
    const View *view = (View *)self;
    if (index < 0 || index >= view->length)
        return PyErr_Format(PyExc_IndexError, "list index out of range");
    return store_look_up(view->store, view_entry(view, index));
}

static PyObject *part_of(PyObject *self, Py_ssize_t start, Py_ssize_t step, Py_ssize_t length) {
    const View *view = (View *)self;
    /* A slice of at most one item never uses its step, and the product of the two could
     * overflow. */
    return view_new(&lazy_list_class, view->store, length ? (Py_ssize_t)view_entry(view, start) : 0,
                    length > 1 ? step * view->step : 1, length);
}

static PyObject *subscript(PyObject *self, PyObject *key) {
    if (!PySlice_Check(key)) {
        Py_ssize_t index = PyNumber_AsSsize_t(key, PyExc_IndexError);
        if (index == -1 && PyErr_Occurred())
            return NULL;
        return item_at(self, index < 0 ? index + length_of(self) : index);
    }
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(key, &start, &stop, &step) < 0)
        return NULL;
    Py_ssize_t length = PySlice_AdjustIndices(length_of(self), &start, &stop, step);
    return part_of(self, start, step, length);
}

static PyObject *decode_at(PyObject *self, Py_ssize_t index) {
    const View *view = (View *)self;
    return store_decode(view->store, view_entry(view, index));
}

static PyObject *iterate(PyObject *self) {
    return lazy_iterator_new(self, length_of(self), decode_at);
}

static PyObject *reversed(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return part_of(self, length_of(self) - 1, -1, length_of(self));
}

/* Reads the argument of skip or take, and limits it to the list's length. -1 after a failure. */
static Py_ssize_t count_of(PyObject *self, PyObject *number) {
    Py_ssize_t count = PyNumber_AsSsize_t(number, NULL);
    if (count >= 0)
        return count < length_of(self) ? count : length_of(self);
    if (!PyErr_Occurred())
        PyErr_SetString(PyExc_IndexError, "the count cannot be negative");
    return -1;
}

static PyObject *skip(PyObject *self, PyObject *number) {
    Py_ssize_t count = count_of(self, number);
    return count < 0 ? NULL : part_of(self, count, 1, length_of(self) - count);
}

static PyObject *take(PyObject *self, PyObject *number) {
    Py_ssize_t count = count_of(self, number);
    return count < 0 ? NULL : part_of(self, 0, 1, count);
}

static PyObject *has_fast_len(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing)) {
    Py_RETURN_TRUE;
}

static PyObject *has_items(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyBool_FromLong(length_of(self) > 0);
}

static PyObject *to_index_dict(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return lazy_index_dict((View *)self);
}

static PyObject *represent(PyObject *self) { return lazy_represent(self, PySequence_List(self)); }

static PyMethodDef methods[] = {
    {"__reversed__", reversed, METH_NOARGS, NULL},
    {"reversed", reversed, METH_NOARGS, NULL},
    {"skip", skip, METH_O, NULL},
    {"take", take, METH_O, NULL},
    {"has_fast_len", has_fast_len, METH_NOARGS, NULL},
    {"has_items", has_items, METH_NOARGS, NULL},
    {"to_index_dict", to_index_dict, METH_NOARGS, NULL},
    {0},
};

PyTypeObject lazy_list_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "yql.TList",
    .tp_basicsize = sizeof(View),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = view_destroy,
    .tp_repr = represent,
    .tp_as_sequence = &(PySequenceMethods){.sq_length = length_of, .sq_item = item_at},
    .tp_as_mapping = &(PyMappingMethods){.mp_length = length_of, .mp_subscript = subscript},
    .tp_iter = iterate,
    .tp_methods = methods,
};
