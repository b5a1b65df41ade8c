/* What a kernel keeps of the outside from one row to the next. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/outside.h"

/* Past these, what rows have added is dropped, so that memory and the time for a check are flat. */
enum { MOST_ADDED_BYTES = 4 << 20, MOST_ADDED_GUARDS = 50000 };

static void swap_arenas(Kept *kept) {
    Allocator ours = {host.arena, rt.top, rt.end, rt.notes, rt.is_large_row, host.held};
    Allocator other = kept->other;
    host.arena = other.arena;
    rt.top = other.top;
    rt.end = other.end;
    rt.notes = other.notes;
    rt.is_large_row = other.is_large_row;
    host.held = other.held;
    kept->other = ours;
}

bool kept_open(Kept *kept) {
    kept_close(kept);
    kept->guards = PyList_New(0);
    kept->other = (Allocator){&kept->arena, .held = PyList_New(0)};
    return kept->guards && kept->other.held;
}

void kept_close(Kept *kept) {
    Py_CLEAR(kept->guards);
    Py_CLEAR(kept->other.held);
    arena_free(&kept->arena);
    *kept = (Kept){0};
}

void kept_settle(Kept *kept) {
    kept->most_bytes = kept->arena.size + MOST_ADDED_BYTES;
    kept->most_guards = PyList_GET_SIZE(kept->guards) + MOST_ADDED_GUARDS;
}

void rt_begin_keeping(void) {
    Kept *kept = host.kept;
    if (host.keeping > 0) {
        host.keeping++;
        return;
    }
    kept->is_spoiled = kept->most_bytes && (kept->arena.size > kept->most_bytes ||
                                            PyList_GET_SIZE(kept->guards) > kept->most_guards);
    rt_require(!kept->is_spoiled);
    host.keeping = 1;
    swap_arenas(kept);
}

void rt_end_keeping(void) {
    if (--host.keeping == 0)
        swap_arenas(host.kept);
}

/* A stand-in may be half made, so nothing that was kept is used again. */
void keeping_abandon(void) {
    host.keeping = 0;
    swap_arenas(host.kept);
    host.kept->is_spoiled = true;
}

void keep_guard(Guarding how, PyObject *holder, PyObject *name, PyObject *value) {
    PyObject *guard = value ? Py_BuildValue("(iOOO)", how, holder, name, value)
                            : Py_BuildValue("(iOO)", how, holder, name);
    rt_require(PyList_Append(host.kept->guards, host_hold(guard)) == 0);
    host.kept->size += how == GUARD_CONTENT ? 1 + (size_t)PyTuple_GET_SIZE(value) : 1;
}

Instance *rt_stand_in_for(Object object) {
    const Dict *table = host.kept->stand_ins;
    int64_t entry = table ? rt_dict_first(table, (uint32_t)rt_hash_address(object)) : NO_ENTRY;
    while (entry != NO_ENTRY && KEY(Instance *, table, entry)->origin != object)
        entry = rt_dict_next(table, entry);
    return entry == NO_ENTRY ? NULL : KEY(Instance *, table, entry);
}

void rt_add_stand_in(Object object, Instance *instance) {
    Kept *kept = host.kept;
    kept->stand_ins = kept->stand_ins ? kept->stand_ins : rt_dict_new();
    int64_t entry =
        rt_dict_add(kept->stand_ins, (uint32_t)rt_hash_address(object), sizeof(Instance *), 0);
    KEY(Instance *, kept->stand_ins, entry) = instance;
    keep_guard(GUARD_CLASS, object, Py_None, (PyObject *)Py_TYPE((PyObject *)object));
}

Object rt_own_attribute(Object object, Object name) {
    PyObject *value = own_attribute(object, name);
    keep_guard(GUARD_OWN, object, name, value ? host_hold(value) : NULL);
    return value;
}

Object rt_hold_object(Object object) {
    arena_keep(object, sizeof(Object));
    return object;
}

List *rt_unbox_items(Object container) {
    PyObject *object = container;
    PyObject *items = PyTuple_Check(object) ? object : host_hold(container_items(object));
    arena_keep(items, (size_t)PyTuple_GET_SIZE(items) * sizeof(Object));
    if (host.keeping && items != object && !PyFrozenSet_CheckExact(object))
        keep_guard(GUARD_CONTENT, object, Py_None, items);
    List *list = rt_list_new(0, sizeof(Object));
    *list = (List){PySequence_Fast_ITEMS(items), (int32_t)PyTuple_GET_SIZE(items), SHARED};
    return list;
}
