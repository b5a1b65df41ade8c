/* Every stable sort gives the same order, so this need not be CPython's algorithm. */
#include "chudf/kernel/floats.h"
#include "chudf/kernel/lists.h"

#include "chudf/base/slice.h"

/* What is moved about: a number itself, or a pointer to a larger key. */
typedef union Handle {
    int64_t integer;
    double real;
    const uint8_t *key;
} __attribute__((may_alias)) Handle;

typedef enum Order { BY_INTEGER, BY_REAL, BY_KEY } Order;

enum { SHORT_RUN = 8 };

static ALWAYS_INLINE bool precedes(Handle a, Handle b, Order order, Before before) {
    if (order == BY_KEY)
        return before(a.key, b.key);
    return order == BY_INTEGER ? a.integer < b.integer : a.real < b.real;
}

static ALWAYS_INLINE void insert_each(Handle *run, size_t size, Order order, Before before) {
    for (size_t i = 1; i < size; i++) {
        Handle moving = run[i];
        size_t place = i;
        for (; place > 0 && precedes(moving, run[place - 1], order, before); place--)
            run[place] = run[place - 1];
        run[place] = moving;
    }
}

static ALWAYS_INLINE void merge(Handle *run, size_t middle, size_t size, Handle *spare, Order order,
                                Before before) {
    if (!precedes(run[middle], run[middle - 1], order, before))
        return;
    memcpy(spare, run, middle * sizeof(Handle));
    size_t left = 0, right = middle, place = 0;
    while (left < middle && right < size) {
        bool takes_right = precedes(run[right], spare[left], order, before);
        run[place++] = *(takes_right ? run + right : spare + left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(run + place, spare + left, (middle - left) * sizeof(Handle));
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static ALWAYS_INLINE void sort(Handle *handles, size_t count, Order order, Before before) {
    Handle *spare = rt_allocate(count * sizeof(Handle));
    for (size_t start = 0; start < count; start += SHORT_RUN)
        insert_each(handles + start, smaller(SHORT_RUN, count - start), order, before);
    for (size_t run = SHORT_RUN; run < count; run *= 2)
        for (size_t start = 0; start + run < count; start += 2 * run)
            merge(handles + start, run, smaller(2 * run, count - start), spare, order, before);
}

void rt_sort_integers(List *list) { sort(list->items, (size_t)list->size, BY_INTEGER, NULL); }

/* With a NaN there is no order, and the result depends on the algorithm. */
void rt_sort_floats(List *list) {
    for (int32_t i = 0; i < list->size; i++)
        rt_number(ITEM(double, list, i));
    sort(list->items, (size_t)list->size, BY_REAL, NULL);
}

void rt_sort(List *list, size_t width, const List *keys, size_t key_width, Before before) {
    size_t count = (size_t)list->size;
    const uint8_t *first_key = keys->items;
    Handle *handles = rt_allocate(count * sizeof(Handle));
    for (size_t i = 0; i < count; i++)
        handles[i].key = first_key + i * key_width;
    sort(handles, count, BY_KEY, before);
    uint8_t *sorted = rt_allocate(count * width);
    for (size_t i = 0; i < count; i++) {
        size_t offset = (size_t)(handles[i].key - first_key);
        offset = key_width == width ? offset : offset / key_width * width;
        slice_copy_to(sorted + i * width, (Slice){(uint8_t *)list->items + offset, width});
    }
    *list = (List){sorted, list->size, list->size};
}
