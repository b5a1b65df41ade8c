/* A kernel that runs whichever pattern its row names, so that no pattern needs a C compiler.
 * pattern_comparison.py writes the rows and reads the answers. */
#include "chudf/kernel/kernel.h"
#include "chudf/kernel/patterns.h"

EXPORTED const uint64_t kernel_identity = 1;
EXPORTED KernelBind kernel_bind;
EXPORTED KernelRow kernel_row;

void kernel_bind(__attribute__((unused)) const Object *links) {}

static Pattern *take_pattern(Cursor *at) {
    Object object;
    memcpy((void *)&object, cursor_take(at, sizeof object), sizeof object);
    Pattern *pattern = rt_re_of_object(object, cursor_byte(at));
    rt_require(pattern);
    rt_re_translate(pattern);
    return pattern;
}

static void put_match(Buffer *out, const Pattern *pattern, const Match *match) {
    for (uint32_t i = 0; match && i <= pattern->groups; i++) {
        rt_put_integer(out, (uint64_t)match->spans[i][0], 1);
        rt_put_integer(out, (uint64_t)match->spans[i][1], 1);
    }
    if (match)
        rt_put_integer(out, (uint64_t)rt_re_last_group(match), 1);
}

/* The answer ends with whether PCRE2 had any part in it. */
void kernel_row(const Slice *values, Buffer *outs, __attribute__((unused)) size_t stride) {
    enum { END = 0x7F };
    Cursor at = values->data;
    Pattern *pattern = take_pattern(&at);
    for (int count = cursor_byte(&at); count > 0; count--) {
        Str text = rt_take_bytes(&at);
        text = pattern->is_bytes ? text : rt_decode(text);
        int64_t start = cursor_byte(&at), stop = cursor_byte(&at);
        Scanner *scanner = rt_re_scan(pattern, text, start, stop);
        for (const Match *match; (match = rt_re_next(scanner));)
            put_match(outs, pattern, match);
        for (Anchoring anchoring = ANYWHERE; anchoring < ANCHORINGS; anchoring++) {
            rt_put_integer(outs, END, 1);
            put_match(outs, pattern, rt_re_search(pattern, anchoring, text, start, stop));
        }
        rt_put_integer(outs, END, 1);
    }
    rt_put_integer(outs, pattern->codes[ANYWHERE].code != NULL, 1);
}
