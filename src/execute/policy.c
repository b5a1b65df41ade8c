#include "chudf/execute/policy.h"

#include "chudf/execute/call_error.h"
#include "chudf/process/guards.h"
#include "chudf/process/relay.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"

#include <inttypes.h>

void policy_open(Policy *policy, const Definition *definition) {
    *policy = (Policy){
        .definition = definition,
        .answer_type = definition->results.items[0].type,
        .skips_null = definition->skips_null,
        .captures_errors = definition->captures_errors,
        .cache = definition->cache_entries ? cache_new(definition->cache_entries) : NULL,
        .cache_may_rest = definition->mode == MODE_ROW && !definition_is_concurrent(definition) &&
                          !definition->rate_limiter,
    };
}

void policy_close(Policy *policy) {
    cache_free(policy->cache);
    buffer_free(&policy->key);
}

bool policy_answer_null(const Policy *policy, const Input *input, Buffer *out) {
    for (size_t i = 0; i < input->count; i++) {
        if (value_is_null(input->values[i].data, input->columns[i].type)) {
            value_put_default(out, policy->answer_type);
            return true;
        }
    }
    return false;
}

void policy_accept_column(const Policy *policy, ColumnBuilder *answers) {
    while (policy->captures_errors && answers->rows < answers->children[0].rows) {
        builder_put_default(&answers->children[1]);
        builder_end_tuple(answers);
    }
}

bool policy_covers_exception(const Policy *policy) {
    guards_check_fork();
    return policy->definition->answers_errors && exception_is_ordinary();
}

/* "ValueError: text". The exception stays pending. */
static void put_captured_error(const Policy *policy, size_t place, Buffer *out) {
    Buffer subject = {0};
    call_error_put_place(policy->definition, place, &subject);
    PyObject *exception = exception_take();
    OWNED text = python_call("chudf._function.errors", "summarize", "(ON)", exception,
                             text_from_bytes(buffer_slice(&subject)));
    OWNED bytes = text ? PyUnicode_AsEncodedString(text, NULL, "backslashreplace") : NULL;
    buffer_put_string(out, bytes ? (Slice){(const uint8_t *)PyBytes_AS_STRING(bytes),
                                           (size_t)PyBytes_GET_SIZE(bytes)}
                                 : slice_of(Py_TYPE(exception)->tp_name));
    exception_restore(exception);
    buffer_free(&subject);
}

static void announce(Buffer *text) {
    relay_print(buffer_text(text));
    relay_settle();
    buffer_free(text);
}

static void announce_first(const Definition *definition, size_t place, uint64_t first_row,
                           uint64_t last_row) {
    Buffer text = {0};
    __attribute__((unused)) Status answered = call_error(definition, place);
    buffer_printf(&text, "%schudf note: %s: ", exception_traceback(), definition->name);
    call_error_put_rows(first_row, last_row, &text);
    buffer_printf(&text, ": %s (answered by on_error; later errors are only counted)\n",
                  error_text());
    exception_forget_traceback();
    announce(&text);
}

void policy_answer_error(Policy *policy, size_t place, uint64_t first_row, uint64_t last_row,
                         size_t count, Buffer *out) {
    const Type *type = policy->answer_type;
    value_put_default(out, policy->captures_errors ? type_child(type, 0) : type);
    if (policy->captures_errors)
        put_captured_error(policy, place, out);
    bool is_first = policy->failed_rows == 0;
    policy->failed_rows += count;
    if (is_first && policy->definition->announces_notes)
        announce_first(policy->definition, place, first_row, last_row);
    PyErr_Clear();
    error_clear();
}

void policy_announce_total(Policy *policy) {
    if (policy->failed_rows == policy->announced_rows || !policy->definition->announces_notes)
        return;
    policy->announced_rows = policy->failed_rows;
    Buffer text = {0};
    buffer_printf(&text, "chudf note: %s: on_error has answered %" PRIu64 " row%s in this worker\n",
                  policy->definition->name, policy->failed_rows,
                  policy->failed_rows == 1 ? "" : "s");
    announce(&text);
}
