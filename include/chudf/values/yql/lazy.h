/* YQL's read-only containers, which decode an item only when it is used. */
#pragma once

#include "chudf/values/families.h"

#include "chudf/base/table.h"

/* A private copy of one validated Array or Map. */
typedef struct Store {
    PyObject ob_base;
    PyObject *owner; /* Keeps `codec` alive. */
    Codec *codec;    /* The eager converter, whose children decode the items. */
    PyObject *label; /* Stores with the same label have the same YQL type. */
    size_t count;
    size_t size;
    size_t stride;   /* The bytes of each entry, or 0 if they vary. */
    size_t *offsets; /* Where each entry starts; made on first use, if there is no stride. */
    PyObject **kept; /* The containers that a look-up has decoded. */
    uint8_t bytes[];
} Store;

/* A TList, or the start of a TDict or TSet: `length` entries of a store. */
typedef struct View {
    PyObject ob_base;
    Store *store;
    Py_ssize_t start;
    Py_ssize_t step;
    Py_ssize_t length;
} View;

extern PyTypeObject lazy_list_class;
extern PyTypeObject lazy_dict_class;
extern PyTypeObject lazy_set_class;

bool lazy_classes_add(PyObject *module);

/* Takes over the converter of an Array or Map, and decodes to `class` instead. */
Codec *lazy_codec_new(Codec *eager, PyTypeObject *class, PyObject *label);

PyObject *view_new(PyTypeObject *class, Store *store, Py_ssize_t start, Py_ssize_t step,
                   Py_ssize_t length);
void view_destroy(PyObject *self);

static inline size_t view_entry(const View *view, Py_ssize_t index) {
    return (size_t)(view->start + index * view->step);
}

Cursor store_entry(Store *store, size_t entry);

/* An Array's element, or a Map's value. */
PyObject *store_decode(Store *store, size_t entry);

/* The same, but keeps a container, so that m[i][j] in a loop copies m[i] once. */
PyObject *store_look_up(Store *store, size_t entry);

typedef PyObject *(*Getter)(PyObject *container, Py_ssize_t index);

/* Iterates over get(container, 0) to get(container, length - 1). */
PyObject *lazy_iterator_new(PyObject *container, Py_ssize_t length, Getter get);

/* "yql.TList([1, 2])". Takes over `content`, which may be NULL after a failure. */
PyObject *lazy_represent(PyObject *self, PyObject *content);

/* TList.to_index_dict. */
PyObject *lazy_index_dict(const View *list);
