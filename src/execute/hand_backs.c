#include "chudf/execute/hand_backs.h"

#include "chudf/base/memory.h"
#include "chudf/process/relay.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/exceptions.h"

#define MODULE "chudf._function.hand_backs"

void hand_backs_add(HandBacks *hand_backs, int32_t site, int32_t caller, int64_t rows) {
    size_t i = 0;
    while (i < hand_backs->size &&
           (hand_backs->counts[i].site != site || hand_backs->counts[i].caller != caller))
        i++;
    if (i == hand_backs->size) {
        hand_backs->size++;
        hand_backs->counts = reallocate(hand_backs->counts, (i + 1) * sizeof(HandBackCount));
        hand_backs->counts[i] = (HandBackCount){site, caller, 0};
    }
    hand_backs->counts[i].rows += rows;
}

static PyObject *as_list(const HandBacks *hand_backs) {
    OWNED list = PyList_New(0);
    for (size_t i = 0; list && i < hand_backs->size; i++) {
        HandBackCount count = hand_backs->counts[i];
        OWNED item = Py_BuildValue("iiL", count.site, count.caller, (long long)count.rows);
        if (!item || PyList_Append(list, item) != 0)
            return NULL;
    }
    Py_XINCREF(list);
    return list;
}

void hand_backs_announce(HandBacks *hand_backs, const Definition *definition) {
    if (hand_backs->is_announced || !definition->announces_notes)
        return;
    hand_backs->is_announced = true;
    OWNED note = python_call(MODULE, "note", "(ON)", definition->function, as_list(hand_backs));
    if (note) {
        relay_print(PyBytes_AS_STRING(note));
        relay_settle();
    }
    PyErr_Clear();
}

bool hand_backs_are_profiled(void) { return getenv("CHUDF_PROFILE") != NULL; }

Status hand_backs_save(const HandBacks *hand_backs, const Definition *definition,
                       int64_t answered) {
    OWNED saved = python_call(MODULE, "save", "(ONL)", definition->function, as_list(hand_backs),
                              (long long)answered);
    return saved ? OK : exception_to_status(NULL);
}
