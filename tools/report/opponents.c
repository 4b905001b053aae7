#include "opponents.h"

#include <math.h>

#define DUEL(duels, i) (&g_array_index(duels, duel, i))

static const char *const outcome_names[] = {
    [AHEAD] = "ahead", [TIED] = "tied", [BEHIND] = "behind"};

static bool same_opponent(const duel *a, const duel *b) {
    return g_str_equal(opponent_of(a), opponent_of(b));
}

static bool is_unstable(const duel *d) {
    return *d->ours->unstable || *d->theirs->unstable;
}

/* The end of the duels from `first` on that share its opponent and its setting. */
static guint end_of_setting(const GArray *duels, guint first) {
    guint end = first;
    while (end < duels->len && same_opponent(DUEL(duels, first), DUEL(duels, end)) &&
           same_setting(DUEL(duels, first), DUEL(duels, end))) {
        end++;
    }
    return end;
}

/* The duels of one way of calling. */
typedef struct {
    const duel *first, *end;
} duel_range;

static const duel *find_duel(duel_range way, int op, uint64_t size_bytes) {
    for (const duel *d = way.first; d < way.end; d++) {
        if (d->ours->at.op == op && d->ours->at.size_bytes == size_bytes) {
            return d;
        }
    }
    return NULL;
}

static phrase as_speed_up(const duel *d) {
    phrase p = {"-"};
    if (d) {
        g_snprintf(p.text, sizeof p.text, "%.2f%s%s", d->speed_up.value,
                   outcome_of(d) == TIED ? "=" : "", is_unstable(d) ? "?" : "");
    }
    return p;
}

/* A row of ratios, and below it, a row of the layouts that reached them. */
static void add_way(table *t, duel_range way, slice sizes) {
    table_row(t);
    table_words(t, "%s", as_way_of_calling(way.first).text);
    for (size_t i = 0; i < sizes.count; i++) {
        const duel *lookup = find_duel(way, OP_LOOKUP, sizes.records[i]->at.size_bytes);
        const duel *insert = find_duel(way, OP_INSERT, sizes.records[i]->at.size_bytes);
        bool behind =
            (lookup && outcome_of(lookup) == BEHIND) || (insert && outcome_of(insert) == BEHIND);
        table_words(t, "%s / %s", as_speed_up(lookup).text, as_speed_up(insert).text)->tone =
            behind ? TONE_BAD : TONE_PLAIN;
    }
    table_row(t);
    table_words(t, "  with");
    for (size_t i = 0; i < sizes.count; i++) {
        const duel *lookup = find_duel(way, OP_LOOKUP, sizes.records[i]->at.size_bytes);
        const duel *insert = find_duel(way, OP_INSERT, sizes.records[i]->at.size_bytes);
        const char *first = lookup ? lookup->ours->at.family : "",
                   *second = insert ? insert->ours->at.family : "";
        bool both = *first && *second && !g_str_equal(first, second);
        table_words(t, "%s%s%s", *first ? first : second, both ? " / " : "", both ? second : "");
    }
}

static table *speed_up_table(const results *run, const duel *first, const duel *end) {
    g_autofree char *setting = describe_settings(&first->ours->at, DUEL_VARIES);
    table *t = new_table("Our speed-up over the best of %s, lookup / insert (%s)",
                         opponent_of(first), setting);
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    for (const duel *d = first; d < end; d++) {
        g_ptr_array_add(ours, (void *)d->ours);
    }
    g_auto(slice) sizes = distinct((slice){(const record **)ours->pdata, ours->len}, AXIS_SIZE);
    table_words(t, "way of calling");
    for (size_t i = 0; i < sizes.count; i++) {
        table_words(t, "%s", as_size_and_level(run, sizes.records[i]->at.size_bytes).text);
    }
    for (duel_range way = {first, first}; way.first < end; way.first = way.end) {
        while (way.end < end && same_way_of_calling(way.first, way.end)) {
            way.end++;
        }
        add_way(t, way, sizes);
    }
    return t;
}

GPtrArray *speed_up_tables(const results *run) {
    g_autoptr(GArray) duels = list_duels(run, KIND_PEER);
    GPtrArray *tables = new_tables();
    const unsigned fixed = ~(DUEL_VARIES | VARY(AXIS_BITS) | VARY(AXIS_PAGES));
    for (guint first = 0, most_usual = 0, end; first < duels->len; first = end) {
        const duel *d = DUEL(duels, first);
        end = end_of_setting(duels, first);
        most_usual = same_opponent(DUEL(duels, most_usual), d) ? most_usual : first;
        if (same_on_axes(&d->ours->at, &DUEL(duels, most_usual)->ours->at, fixed)) {
            g_ptr_array_add(tables, speed_up_table(run, d, DUEL(duels, end)));
        }
    }
    if (tables->len) {
        ((table *)tables->pdata[tables->len - 1])->note =
            "Same memory, rates within 10%; the peer is inlined if it can be, with its best form, "
            "k, "
            "compiler and call style.\nBelow 1 we are slower; = is a tie; ? is unstable.";
    }
    return tables;
}

static void add_side(table *t, const record *r) {
    table_words(t, "%s", r->at.subject);
    table_number(t, r->ns_per_key.value, "%s%s", as_number(r->ns_per_key.value).text,
                 *r->unstable ? "?" : "");
    table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
    table_number(t, r->real_bits_per_key, "%s", as_number(r->real_bits_per_key).text);
}

table *duel_table(const results *run, int kind) {
    static const tone tones[] = {[AHEAD] = TONE_GOOD, [TIED] = TONE_PLAIN, [BEHIND] = TONE_BAD};
    g_autoptr(GArray) duels = list_duels(run, kind);
    table *t = new_table("Every comparison with a %s", kind_name(&(point){.kind = kind}));
    table_headings(t, "against", "way of calling", "operation", "size", "we are", "speed-up",
                   "ours", "our ns", "our rate", "our bits", "theirs", "their ns", "their rate",
                   "their bits", "their call", "setting", NULL);
    for (guint i = 0; i < duels->len; i++) {
        const duel *d = DUEL(duels, i);
        const point *p = &d->ours->at;
        g_autofree char *setting = describe_settings(p, DUEL_VARIES);
        table_row(t);
        table_words(t, "%s", opponent_of(d));
        table_words(t, "%s", as_way_of_calling(d).text);
        table_words(t, "%s", axis_label(AXIS_OP, p));
        table_number(t, (double)p->size_bytes, "%s", as_size_and_level(run, p->size_bytes).text);
        table_words(t, "%s", outcome_names[outcome_of(d)])->tone = tones[outcome_of(d)];
        table_number(t, d->speed_up.value, "%s", as_ratio(d->speed_up).text);
        add_side(t, d->ours);
        add_side(t, d->theirs);
        table_words(t, "%s", axis_label(AXIS_ACCESS, &d->theirs->at));
        table_words(t, "%s", setting);
    }
    return t;
}

static void tell_peer(GPtrArray *sentences, const results *run, const duel *first,
                      const duel *end) {
    size_t counts[COUNT_OF(outcome_names)] = {0};
    const duel *worst = first;
    for (const duel *d = first; d < end; d++) {
        counts[outcome_of(d)]++;
        if (outcome_of(d) == BEHIND &&
            (outcome_of(worst) != BEHIND || d->speed_up.value < worst->speed_up.value)) {
            worst = d;
        }
    }
    g_autofree char *setting = describe_settings(&first->ours->at, DUEL_VARIES);
    g_autofree char *loss =
        counts[BEHIND]
            ? g_strdup_printf(" At worst we run at %.2fx its speed, for %s in %s: %s.",
                              worst->speed_up.value, axis_label(AXIS_OP, &worst->ours->at),
                              as_size_and_level(run, worst->ours->at.size_bytes).text,
                              as_way_of_calling(worst).text)
            : g_strdup("");
    g_autoptr(GPtrArray) tallies = new_sentences();
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i]) {
            say(tallies, "%s in %zu", outcome_names[i], counts[i]);
        }
    }
    g_autofree char *tally = join_words(tallies);
    say(sentences, "Against the best of %s (%s), our best layout is %s of %td comparisons.%s",
        opponent_of(first), setting, tally, end - first, loss);
}

void tell_peers(GPtrArray *sentences, const results *run) {
    g_autoptr(GArray) duels = list_duels(run, KIND_PEER);
    for (guint i = 0; i < duels->len; i++) {
        if (i == 0 || !same_opponent(DUEL(duels, i - 1), DUEL(duels, i))) {
            tell_peer(sentences, run, DUEL(duels, i), DUEL(duels, end_of_setting(duels, i)));
        }
    }
}

static void add_same_keys_row(table *t, const record *r) {
    static const char *const abilities[] = {[UPDATES_INSERTS] = "",
                                            [UPDATES_STATIC] = "takes no later keys",
                                            [UPDATES_DELETES] = "deletes"};
    const char *ability = abilities[r->at.updates], *supplied = r->at.supplied;
    table_row(t);
    table_words(t, "%s", r->at.subject);
    table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
    table_number(t, (double)r->real_bytes, "%s", as_bytes((double)r->real_bytes).text);
    table_number(t, r->real_bits_per_key, "%s", as_number(r->real_bits_per_key).text);
    table_number(t, r->ns_per_key.value, "%s%s", as_number(r->ns_per_key.value).text,
                 *r->unstable ? "?" : "");
    table_number(t, r->build_ns_per_key, "%s", as_number(r->build_ns_per_key).text);
    table_number(t, r->build_peak_bytes, "%s", as_bytes(r->build_peak_bytes).text);
    table_words(t, "%s%s%s%s", ability, *ability && *supplied ? "; " : "",
                *supplied ? "the harness supplied " : "", supplied);
}

/* Of the situation's rivals and plug-ins, one at the most usual density; or NULL. */
static const record *find_guest(const situation *where) {
    const record *guest = NULL;
    for (size_t i = 0; i < where->filters.count; i++) {
        const record *r = where->filters.records[i];
        if ((r->at.kind == KIND_RIVAL || r->at.kind == KIND_PLUGIN) &&
            (!guest || oddness(&r->at, VARY(AXIS_BITS)) < oddness(&guest->at, VARY(AXIS_BITS)))) {
            guest = r;
        }
    }
    return guest;
}

static table *same_keys_table(const study *s, const situation *where) {
    const point *guest = &find_guest(where)->at;
    g_autofree char *words = describe_situation(s, where);
    table *t =
        new_table("With the same %s keys: %s", as_count((double)point_members(guest)).text, words);
    table_headings(t, "subject", "rate", "memory", "bits a key", "ns a key", "build, ns a key",
                   "peak in build", "notes", NULL);
    for (size_t i = 0; i < where->filters.count; i++) {
        if (same_on_axis(&where->filters.records[i]->at, guest, AXIS_BITS)) {
            add_same_keys_row(t, where->filters.records[i]);
        }
    }
    return t;
}

GPtrArray *same_keys_tables(const study *s) {
    g_autoptr(GPtrArray) places = main_situations(s);
    const situation *first = s->usual && find_guest(s->usual) ? s->usual : NULL, *largest = NULL;
    for (guint i = 0; i < places->len; i++) {
        const situation *where = places->pdata[i];
        first = !first && find_guest(where) ? where : first;
        if (find_guest(where) &&
            same_on_axes(&where->at, &first->at, VARY(AXIS_OP) | VARY(AXIS_ACCESS))) {
            largest = where;
        }
    }
    GPtrArray *tables = new_tables();
    if (first) {
        g_ptr_array_add(tables, same_keys_table(s, first));
    }
    if (largest && largest != first) {
        g_ptr_array_add(tables, same_keys_table(s, largest));
    }
    return tables;
}
