/* What the runtime remembers about long texts and lists until the row ends, by their address.
 * No address is used twice in a row, and no text changes, so a note stays true. */
#pragma once

#include "chudf/kernel/runtime.h"

typedef enum NoteKind {
    NOTE_INDEX,       /* Where the characters of a text begin. */
    NOTE_HASH,        /* The hash of a text, whose size is the detail. */
    NOTE_ROOM_BEFORE, /* The start of the free bytes before a text. */
    NOTE_ROOM_AFTER,  /* The end of the free bytes after a text. */
    NOTE_STORAGE,     /* The memory around the items of a list. */
    NOTE_SUBJECT,     /* A text made ready for a pattern, whose address is the detail. */
    NOTE_OBJECT,      /* The str or bytes of a text. */
} NoteKind;

typedef union Note {
    void *pointer;
    uint64_t number;
} Note;

/* A new note is zero. The address lasts until the next call of either function, which allocate. */
Note *note_of(NoteKind kind, const void *address, uint64_t detail);

/* Removes the note that has no detail, and returns its pointer, or NULL if there was none. */
void *note_take(NoteKind kind, const void *address);
