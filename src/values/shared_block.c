#include "chudf/values/batch.h"

typedef struct SharedBlock {
    PyObject ob_base;
    Slice bytes;
    void *memory;
} SharedBlock;

/* Writable, because functions expect `a += b` to work, and nothing reads the block again. */
static int get_buffer(PyObject *self, Py_buffer *view, int flags) {
    Slice bytes = ((SharedBlock *)self)->bytes;
    return PyBuffer_FillInfo(view, self, (void *)bytes.data, (Py_ssize_t)bytes.size, 0, flags);
}

static void destroy(PyObject *self) {
    free(((SharedBlock *)self)->memory);
    PyObject_Free(self);
}

static PyTypeObject block_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "chudf.Block",
    .tp_basicsize = sizeof(SharedBlock),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = destroy,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = get_buffer},
};

PyObject *shared_block_new(Slice bytes) {
    SharedBlock *block =
        PyType_Ready(&block_class) == 0 ? PyObject_New(SharedBlock, &block_class) : NULL;
    if (block) {
        block->bytes = bytes;
        block->memory = NULL;
    }
    return (PyObject *)block;
}

void shared_block_adopt(PyObject *block, void *memory) { ((SharedBlock *)block)->memory = memory; }

PyObject *shared_block_view(PyObject *block, Slice part) {
    Py_ssize_t start = part.data - ((SharedBlock *)block)->bytes.data;
    OWNED whole = PyMemoryView_FromObject(block);
    return whole ? PySequence_GetSlice(whole, start, start + (Py_ssize_t)part.size) : NULL;
}
