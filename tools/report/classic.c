#include "classic.h"

#define VARIES (VARY_SUBJECT | VARY(AXIS_SIZE) | VARY(AXIS_THREADS))

const record *classic_for(slice layouts, const record *r) {
    for (size_t i = 0; i < layouts.count; i++) {
        const point *p = &layouts.records[i]->at;
        if (is_classic(p) && same_on_axes(p, &r->at, VARY(AXIS_SIZE) | VARY(AXIS_THREADS))) {
            return layouts.records[i];
        }
    }
    return nullptr;
}

const record *one_thread_for(slice layouts, const record *r) {
    point alone = r->at;
    alone.threads = 1;
    return find_in(layouts, r->at.subject, &alone, VARY(AXIS_SIZE) | VARY(AXIS_THREADS));
}

uint64_t most_threads(slice layouts) {
    uint64_t most = 1;
    for (size_t i = 0; i < layouts.count; i++) {
        most = larger(most, layouts.records[i]->at.threads);
    }
    return most;
}

static bool is_classic_record(const record *r) {
    return is_classic(&r->at);
}

static bool takes_inserts_through_calls(const record *r) {
    return r->at.kind == KIND_LAYOUT && r->at.updates != UPDATES_STATIC;
}

slice beside_classic(const results *run) {
    /* A density that was measured on several threads shows more than one that was not. */
    g_auto(slice) threaded = choose_slice(run, VARIES, AXIS_THREADS, is_classic_record);
    g_auto(slice) classics = choose_slice(run, VARIES, AXES, is_classic_record);
    if (classics.count == 0) {
        return (slice){0};
    }
    const point *usual = &classics.records[0]->at;
    if (threaded.count &&
        same_on_axes(&threaded.records[0]->at, usual, VARY(AXIS_OP) | VARY(AXIS_ACCESS))) {
        usual = &threaded.records[0]->at;
    }
    slice all = slice_like(run, usual, VARIES, takes_inserts_through_calls),
          kept = {all.records, 0};
    bool any_other = false;
    for (size_t i = 0; i < all.count; i++) {
        if (g_strcmp0(instruction_set(run, all.records[i]), leading_backend(run)) == 0) {
            any_other |= !is_classic(&all.records[i]->at);
            kept.records[kept.count++] = all.records[i];
        }
    }
    kept.count = any_other ? kept.count : 0;
    return kept;
}

static void append_ratio(GString *words, const record *slower, const record *faster) {
    g_string_append(words, words->len ? " / " : "");
    if (slower && faster) {
        g_string_append_printf(words, "%.2fx%s",
                               slower->ns_per_key.value / faster->ns_per_key.value,
                               *slower->unstable || *faster->unstable ? "?" : "");
    } else {
        g_string_append(words, "-");
    }
}

/* Classic's own row gives its times, from which the others' follow. */
static void append_against_classic(GString *words, slice layouts, const record *r) {
    if (r && is_classic(&r->at) && r == classic_for(layouts, r)) {
        g_string_append_printf(words, "%s%s%s", words->len ? " / " : "",
                               as_number(r->ns_per_key.value).text, *r->unstable ? "?" : "");
    } else {
        append_ratio(words, r ? classic_for(layouts, r) : nullptr, r);
    }
}

static table *ratio_table(const results *run, bool of_threads) {
    g_auto(slice) layouts = beside_classic(run);
    unsigned threads = (unsigned)most_threads(layouts);
    if (layouts.count == 0 || (of_threads && threads == 1)) {
        return new_table("Nothing to compare");
    }
    g_autofree char *settings = describe_settings(&layouts.records[0]->at, VARIES);
    g_autofree char *both =
        g_strdup_printf(threads > 1 ? ", on 1 / %u threads" : "%.0u", threads > 1 ? threads : 0);
    table *t = of_threads ? new_table("Speed-up of %u threads over one: %s", threads, settings)
                          : new_table("Speed-up over classic%s: %s", both, settings);
    t->note =
        of_threads ? "? is unstable." : "The row of classic gives its ns a key; ? is unstable.";
    table_headings(t, "layout", "rate", nullptr);
    g_auto(slice) sizes = main_sizes(run, layouts);
    g_autoptr(GArray) subjects = split_by_name(layouts, 0);
    for (guint row = 0; row < subjects->len; row++) {
        slice own = g_array_index(subjects, slice, row);
        const record *first = own.records[0];
        table_put(t, short_name(&first->at), "rate", rate_of(first), as_measured_rate(first).text);
        for (size_t i = 0; i < sizes.count; i++) {
            point at = sizes.records[i]->at;
            at.threads = 1;
            const record *one = find_in(own, nullptr, &at, VARY(AXIS_SIZE) | VARY(AXIS_THREADS));
            at.threads = threads;
            const record *all = find_in(own, nullptr, &at, VARY(AXIS_SIZE) | VARY(AXIS_THREADS));
            g_autoptr(GString) words = g_string_new("");
            if (of_threads) {
                append_ratio(words, one, all);
            } else {
                append_against_classic(words, layouts, one);
            }
            if (!of_threads && threads > 1) {
                append_against_classic(words, layouts, all);
            }
            table_put(t, short_name(&first->at), as_size_and_level(run, at.size_bytes).text, 0,
                      words->str);
        }
    }
    return t;
}

table *speed_up_over_classic(const results *run) {
    return ratio_table(run, false);
}

table *speed_up_of_threads(const results *run) {
    return ratio_table(run, true);
}
