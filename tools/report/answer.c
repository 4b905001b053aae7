#include "answer.h"

#include <math.h>

/* A smaller saving of memory is no reason to choose otherwise. */
#define WORTH_SAVING 0.03

static double memory_ratio(const verdict *v, const placing *p) {
    return p->offer.bits_per_key / v->placings[0].offer.bits_per_key;
}

static bool saves_memory(const verdict *v, const placing *p) {
    return memory_ratio(v, p) <= 1 - WORTH_SAVING;
}

static phrase as_memory_change(double ratio) {
    phrase p = {"the same memory"};
    double percent = round(100 * fabs(ratio - 1));
    if (percent > 0) {
        g_snprintf(p.text, sizeof p.text, "%.0f%% %s memory", percent, ratio < 1 ? "less" : "more");
    }
    return p;
}

static void tell_winner(GPtrArray *sentences, const verdict *v) {
    const offer *o = &v->placings[0].offer;
    const point *p = &o->timed->at;
    g_autoptr(GString) name = g_string_new(short_name(p));
    if (o->k && !p->k_asked && !p->sizes_itself) {
        g_string_append_printf(name, " with k = %u", (unsigned)o->k);
    }
    say(sentences,
        "%s %s: at a rate of %s it needs %s bits a key, or %s a million keys, and takes %s ns a "
        "key.",
        can_be_recommended(o->timed)
            ? "Use"
            : "None of the library's layouts competes here. Of the rest, take",
        name->str, as_percent(o->fpr).text, as_number(o->bits_per_key).text,
        as_bytes(o->bits_per_key * 1e6 / 8).text, as_number(o->ns_per_key.value).text);
    if (p->updates == UPDATES_STATIC) {
        say(sentences, "It needs all of its keys at once, and takes no more.");
    }
    if (*p->supplied) {
        say(sentences, "The harness supplied part of what was timed: %s.", p->supplied);
    }
}

static void tell_margin(GPtrArray *sentences, const verdict *v) {
    if (v->standing.tied > 1) {
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        for (size_t i = 0; i < v->standing.tied; i++) {
            if (i != v->standing.fastest) {
                g_ptr_array_add(others, (void *)name_of(&v->placings[i]));
            }
        }
        g_autofree char *names = join_words(others);
        say(sentences,
            "The speed is too close to call: the measurements cannot separate %s from the "
            "fastest, %s, by more than %s. The tie goes to %s, the smallest of them.",
            names, name_of(&v->placings[v->standing.fastest]), as_percent(TIE_MARGIN).text,
            name_of(v->placings));
    } else if (v->candidates > 1) {
        say(sentences, "Its lead is clear: the next, %s, takes %s as long and needs %s.",
            name_of(&v->placings[1]), as_ratio(v->placings[1].time_ratio).text,
            as_memory_change(memory_ratio(v, &v->placings[1])).text);
    } else {
        say(sentences, "It is the only candidate at this rate.");
    }
}

static const char *doubt_about(const offer *o) {
    return o->also_timed && *o->also_timed->unstable ? o->also_timed->unstable : o->timed->unstable;
}

/* Those that decide the verdict: the tied, or the winner and the next. */
static void tell_doubts(GPtrArray *sentences, const verdict *v) {
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    const char *cause = "";
    for (size_t i = 0; i < smaller(v->candidates, larger(2, v->standing.tied)); i++) {
        if (*doubt_about(&v->placings[i].offer)) {
            g_ptr_array_add(doubtful, (void *)name_of(&v->placings[i]));
            cause = *cause ? cause : doubt_about(&v->placings[i].offer);
        }
    }
    if (doubtful->len) {
        g_autofree char *names = join_words(doubtful);
        say(sentences,
            "Measure again before relying on this: the timing of %s is unstable, most "
            "likely because %s.",
            names, cause);
    }
}

static void tell_smallest(GPtrArray *sentences, const verdict *v) {
    const placing *smallest = v->placings;
    for (const placing *p = v->placings; p < v->placings + v->candidates; p++) {
        smallest = p->offer.bits_per_key < smallest->offer.bits_per_key ? p : smallest;
    }
    bool told_as_next = v->standing.tied == 1 && smallest == &v->placings[1];
    if (saves_memory(v, smallest) && !told_as_next) {
        say(sentences, "If memory matters more, %s takes %s as long and needs %s.",
            name_of(smallest), as_ratio(smallest->time_ratio).text,
            as_memory_change(memory_ratio(v, smallest)).text);
    }
}

char *tell_outsider(const verdict *v, const placing *outsider) {
    const record *r = outsider->offer.timed;
    /* A peer that is smaller but slower offers nothing that the classic layout does not. */
    bool rival = r->at.kind == KIND_RIVAL, faster = is_faster_than_winner(outsider);
    bool leaner = saves_memory(v, outsider) && (rival || !is_dearer(outsider->time_ratio));
    if (!(rival || r->at.kind == KIND_PEER) || !(faster || leaner)) {
        return NULL;
    }
    GString *words =
        g_string_new(r->at.updates == UPDATES_STATIC ? "If the set never changes, a " : "A ");
    g_string_append_printf(words, "%s filter, %s, wins on %s: it takes %s as long and needs %s",
                           r->at.family, name_of(outsider),
                           faster && leaner ? "speed and memory"
                           : faster         ? "speed"
                                            : "memory",
                           as_ratio(outsider->time_ratio).text,
                           as_memory_change(memory_ratio(v, outsider)).text);
    double build = r->build_ns_per_key / v->placings[0].offer.timed->build_ns_per_key;
    if (rival && isfinite(build)) {
        g_string_append_printf(words, ", and its build takes %sx as long", as_number(build).text);
    }
    g_string_append_printf(words, ".%s blockbloom does not ship it.",
                           r->at.updates == UPDATES_DELETES ? " It can delete keys." : "");
    return g_string_free(words, FALSE);
}

/* One sentence for each family, about the first of it that would win. */
static void tell_outsiders(GPtrArray *sentences, const verdict *v) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (const placing *p = v->placings + v->candidates; p < v->placings + v->count; p++) {
        g_autofree char *sentence = tell_outsider(v, p);
        if (sentence && g_hash_table_add(told, (void *)p->offer.timed->at.family)) {
            say(sentences, "%s", sentence);
        }
    }
}

void tell_verdict(GPtrArray *sentences, const verdict *v) {
    if (v->count == 0) {
        say(sentences, "Nothing was measured near a rate of %s; measure more --bits-per-key.",
            as_percent(v->rate).text);
        return;
    }
    tell_winner(sentences, v);
    tell_margin(sentences, v);
    tell_doubts(sentences, v);
    tell_smallest(sentences, v);
    tell_outsiders(sentences, v);
    if (v->unreached->len) {
        g_autofree char *names = join_words(v->unreached);
        say(sentences, "Left out, as not measured near this rate: %s.", names);
    }
}

static void add_basis(table *t, const offer *o) {
    phrase bits = as_number(bits_per_member(o->timed));
    if (o->basis == BASIS_INTERPOLATED) {
        table_words(t, "interpolated between %s and %s bits a key", bits.text,
                    as_number(bits_per_member(o->also_timed)).text);
    } else if (o->basis == BASIS_MEASURED) {
        table_words(t, "measured");
    } else {
        table_words(t, "memory %s; timed at %s bits a key",
                    o->basis == BASIS_MODEL ? "from the model" : "extrapolated", bits.text);
    }
}

static void add_standing(table *t, const verdict *v, size_t place) {
    const placing *p = &v->placings[place];
    const char *word = place == 0                 ? "use"
                       : place < v->standing.tied ? "tied"
                       : place < v->candidates    ? "slower"
                                                  : kind_name(&p->offer.timed->at);
    table_words(t, "%s", word)->tone = place < v->standing.tied ? TONE_GOOD : TONE_PLAIN;
}

table *verdict_table(const study *s, const verdict *v, bool full) {
    g_autofree char *where = describe_situation(s, v->where);
    table *t = new_table("At a rate of %s or less: %s, %s", as_percent(v->rate).text, where,
                         v->where->at.backend);
    t->note = "~ is worked out from a nearby density; ? is unstable. Brackets hold 95% intervals.";
    bool builds = v->count > 0 && isfinite(v->placings[0].offer.timed->build_ns_per_key);
    table_headings(t, "subject", "standing", "bits a key", "ns a key", "time, against the first",
                   "k", "rate", builds ? "build, ns a key" : NULL, NULL);
    if (full) {
        table_headings(t, "M keys/s", "basis", NULL);
    }
    for (size_t i = 0; i < v->count; i++) {
        const placing *p = &v->placings[i];
        const offer *o = &p->offer;
        const char *near = estimate_mark(o);
        double ns = o->ns_per_key.value;
        table_row(t);
        table_words(t, "%s", name_of(p));
        add_standing(t, v, i);
        table_number(t, o->bits_per_key, "%s%s", near, as_number(o->bits_per_key).text);
        table_number(t, ns, "%s%s%s", near, as_number(ns).text, *doubt_about(o) ? "?" : "");
        table_number(t, p->time_ratio.value, "%s", i ? as_ratio(p->time_ratio).text : "1.00x");
        table_number(t, o->k ? (double)o->k : NAN, "%u", (unsigned)o->k);
        table_number(t, o->fpr, "%s", as_percent(o->fpr).text);
        if (builds) {
            table_number(t, o->timed->build_ns_per_key, "%s",
                         as_number(o->timed->build_ns_per_key).text);
        }
        if (full) {
            table_number(t, 1e3 / ns, "%s%s", near, as_number(1e3 / ns).text);
            add_basis(t, o);
        }
    }
    return t;
}
