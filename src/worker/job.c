#include "chudf/worker/job.h"

#include "chudf/base/memory.h"
#include "chudf/worker/arguments.h"

enum { PLAN_ANSWER, PLAN_CALL };

void job_open(Job *job, const Worker *worker) {
    *job = (Job){.copies = NEW(Buffer, worker->input.count),
                 .columns = NEW(Slice, worker->input.count)};
}

void job_trim(Job *job, const Worker *worker) {
    for (size_t i = 0; i < worker->input.count; i++)
        buffer_trim(&job->copies[i]);
    buffer_trim(&job->plan);
}

static bool has_plan(const Worker *worker) { return worker->skips_null || worker->cache; }

static void plan_row(Job *job, uint8_t kind, Slice bytes) {
    buffer_put_byte(&job->plan, kind);
    buffer_put_string(&job->plan, bytes);
}

/* Whether the current row is answered without a call. */
static bool plan_answer(Job *job, Worker *worker, Slice *key_bytes) {
    if (worker->skips_null && arguments_have_null(worker)) {
        worker->key.size = 0;
        value_put_default(&worker->key, worker->result->type);
        plan_row(job, PLAN_ANSWER, buffer_slice(&worker->key));
        return true;
    }
    if (!worker->cache)
        return false;
    Slice known;
    CacheKey key = arguments_key(worker);
    *key_bytes = key.bytes;
    if (!cache_get(worker->cache, &key, &known))
        return false;
    plan_row(job, PLAN_ANSWER, known);
    return true;
}

static Status add_row(Job *job, Worker *worker) {
    Input *input = &worker->input;
    Slice key = {0};
    Status status = input_take_row(input);
    if (status == INPUT_PAUSED)
        input_put_back_row(input);
    TRY(status);
    if (!has_plan(worker) || !plan_answer(job, worker, &key)) {
        if (worker->has_casts)
            TRY(arguments_cast(worker));
        if (has_plan(worker))
            plan_row(job, PLAN_CALL, key);
        for (size_t i = 0; i < input->count; i++) {
            buffer_put_slice(&job->copies[i], input->values[i]);
            job->columns[i] = buffer_slice(&job->copies[i]);
            job->size += input->values[i].size;
        }
        job->called_rows++;
    }
    job->rows++;
    return OK;
}

static bool takes_whole_columns(const Worker *worker) {
    return worker->mode == MODE_BATCH && worker->input.format == FORMAT_NATIVE && !has_plan(worker);
}

/* Then the job's column is the elements, and its copy is the offsets. */
static bool stays_split(const Worker *worker, size_t index) {
    const Argument *argument = &worker->arguments[index];
    return takes_whole_columns(worker) && argument->batch.is_dense && !argument->cast &&
           argument->wire->kind == TYPE_ARRAY && type_child(argument->wire, 0)->width;
}

/* Flat columns stay where they are. */
static Status add_columns(Job *job, Worker *worker, size_t most) {
    Input *input = &worker->input;
    size_t rows = input->rows_left < most ? input->rows_left : most;
    for (size_t i = 0; i < input->count; i++) {
        job->columns[i] =
            stays_split(worker, i)
                ? column_take_elements(input->columns[i].native, rows, &job->copies[i])
                : input_take_column(input, i, rows, &job->copies[i]);
        TRY(arguments_cast_column(worker, i, &job->columns[i], rows, job->first_row));
    }
    input_advance(input, rows);
    job->rows = job->called_rows = rows;
    return OK;
}

bool job_is_full(const Job *job, const Worker *worker, size_t most) {
    enum { UNCOUNTED_BYTES = 64 << 20 };
    return job->rows == most || (job->size >= UNCOUNTED_BYTES && !worker->input.is_counted);
}

Status job_fill(Job *job, Worker *worker, size_t most) {
    if (job->rows == 0) {
        job->first_row = worker->input.row + 1;
        job->wire_types = worker->wire_types;
    }
    if (takes_whole_columns(worker))
        return add_columns(job, worker, most);
    while (!job_is_full(job, worker, most) && worker->input.rows_left > 0) {
        TRY(add_row(job, worker));
        worker->holds_rows |= !worker->input.is_counted;
    }
    return OK;
}

static PyObject *column_object(Job *job, Worker *worker, size_t index) {
    const Reader *reader = &worker->input.reader;
    Slice block = {reader->mark, reader_since_mark(reader)};
    Slice values = job->columns[index];
    Argument *argument = &worker->arguments[index];
    bool in_block = worker->input.format == FORMAT_NATIVE &&
                    (uintptr_t)values.data - (uintptr_t)block.data < block.size;
    if (in_block && argument->batch.is_dense && !worker->shared_block) {
        worker->shared_block = shared_block_new(block);
        if (!worker->shared_block)
            return NULL;
    }
    PyObject *owner = in_block ? worker->shared_block : NULL;
    if (stays_split(worker, index))
        return batch_decode_split(&argument->batch, buffer_slice(&job->copies[index]), values,
                                  owner);
    return batch_decode(&argument->batch, argument->codec, values, job->called_rows, owner);
}

PyObject *job_arguments(Job *job, Worker *worker, size_t *place) {
    OWNED arguments = PyTuple_New((Py_ssize_t)worker->input.count);
    *place = IN_FUNCTION;
    for (size_t i = 0; arguments && i < worker->input.count; i++) {
        Cursor at = job->columns[i].data;
        PyObject *argument = worker->mode == MODE_BATCH
                                 ? column_object(job, worker, i)
                                 : codec_decode(worker->arguments[i].codec, &at);
        if (!argument) {
            *place = i;
            return NULL;
        }
        PyTuple_SET_ITEM(arguments, (Py_ssize_t)i, argument);
    }
    return disown(&arguments);
}

/* Puts the called rows' results among the other answers. */
static void merge(const Job *job, Worker *worker, Cursor results, bool remember) {
    Cursor plan = job->plan.data;
    for (size_t row = 0; row < job->rows; row++) {
        bool was_called = cursor_byte(&plan) == PLAN_CALL;
        Slice planned = cursor_string(&plan);
        Slice answer = was_called ? value_take(&results, worker->result->type) : planned;
        buffer_put_slice(worker->output.values, answer);
        if (was_called && remember) {
            Slice known;
            CacheKey key = cache_key(planned, job->wire_types);
            if (!cache_get(worker->cache, &key, &known))
                cache_put(worker->cache, &key, answer);
        }
    }
}

static bool encode(const Job *job, Worker *worker, PyObject *result, Buffer *out) {
    if (worker->mode == MODE_BATCH)
        return batch_encode(worker->result, result, job->called_rows, out) == OK;
    return codec_encode(worker->result, result, out) == OK;
}

static COLD Status blame(const Job *job, Worker *worker, size_t place) {
    Status status = arguments_blame(worker, place);
    worker->failed_row = job->first_row;
    worker->failed_last_row = job->first_row + job->rows - 1;
    if (status == FAIL_FUNCTION && worker->mode == MODE_ROW)
        worker_note_call(worker, job->columns, job->first_row);
    return status;
}

Status job_finish(Job *job, Worker *worker, PyObject *result, size_t place) {
    guards_check_fork();
    Buffer apart = {0};
    Buffer *out = has_plan(worker) ? &apart : worker->output.values;
    size_t start = out->size;
    bool succeeded = job->called_rows == 0 || (result && encode(job, worker, result, out));
    if (!succeeded && !(worker->answers_errors && exception_discard())) {
        buffer_free(&apart);
        return blame(job, worker, result ? IN_RESULT : place);
    }
    if (!succeeded) {
        out->size = start;
        for (size_t row = 0; row < job->called_rows; row++)
            value_put_default(out, worker->result->type);
    }
    if (has_plan(worker))
        merge(job, worker, buffer_slice(&apart).data, succeeded && worker->cache);
    buffer_free(&apart);
    output_commit(&worker->output, job->rows);
    worker->first_unanswered = job->first_row + job->rows;
    job->rows = job->called_rows = job->size = job->plan.size = 0;
    for (size_t i = 0; i < worker->input.count; i++)
        job->copies[i].size = 0;
    return OK;
}
