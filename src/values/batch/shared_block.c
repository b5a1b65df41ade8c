#include "chudf/values/batch/loans.h"

#include "chudf/base/memory.h"

#include <stdatomic.h>

struct Loan {
    atomic_size_t holders;
    void *memory; /* NULL while the reader owns it. */
};

typedef struct SharedBlock {
    PyObject ob_base;
    Slice bytes;
    Loan *loan;
} SharedBlock;

Loan *loan_take(PyObject *block) {
    Loan *loan = ((SharedBlock *)block)->loan;
    loan->holders++;
    return loan;
}

void loan_return(Loan *loan) {
    if (--loan->holders > 0)
        return;
    free(loan->memory);
    free(loan);
}

/* Writable, because functions expect `a += b` to work. */
static int get_buffer(PyObject *self, Py_buffer *view, int flags) {
    Slice bytes = ((SharedBlock *)self)->bytes;
    return PyBuffer_FillInfo(view, self, (void *)bytes.data, (Py_ssize_t)bytes.size, 0, flags);
}

static void destroy(PyObject *self) {
    loan_return(((SharedBlock *)self)->loan);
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
        block->loan = NEW(Loan, 1);
        block->loan->holders = 1;
    }
    return (PyObject *)block;
}

/* NULL unless Python still uses the block. */
static Loan *open_loan(PyObject *block) {
    Loan *loan = block ? ((SharedBlock *)block)->loan : NULL;
    return loan && (Py_REFCNT(block) > 1 || loan->holders > 1) ? loan : NULL;
}

void shared_block_close(PyObject **block, Reader *reader) {
    Loan *loan = open_loan(*block);
    if (loan)
        loan->memory = reader_detach(reader);
    Py_CLEAR(*block);
}

void shared_block_close_builder(PyObject **block, ColumnBuilder *builder) {
    Loan *loan = open_loan(*block);
    if (loan) {
        Buffer *data = builder_fixed_data(builder);
        loan->memory = data->data;
        *data = (Buffer){0};
    }
    Py_CLEAR(*block);
}

PyObject *shared_block_of_builder(const BatchReader *reader, ColumnBuilder *builder) {
    enum { FEWEST_BYTES = 4096 }; /* Less is copied faster than it is lent. */
    const Buffer *data = reader->handover == HANDOVER_LIST ? NULL : builder_fixed_data(builder);
    return data && data->size >= FEWEST_BYTES ? shared_block_new(buffer_slice(data)) : NULL;
}

bool shared_block_can_lend(PyObject *block, Slice part, size_t width) {
    uintptr_t address = (uintptr_t)part.data;
    size_t alignment = width & (0 - width);
    Slice bytes = block ? ((SharedBlock *)block)->bytes : (Slice){0};
    return address - (uintptr_t)bytes.data < bytes.size && address % alignment == 0;
}

PyObject *shared_block_view(PyObject *block, Slice part) {
    Py_ssize_t start = part.data - ((SharedBlock *)block)->bytes.data;
    OWNED whole = PyMemoryView_FromObject(block);
    return whole ? PySequence_GetSlice(whole, start, start + (Py_ssize_t)part.size) : NULL;
}
