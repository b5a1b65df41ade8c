/* Row mode: decode, call, encode and free, one row at a time. */
#include "chudf/worker/arguments.h"

static COLD Status handle_failure(Worker *worker, size_t place) {
    guards_check_fork();
    if (worker->answers_errors && exception_discard()) {
        output_roll_back(&worker->output);
        value_put_default(worker->output.values, worker->result->type);
        return OK;
    }
    Status status = arguments_blame(worker, place);
    if (status == FAIL_FUNCTION)
        worker_note_call(worker, worker->input.values, worker->input.row);
    return status;
}

/* False with an exception set, and `*place` where it arose. */
static ALWAYS_INLINE bool call(Worker *worker, size_t count, size_t *place) {
    if (UNLIKELY(!arguments_decode(worker, worker->input.values, count, place)))
        return false;
    PyObject *result = call_directly(worker->callable, worker->call, count);
    arguments_release(worker->call, count);
    *place = IN_FUNCTION;
    if (UNLIKELY(!result))
        return false;
    Status status = codec_encode(worker->result, result, worker->output.values);
    Py_DECREF(result);
    *place = IN_RESULT;
    return status == OK;
}

static ALWAYS_INLINE Status answer_plainly(Worker *worker, size_t count) {
    size_t place;
    return LIKELY(call(worker, count, &place)) ? OK : handle_failure(worker, place);
}

static ALWAYS_INLINE Status answer_with_options(Worker *worker, size_t count) {
    Buffer *out = worker->output.values;
    if (worker->skips_null && arguments_have_null(worker)) {
        value_put_default(out, worker->result->type);
        return OK;
    }
    CacheKey key;
    Cache *cache = worker->cache && !cache_is_resting(worker->cache) ? worker->cache : NULL;
    if (cache) {
        Slice known;
        key = arguments_key(worker);
        if (cache_get(cache, &key, &known)) {
            buffer_put_slice(out, known);
            return OK;
        }
    }
    if (worker->has_casts)
        TRY(arguments_cast(worker));
    size_t start = out->size;
    size_t place;
    if (UNLIKELY(!call(worker, count, &place)))
        return handle_failure(worker, place);
    if (cache)
        cache_put(cache, &key, (Slice){buffer_slice(out).data + start, out->size - start});
    return OK;
}

/* Inlined once for each common case, so that the compiler unrolls the loops over arguments. */
static ALWAYS_INLINE Status answer_block(Worker *worker, size_t count, bool has_options) {
    while (worker->input.rows_left > 0) {
        TRY(input_take_row_of(&worker->input, count));
        TRY(has_options ? answer_with_options(worker, count) : answer_plainly(worker, count));
        output_commit(&worker->output, 1);
        TRY(worker_keep_moving(worker));
    }
    return OK;
}

static Status answer_any_block(Worker *worker) {
    size_t count = worker->input.count;
    if (worker->skips_null || worker->cache || worker->has_casts)
        return count == 1 ? answer_block(worker, 1, true) : answer_block(worker, count, true);
    if (count == 1)
        return answer_block(worker, 1, false);
    return count == 2 ? answer_block(worker, 2, false) : answer_block(worker, count, false);
}

Status run_rows(Worker *worker) {
    for (;;) {
        bool more;
        TRY(worker_next_block(worker, &more));
        if (!more)
            return OK;
        TRY(answer_any_block(worker));
    }
}
