#include "effects.h"

typedef struct {
    const char *option, *word;
    char *why_not; /* the first cause, or NULL once it has taken effect */
} outcome;

static void free_outcome(void *o) {
    g_free(((outcome *)o)->why_not);
    g_free(o);
}

static gboolean is_about(const void *o, const void *word) {
    return ((const outcome *)o)->word == word;
}

void effects_tell(effects *e, axis a, const axis_value *value, const char *why) {
    if (!e->words[a]) {
        e->words[a] = g_ptr_array_new_with_free_func(free_outcome);
    }
    guint index;
    if (!g_ptr_array_find_with_equal_func(e->words[a], value->word, is_about, &index)) {
        outcome first = {value->rate > 0 ? "rates" : fields[a].option, value->word, g_strdup(why)};
        g_ptr_array_add(e->words[a], g_memdup2(&first, sizeof first));
    } else if (!why) {
        outcome *o = g_ptr_array_index(e->words[a], index);
        g_clear_pointer(&o->why_not, g_free);
    }
}

bool effects_check(const effects *e) {
    for (axis a = 0; a < AXES; a++) {
        for (guint i = 0; e->words[a] && i < e->words[a]->len; i++) {
            const outcome *o = g_ptr_array_index(e->words[a], i);
            if (o->why_not) {
                return fail("--%s %s would have no effect: %s", o->option, o->word, o->why_not);
            }
        }
    }
    return true;
}

void effects_free(effects *e) {
    for (axis a = 0; a < AXES; a++) {
        g_clear_pointer(&e->words[a], g_ptr_array_unref);
    }
}
