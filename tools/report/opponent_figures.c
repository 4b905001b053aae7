/* The plots that set the library beside other filters. */
#include "figures.h"
#include "opponents.h"
#include "promises.h"

static char *describe_duel(const results *run, const duel *d) {
    g_autofree char *ours = describe_record(run, d->ours),
                    *theirs = describe_record(run, d->theirs);
    return g_strdup_printf("Speed-up %s. Ours: %s. Theirs: %s.", as_ratio(d->speed_up).text, ours,
                           theirs);
}

/* Against a peer, a series is a way of calling. Against a rival, dashes tell those apart. */
static void add_duel(chart *c, const machine *m, const duel *d) {
    bool peer = d->theirs->at.kind == KIND_PEER;
    g_autofree char *title =
        peer ? g_strdup(as_way_of_calling(d).text)
             : g_strdup_printf("%s: %s", opponent_of(d), as_way_of_calling(d).text);
    series *s = series_titled(c, title);
    if (!s) {
        s = chart_add(c, title, look_of(m, peer ? title : short_name(&d->theirs->at), nullptr),
                      DRAW_JOINED);
        s->look.dash = (unsigned)d->ours->at.access;
    }
    series_add(s, (datum){exactly((double)d->ours->at.size_bytes), d->speed_up,
                          .details = describe_duel(m->study.run, d)});
}

/* How far from the setting to plot. Peers are met at a rate of 1% if the run has that. Rivals have
 * fixed rates, so only the usual density has all of them. */
static double distance_from_usual(const duel *d) {
    const point *p = &d->ours->at;
    double for_a_rate = d->theirs->at.kind == KIND_PEER ? 0 : 1;
    return 100 * oddness(p, ~(DUEL_VARIES | VARY(AXIS_BITS))) +
           (p->target_fpr > 0 ? for_a_rate + fabs(log10(p->target_fpr / 0.01))
                              : 0.1 + oddness(p, VARY(AXIS_BITS)));
}

/* At that setting, the duel that we do worst in. NULL if none has that op. */
static const duel *hardest_duel(const GArray *duels, int op) {
    const duel *hardest = nullptr;
    for (guint i = 0; i < duels->len; i++) {
        const duel *d = &g_array_index(duels, duel, i);
        int odder =
            hardest ? compare_numbers(distance_from_usual(d), distance_from_usual(hardest)) : -1;
        if (d->ours->at.op == op &&
            (odder < 0 || (odder == 0 && d->speed_up.value < hardest->speed_up.value))) {
            hardest = d;
        }
    }
    return hardest;
}

/* Of the peers, only the strongest is drawn: a slow one would squeeze the rest of the scale. A
 * rival is reached through calls, so it is drawn against the library's calls and not its inline
 * code. */
static void add_duels(chart *c, const machine *m, const GArray *duels, int op) {
    const duel *hardest = hardest_duel(duels, op);
    if (!hardest) {
        return;
    }
    bool peers = hardest->theirs->at.kind == KIND_PEER;
    for (guint i = 0; i < duels->len; i++) {
        const duel *d = &g_array_index(duels, duel, i);
        bool drawn = peers ? g_str_equal(opponent_of(d), opponent_of(hardest))
                           : d->ours->at.kind == KIND_LAYOUT;
        if (drawn && d->ours->at.op == op && same_setting(d, hardest)) {
            add_duel(c, m, d);
        }
    }
    g_autofree char *setting = describe_settings(&hardest->ours->at, DUEL_VARIES);
    c->subtitle = peers ? g_strdup_printf("%s, %s", opponent_of(hardest), setting)
                        : g_strdup_printf("the same keys; ours at %s", setting);
    mark_caches(c, m->study.run);
}

static chart *speed_up_chart(const char *title, const char *caption) {
    return chart_new((chart){.on_page = true,
                             .title = title,
                             .caption = caption,
                             .x = {"filter size", SCALE_BYTES},
                             .y = {"our speed-up (below 1x, we are slower)", SCALE_RATIO}});
}

static chart *peer_figure(const machine *m, int op, const char *title) {
    g_autoptr(GArray) duels = list_duels(m->study.run, KIND_PEER);
    chart *c = speed_up_chart(title, "Our best layout against the peer's best filter at about the "
                                     "same memory and rate. Bars are 95% intervals.");
    add_duels(c, m, duels, op);
    drop_lone_points(c);
    return unless_empty(c);
}

chart *peer_lookup_figure(const machine *m) {
    return peer_figure(m, OP_LOOKUP, "Lookups against the strongest peer");
}

chart *peer_insert_figure(const machine *m) {
    return peer_figure(m, OP_INSERT, "Inserts against the strongest peer");
}

chart *rivals_figure(const machine *m) {
    g_autoptr(GArray) duels = list_duels(m->study.run, KIND_RIVAL);
    g_autoptr(GArray) plugins = list_duels(m->study.run, KIND_PLUGIN);
    g_array_append_vals(duels, plugins->data, plugins->len);
    chart *c = speed_up_chart(
        "Lookups against rivals and plug-ins",
        "With the same keys. Ours is the fastest layout that is about as accurate, or else the "
        "fastest within 1.5x of our lowest rate; memory and rates differ. Bars are 95% intervals.");
    add_duels(c, m, duels, OP_LOOKUP);
    return unless_empty(c);
}

chart *key_shapes_figure(const machine *m) {
    g_autoptr(GArray) subjects = worst_by_shape(m->study.run);
    chart *c = chart_new(
        (chart){.on_page = true,
                .title = "Rates by shape of key",
                .subtitle = g_strdup("each subject's worst point on each shape"),
                .caption = "At 1x a filter delivers the rate that it promises; to the right it "
                           "passes more absent keys. Bars are 95% intervals.",
                .x = {"measured rate over promised rate", SCALE_RATIO},
                .y = {"keys", SCALE_NAMES}});
    for (guint i = 0; i < subjects->len; i++) {
        slice shapes = g_array_index(subjects, slice, i);
        series *s = add_subject_series(c, m, &shapes.records[0]->at, DRAW_POINTS);
        for (size_t j = 0; j < shapes.count; j++) {
            const record *r = shapes.records[j];
            g_autofree char *settings =
                describe_settings(&r->at, VARY(AXIS_SIZE) | VARY(AXIS_BITS));
            g_autofree char *words = describe_record(m->study.run, r);
            series_add(s, (datum){times_promise(r),
                                  place_by_name(c, axis_label(AXIS_KEYS, &r->at), i, subjects->len),
                                  .details = g_strdup_printf("%s the promised %s (%s). %s",
                                                             as_ratio(times_promise(r)).text,
                                                             as_percent(r->fpr_model).text,
                                                             settings, words)});
        }
    }
    return unless_empty(c);
}
