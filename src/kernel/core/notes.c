#include "chudf/kernel/notes.h"

#include "chudf/kernel/dicts.h"

typedef struct NoteKey {
    const void *address;
    uint64_t topic; /* The detail and the kind. */
} NoteKey;

static uint32_t hash_of(NoteKey key) {
    return (uint32_t)rt_hash_mix((uintptr_t)key.address, key.topic);
}

static ALWAYS_INLINE int64_t find(const Dict *notes, NoteKey key) {
    int64_t entry = rt_dict_first(notes, hash_of(key));
    while (entry != NO_ENTRY && (KEY(NoteKey, notes, entry).address != key.address ||
                                 KEY(NoteKey, notes, entry).topic != key.topic))
        entry = rt_dict_next(notes, entry);
    return entry;
}

Note *note_of(NoteKind kind, const void *address, uint64_t detail) {
    enum { KIND_BITS = 3 };
    NoteKey key = {address, detail << KIND_BITS | kind};
    Dict *notes = rt.notes = rt.notes ? rt.notes : rt_dict_new();
    int64_t entry = find(notes, key);
    if (entry == NO_ENTRY) {
        entry = rt_dict_add(notes, hash_of(key), sizeof(NoteKey), sizeof(Note));
        KEY(NoteKey, notes, entry) = key;
        VALUE(Note, notes, entry) = (Note){.number = 0};
    }
    return &VALUE(Note, notes, entry);
}

void *note_take(NoteKind kind, const void *address) {
    int64_t entry = rt.notes ? find(rt.notes, (NoteKey){address, kind}) : NO_ENTRY;
    if (entry == NO_ENTRY)
        return NULL;
    void *pointer = VALUE(Note, rt.notes, entry).pointer;
    rt_dict_remove(rt.notes, entry);
    return pointer;
}
