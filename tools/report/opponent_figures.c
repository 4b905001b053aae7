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

static series *series_titled(const chart *c, const char *title) {
    for (guint i = 0; i < c->series->len; i++) {
        if (g_str_equal(((series *)c->series->pdata[i])->title, title)) {
            return c->series->pdata[i];
        }
    }
    return NULL;
}

static void add_duel(chart *c, const machine *m, const duel *d) {
    g_autofree char *title = g_strdup_printf("%s: %s", opponent_of(d), as_way_of_calling(d).text);
    series *s = series_titled(c, title);
    if (!s && d->theirs->at.kind == KIND_PEER) {
        s = chart_add(c, title, LOOK_OTHERS + c->series->len, DRAW_JOINED);
        s->dash = d->ours->at.access != ACCESS_BATCH;
    } else if (!s) {
        s = add_subject_series(c, m, &d->theirs->at, DRAW_JOINED);
        g_free(s->title);
        s->title = g_strdup(title);
    }
    series_add(s, (datum){exactly((double)d->ours->at.size_bytes), d->speed_up,
                          .details = describe_duel(m->study.run, d)});
}

/* Adds the duels that have the op and the most usual setting of all. */
static void add_duels(chart *c, const machine *m, const GArray *duels, int op) {
    const duel *usual = NULL;
    for (guint i = 0; i < duels->len; i++) {
        const duel *d = &g_array_index(duels, duel, i);
        if (d->ours->at.op == op && (!usual || oddness(&d->ours->at, ~DUEL_VARIES) <
                                                   oddness(&usual->ours->at, ~DUEL_VARIES))) {
            usual = d;
        }
    }
    for (guint i = 0; usual && i < duels->len; i++) {
        const duel *d = &g_array_index(duels, duel, i);
        /* A rival is called from the harness, as our library is, so it is not shown against inline
         * code. */
        bool alike = d->theirs->at.kind == KIND_PEER || d->ours->at.kind == KIND_LAYOUT;
        if (d->ours->at.op == op && same_setting(d, usual) && alike) {
            add_duel(c, m, d);
        }
    }
    c->subtitle = usual ? describe_settings(&usual->ours->at, DUEL_VARIES) : NULL;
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
    chart *c =
        speed_up_chart(title, "Our best layout against the peer's best filter with the same memory "
                              "and about the same rate. Bars are 95% intervals.");
    add_duels(c, m, duels, op);
    drop_lone_points(c);
    return unless_empty(c);
}

chart *peer_lookup_figure(const machine *m) {
    return peer_figure(m, OP_LOOKUP, "Lookups against the peers");
}

chart *peer_insert_figure(const machine *m) {
    return peer_figure(m, OP_INSERT, "Inserts against the peers");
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
