/* The order in which CPython walks a set that gained a kernel's items one at a time. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/outside.h"

/* A set that grows between short walks would take time for all its items in each. */
enum { MOST_SEARCHES = 16 };

void rt_find_set_order(Dict *set, const List *objects) {
    int32_t searches = set->order ? set->order->searches + 1 : 1;
    rt_require(searches <= MOST_SEARCHES);
    PyObject *own = host_hold(PySet_New(NULL));
    Dict *places = rt_dict_new();
    for (int64_t i = 0; i < objects->size; i++) {
        Object object = ((Object *)objects->items)[i];
        require_success(PySet_Add(own, object) == 0);
        int64_t place = rt_dict_add(places, rt_hash_address(object), sizeof object, 0);
        KEY(Object, places, place) = object;
    }
    rt_require(PySet_GET_SIZE(own) == set->used);

    SetOrder *order = rt_allocate(sizeof *order + (size_t)set->used * sizeof *order->entries);
    order->size = 0;
    order->searches = searches;
    PyObject *object;
    for (Py_ssize_t at = 0; set_next(own, &at, &object);) {
        int64_t place = rt_dict_first(places, rt_hash_address(object));
        while (KEY(Object, places, place) != object)
            place = rt_dict_next(places, place);
        order->entries[order->size++] = (int32_t)place;
    }
    set->order = order;
    rt_release_objects();
}
