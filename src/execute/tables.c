#include "chudf/execute/tables.h"

#include "chudf/base/memory.h"
#include "chudf/process/guards.h"
#include "chudf/runtime/calls.h"
#include "chudf/values/rows.h"
#include "chudf/values/yql/stream.h"

static Status encode_row(const Table *table, PyObject *row, Output *output) {
    Codec *result = table->executor.execution->result;
    if (!table->spreads_result)
        return codec_encode(result, row, output->values);
    if (codec_is_adapted(result))
        return adapted_encode_into(result, row, output->values, output->stride);
    if (table->takes_bare_values && is_bare_value(row))
        return codec_encode(result->children[0], row, output->values);
    return tuple_encode_into(result, row, output->values, output->stride);
}

static COLD Status fail_at(Table *table, size_t place) {
    const Execution *execution = table->executor.execution;
    guards_check_fork();
    if (table->input_status != OK) {
        PyErr_Clear();
        error_restore(&table->input_error);
        return table->input_status;
    }
    return table->stream_row ? call_error(execution->definition, place)
                             : call_error_for_row(execution->definition, execution->flow, place,
                                                  execution->flow->input.values, 0);
}

static Status write_frame(Table *table, PyObject *frame) {
    Execution *execution = table->executor.execution;
    ColumnBuilder rows;
    builder_open(&rows, execution->result->type);
    bool fits = batch_encode(execution->result, frame, ANY_ROWS, &rows, NULL) == BATCH_DONE;
    ColumnView view = builder_view(&rows);
    Status status =
        fits ? flow_put_views(execution->flow, table->spreads_result ? view.children : &view)
             : fail_at(table, IN_RESULT);
    builder_close(&rows);
    return status;
}

static Status write_rows(Table *table, PyObject *rows) {
    const Codec *result = table->executor.execution->result;
    Flow *flow = table->executor.execution->flow;
    for (;;) {
        OWNED row = Py_TYPE(rows)->tp_iternext(rows);
        if (UNLIKELY(table->input_status != OK))
            return fail_at(table, IN_FUNCTION);
        if (!row) {
            if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_StopIteration))
                PyErr_Clear();
            return PyErr_Occurred() ? fail_at(table, IN_FUNCTION) : OK;
        }
        if (holds_rows(result, row)) {
            TRY(write_frame(table, row));
            continue;
        }
        atomic_store_explicit(&flow->output_is_busy, true, memory_order_release);
        Status status = encode_row(table, row, &flow->output);
        atomic_store_explicit(&flow->output_is_busy, false, memory_order_release);
        if (UNLIKELY(status != OK))
            return fail_at(table, IN_RESULT);
        output_commit(&flow->output, 1);
        TRY(flow_keep_moving(flow));
    }
}

/* Runs a generator's finally blocks now, even if something else still refers to it. */
static COLD void close_generator(PyObject *rows) {
    KEEP_ERROR;
    if (PyGen_Check(rows))
        Py_XDECREF(PyObject_CallMethod(rows, "close", NULL));
    PyErr_Clear();
}

Status table_call(Table *table, size_t count) {
    PyObject **objects = table->executor.execution->arguments.objects;
    OWNED result = call_directly(table->generator, objects, count);
    arguments_release(objects, count);
    if (UNLIKELY(!result))
        return fail_at(table, IN_FUNCTION);
    OWNED rows = iterate_rows(table->executor.execution->result, result);
    if (UNLIKELY(!rows))
        return call_error(table->executor.execution->definition, IN_FUNCTION);
    Status status = write_rows(table, rows);
    if (UNLIKELY(status != OK))
        close_generator(rows);
    return status;
}

Status table_answer_in_python(Table *table) {
    Execution *execution = table->executor.execution;
    const Input *input = &execution->flow->input;
    size_t place;
    TRY(execution_throttle(execution));
    if (UNLIKELY(!arguments_decode(&execution->arguments, input->values, input->count, &place)))
        return fail_at(table, place);
    return table_call(table, input->count);
}

static Status run_block(Executor *executor) {
    while (executor->execution->flow->input.rows_left > 0) {
        TRY(table_take_row(executor->execution));
        TRY(table_answer_in_python((Table *)executor));
    }
    return OK;
}

static Status run_without_input(Executor *executor) {
    return table_answer_in_python((Table *)executor);
}

static void close_table(Executor *executor) {
    Table *table = (Table *)executor;
    Py_CLEAR(table->generator);
    /* A thread of the function's own is waiting for a row. */
    executor->execution->is_in_use = table->is_reading;
    if (table->is_reading)
        return;
    codec_free(table->stream_row);
    buffer_free(&table->gathered);
}

/* The function as one that returns a plain iterable, even if it is async or returns a Stream. */
static PyObject *generator_of(const Definition *definition, bool takes_stream) {
    PyObject *function = definition->function;
    OWNED plain = definition->is_async
                      ? python_call("chudf._function.tasks", "as_generator", "(O)", function)
                      : Py_NewRef(definition->callable);
    OWNED signature = plain ? attribute_of(function, "signature") : NULL;
    if (!signature)
        return NULL;
    return signature == Py_None ? disown(&plain) : stream_function_new(plain, takes_stream);
}

Executor *table_executor_open(Execution *execution) {
    const Definition *definition = execution->definition;
    PyObject *function = definition->function;
    OWNED spreads = PyObject_GetAttrString(function, "spreads_result");
    OWNED stream = spreads ? PyObject_GetAttrString(function, "stream") : NULL;
    bool is_stream = stream != Py_None;
    OWNED generator = stream ? generator_of(definition, is_stream) : NULL;
    Codec *stream_row = generator && is_stream ? codec_of_binding(stream, TRAIT_NONE) : NULL;
    if (PyErr_Occurred())
        return NULL;
    const FieldList *results = &definition->results;
    Table *table = NEW(Table, 1);
    table->executor = (Executor){.close = close_table, .execution = execution};
    if (is_stream && execution->flow->protocol.pool)
        table->executor.run_block = table_run_stream_of_chunk;
    else if (is_stream || definition->arguments.count == 0)
        table->executor.run_once = is_stream ? table_run_stream : run_without_input;
    else
        table->executor.run_block = run_block;
    table->generator = disown(&generator);
    table->spreads_result = spreads == Py_True;
    table->takes_bare_values =
        results->count == 1 && column_type_is_flat(type_without_null(results->items[0].type));
    table->stream_row = stream_row;
    return &table->executor;
}
