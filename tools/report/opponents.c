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

static const tone tones[] = {[AHEAD] = TONE_GOOD, [TIED] = TONE_PLAIN, [BEHIND] = TONE_BAD};

typedef struct {
    const duel *first, *end;
} duel_range;

/* The duels from `first` on, and before `end`, that are alike. */
static duel_range alike_from(const duel *first, const duel *end,
                             bool (*alike)(const duel *, const duel *)) {
    duel_range range = {first, first};
    while (range.end < end && alike(first, range.end)) {
        range.end++;
    }
    return range;
}

#define EACH_RANGE(part, whole, alike)                                    \
    for (duel_range part = alike_from((whole).first, (whole).end, alike); \
         part.first < (whole).end; part = alike_from(part.end, (whole).end, alike))

static duel_range all_of(const GArray *duels) {
    return duels->len ? (duel_range){DUEL(duels, 0), DUEL(duels, duels->len)} : (duel_range){0};
}

/* ---- Peers ---- */

static const char key_to_speed_ups[] =
    "Below 1 we are slower; = is a tie; ? is unstable. The name is our layout, and the peer brings "
    "its best form, k, compiler and call style.";

static void put_speed_up(table *t, const char *row, const char *column, const duel *d) {
    g_autofree char *words =
        g_strdup_printf("%.2f%s%s %s", d->speed_up.value, outcome_of(d) == TIED ? "=" : "",
                        is_unstable(d) ? "?" : "", d->ours->at.family);
    table_put(t, row, column, NAN, words)->tone = tones[outcome_of(d)];
}

static char *describe_call(const duel *d) {
    return g_strdup_printf("%s, %s", axis_label(AXIS_OP, &d->ours->at), as_way_of_calling(d).text);
}

static slice sizes_in(duel_range duels) {
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    for (const duel *d = duels.first; d < duels.end; d++) {
        g_ptr_array_add(ours, (void *)d->ours);
    }
    return distinct((slice){(const record **)ours->pdata, ours->len}, AXIS_SIZE);
}

static table *table_by_size(const results *run, duel_range setting, slice sizes) {
    g_autofree char *words = describe_settings(&setting.first->ours->at, DUEL_VARIES);
    table *t =
        new_table("Our speed-up over the best of %s, at %s", opponent_of(setting.first), words);
    t->note = key_to_speed_ups;
    table_headings(t, "way of calling", nullptr);
    for (size_t i = 0; i < sizes.count; i++) {
        table_headings(t, as_size_and_level(run, sizes.records[i]->at.size_bytes).text, nullptr);
    }
    for (const duel *d = setting.first; d < setting.end; d++) {
        g_autofree char *call = describe_call(d);
        put_speed_up(t, call, as_size_and_level(run, d->ours->at.size_bytes).text, d);
    }
    return t;
}

/* Whether it differs from the peer's most usual setting only in density, rate or pages. */
static bool is_main_setting(const duel *d, duel_range peer) {
    return same_on_axes(&d->ours->at, &peer.first->ours->at,
                        ~(DUEL_VARIES | VARY(AXIS_BITS) | VARY(AXIS_PAGES)));
}

/* The calls and size of `like`, at every rate. */
static bool is_on_curve(const duel *d, const duel *like) {
    return like && d->ours->at.target_fpr > 0 && d->ours->at.kind == like->ours->at.kind &&
           same_on_axes(&d->ours->at, &like->ours->at,
                        ~(VARY_SUBJECT | VARY(AXIS_OP) | VARY(AXIS_BITS)));
}

static table *table_by_rate(const results *run, duel_range peer, const duel *like) {
    table *t = new_table("Our speed-up over the best of %s by rate, in %s", opponent_of(like),
                         as_size_and_level(run, like->ours->at.size_bytes).text);
    t->note = key_to_speed_ups;
    table_headings(t, "rate", nullptr);
    for (const duel *d = peer.first; d < peer.end; d++) {
        if (is_on_curve(d, like)) {
            g_autofree char *call = describe_call(d);
            put_speed_up(t, as_percent(d->ours->at.target_fpr).text, call, d);
        }
    }
    return t;
}

static void add_loss(table *t, const results *run, const duel *d) {
    g_autofree char *setting = describe_settings(&d->ours->at, DUEL_VARIES),
                    *call = describe_call(d);
    table_row(t);
    table_words(t, "%s", setting);
    table_words(t, "%s", call);
    table_words(t, "%s", as_size_and_level(run, d->ours->at.size_bytes).text);
    table_number(t, d->speed_up.value, "%.2f%s", d->speed_up.value, is_unstable(d) ? "?" : "")
        ->tone = TONE_BAD;
    table_words(t, "%s", d->ours->at.subject);
    table_words(t, "%s", d->theirs->at.subject);
}

/* A rate that was measured at one size only is a row of the table by rate, and has none of its own.
 */
static void add_peer_tables(GPtrArray *tables, const results *run, duel_range peer) {
    const duel *curve = nullptr;
    g_autoptr(GPtrArray) untold = g_ptr_array_new();
    EACH_RANGE(setting, peer, same_setting) {
        g_auto(slice) sizes = sizes_in(setting);
        bool main = is_main_setting(setting.first, peer),
             whole = setting.first == peer.first && setting.end == peer.end;
        bool only_a_row = sizes.count == 1 && setting.first->ours->at.target_fpr > 0 && !whole;
        curve = main && only_a_row && !curve ? setting.first : curve;
        if (main && !only_a_row) {
            g_ptr_array_add(tables, table_by_size(run, setting, sizes));
        }
        for (const duel *d = setting.first; (!main || only_a_row) && d < setting.end; d++) {
            g_ptr_array_add(untold, (void *)d);
        }
    }
    if (curve) {
        g_ptr_array_add(tables, table_by_rate(run, peer, curve));
    }
    table *losses = new_table("Other settings in which %s is faster", opponent_of(peer.first));
    table_headings(losses, "setting", "way of calling", "size", "our speed-up", "ours", "theirs",
                   nullptr);
    for (guint i = 0; i < untold->len; i++) {
        if (outcome_of(untold->pdata[i]) == BEHIND && !is_on_curve(untold->pdata[i], curve)) {
            add_loss(losses, run, untold->pdata[i]);
        }
    }
    g_ptr_array_add(tables, losses);
}

GPtrArray *peer_tables(const results *run) {
    g_autoptr(GArray) duels = list_duels(run, KIND_PEER);
    GPtrArray *tables = new_tables();
    EACH_RANGE(peer, all_of(duels), same_opponent) {
        add_peer_tables(tables, run, peer);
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
    g_autoptr(GArray) duels = list_duels(run, kind);
    table *t = new_table("Every comparison with a %s", kind_name(&(point){.kind = kind}));
    table_headings(t, "against", "way of calling", "operation", "size", "we are", "speed-up",
                   "ours", "our ns", "our rate", "our bits", "theirs", "their ns", "their rate",
                   "their bits", "their call", "setting", nullptr);
    t->note = KEY_TO_MARKS;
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

static void tell_peer(GPtrArray *sentences, const results *run, duel_range peer) {
    size_t counts[COUNT_OF(outcome_names)] = {0};
    const duel *worst = nullptr;
    for (const duel *d = peer.first; d < peer.end; d++) {
        counts[outcome_of(d)]++;
        worst = outcome_of(d) == BEHIND && (!worst || d->speed_up.value < worst->speed_up.value)
                    ? d
                    : worst;
    }
    g_autoptr(GPtrArray) tallies = new_sentences();
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i]) {
            say(tallies, "%s in %zu", outcome_names[i], counts[i]);
        }
    }
    g_autofree char *tally = join_words(tallies);
    say(sentences, "Against the best of %s, our best layout is %s of %td comparisons.",
        opponent_of(peer.first), tally, peer.end - peer.first);
    if (worst) {
        g_autofree char *setting = describe_settings(&worst->ours->at, DUEL_VARIES),
                        *call = describe_call(worst);
        say(sentences, "At worst we run at %.2fx its speed: %s, in %s, at %s.",
            worst->speed_up.value, call, as_size_and_level(run, worst->ours->at.size_bytes).text,
            setting);
    }
}

void tell_peers(GPtrArray *sentences, const results *run) {
    g_autoptr(GArray) duels = list_duels(run, KIND_PEER);
    EACH_RANGE(peer, all_of(duels), same_opponent) {
        tell_peer(sentences, run, peer);
    }
}

/* ---- Rivals and plug-ins ---- */

/* Of a group with one of ours for fixed sets: every such filter, and our fastest that takes
 * inserts. */
static void add_fixed_sets(table *t, const results *run, slice group) {
    const record *ours = nullptr, *growing = nullptr;
    for (size_t i = 0; i < group.count; i++) {
        const record *r = group.records[i];
        if (r->at.kind == KIND_LAYOUT && r->at.updates == UPDATES_STATIC) {
            ours = r;
        } else if (r->at.kind == KIND_LAYOUT &&
                   (!growing || r->ns_per_key.value * r->real_bits_per_key <
                                    growing->ns_per_key.value * growing->real_bits_per_key)) {
            growing = r;
        }
    }
    for (size_t i = 0; ours && i < group.count; i++) {
        const record *r = group.records[i];
        if (r->at.updates == UPDATES_STATIC || r == growing) {
            table_row(t);
            table_words(t, "%s keys, %s", as_count((double)point_members(&r->at)).text,
                        cache_level(run, r->at.size_bytes));
            table_words(t, "%s", r->at.subject);
            table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
            table_number(t, r->real_bits_per_key, "%s", as_number(r->real_bits_per_key).text);
            table_number(t, r->ns_per_key.value, "%s%s", as_number(r->ns_per_key.value).text,
                         *r->unstable ? "?" : "");
            table_number(t, 0, "%.2fx", r->ns_per_key.value / ours->ns_per_key.value);
            table_number(t, r->build_ns_per_key, "%s", as_number(r->build_ns_per_key).text);
        }
    }
}

static bool has_fixed_rival(slice group) {
    bool found = false;
    for (size_t i = 0; i < group.count; i++) {
        found |= group.records[i]->at.updates == UPDATES_STATIC && !is_ours(&group.records[i]->at);
    }
    return found;
}

table *fixed_sets_table(const study *s) {
    table *t = new_table("For sets that never change: %s", s->usual ? s->usual->name : "");
    t->note = KEY_TO_MARKS;
    table_headings(t, "with", "subject", "rate", "bits a key", "ns a key", "time over ribbon's",
                   "build, ns a key", nullptr);
    g_autoptr(GArray) groups =
        split_slice(s->usual ? s->usual->filters : (slice){0}, VARY(AXIS_SIZE) | VARY(AXIS_BITS));
    /* At one density their rates differ widely, so that serves only if no group shares a rate. */
    for (int by_rate = 1; by_rate >= 0 && table_length(t) == 0; by_rate--) {
        for (guint i = 0; i < groups->len; i++) {
            slice group = g_array_index(groups, slice, i);
            if (has_fixed_rival(group) && (group.records[0]->at.target_fpr > 0) == by_rate) {
                add_fixed_sets(t, s->run, group);
            }
        }
    }
    return t;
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

/* Of the rivals and plug-ins, one at the most usual density; or NULL. */
static const record *find_guest(slice records) {
    const record *guest = nullptr;
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i];
        if ((r->at.kind == KIND_RIVAL || r->at.kind == KIND_PLUGIN) &&
            (!guest || oddness(&r->at, VARY(AXIS_BITS)) < oddness(&guest->at, VARY(AXIS_BITS)))) {
            guest = r;
        }
    }
    return guest;
}

static table *same_keys_table(const study *s, const point *guest) {
    table *t =
        new_table("With the same %s keys: %s in %s", as_count((double)point_members(guest)).text,
                  s->usual->name, as_size_and_level(s->run, guest->size_bytes).text);
    t->note = KEY_TO_MARKS;
    table_headings(t, "subject", "rate", "memory", "bits a key", "ns a key", "build, ns a key",
                   "peak in build", "notes", nullptr);
    for (size_t i = 0; i < s->usual->filters.count; i++) {
        const record *r = s->usual->filters.records[i];
        bool again =
            r->at.backend_asked && g_str_equal(r->at.backend, context_text(s->run, "backend")) &&
            find_in(s->usual->filters, r->at.layout, guest, VARY(AXIS_BITS) | VARY(AXIS_SIZE));
        if (same_on_axes(&r->at, guest, VARY(AXIS_BITS) | VARY(AXIS_SIZE)) &&
            r->at.kind != KIND_PEER && !again) {
            add_same_keys_row(t, r);
        }
    }
    return t;
}

GPtrArray *same_keys_tables(const study *s) {
    g_auto(slice) sizes = s->usual ? main_sizes(s->run, s->usual->filters) : (slice){0};
    const record *cached = nullptr, *largest = nullptr;
    for (size_t i = 0; i < sizes.count; i++) {
        g_auto(slice) records = at_size(s->usual->filters, sizes.records[i]->at.size_bytes);
        largest = find_guest(records) ? find_guest(records) : largest;
        cached = largest && largest->at.size_bytes <= context_cache(s->run, 2) ? largest : cached;
    }
    GPtrArray *tables = new_tables();
    if (cached) {
        g_ptr_array_add(tables, same_keys_table(s, &cached->at));
    }
    if (largest && largest != cached) {
        g_ptr_array_add(tables, same_keys_table(s, &largest->at));
    }
    return tables;
}
