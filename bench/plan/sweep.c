#include "sweep.h"
#include "axis_values.h"
#include "subjects/subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 100000 };

typedef struct {
    const session *session;
    const sweep_block *chosen;
    results *plan;
    json_t *names; /* of the points so far */
    const char *omission;
    uint64_t fitted_size; /* the largest that a key file fills */
    axis_values axes[AXES];
} planner;

/* Resets the axes that mean nothing to the point, so that it is measured once. Returns NULL, or
 * why there is no such measurement. */
static const char *normalise(point *p) {
    const point usual = usual_point();
    if (p->op != OP_BUILD) {
        p->strategy = p->op != OP_LOOKUP && p->threads > 1 ? STRATEGY_SHARED : STRATEGY_NONE;
    }
    if (!looks_up(p)) {
        p->hit_rate = usual.hit_rate;
        p->probes = usual.probes;
    }
    if (p->filters > 1 && p->access == ACCESS_BATCH) {
        p->access = ACCESS_SINGLE;
    }
    p->batch = p->access == ACCESS_BATCH ? p->batch : usual.batch;
    p->key_bytes = p->keys == KEYS_STRINGS ? p->key_bytes : usual.key_bytes;
    if (p->op == OP_MIXED && p->threads < 2) {
        return "'mixed' needs a writer and a reader, so 2 threads or more";
    }
    if (p->filters > 1 && p->op != OP_LOOKUP) {
        return "--filters applies to lookups";
    }
    if (p->access == ACCESS_DEPENDENT && (p->op == OP_INSERT || p->op == OP_BUILD)) {
        return "inserts give no answer for 'dependent' access to wait for";
    }
    if (p->op == OP_BUILD && p->strategy == STRATEGY_NONE && p->threads > 1) {
        return "building on several threads needs a strategy";
    }
    if (p->strategy == STRATEGY_OWNER && p->access != ACCESS_BATCH) {
        return "the 'owner' strategy works in batches";
    }
    return NULL;
}

static void omit(planner *pl, const char *why, bool was_asked_for) {
    pl->omission = why;
    if (was_asked_for) {
        note("left out: %s", why);
    }
}

static void add_point(planner *pl, const subject *s, point p, bool names_backend) {
    const char *label = p.k ? text("%s:%u", p.layout, (unsigned)p.k) : p.layout;
    record r = usual_record();
    r.at = p;
    r.real_bits_per_key = p.bits_per_key;
    const char *obstacle = plan_subject(s, &r.at, &r.fpr_model);
    if (obstacle) {
        omit(pl, text("%s where %s", label, obstacle), pl->chosen->values[AXIS_SUBJECT] != NULL);
        return;
    }
    r.at.subject = names_backend ? text("%s@%s", label, r.at.backend) : label;
    complete_record(&r);
    const char *name = point_name(&r.at);
    if (!json_object_get(pl->names, name)) {
        json_object_set_new(pl->names, name, json_null());
        results_add(pl->plan, &r);
    }
}

/* Keys are never made up or repeated to fill a filter. */
static const char *lacks_keys(const planner *pl, point p) {
    const key_file *file = pl->session->file;
    p.capacity = (uint64_t)(8 * (double)p.size_bytes / p.bits_per_key);
    if (!file || point_members(&p) <= file->usable) {
        return NULL;
    }
    return text("too few keys for %s at %g bits a key: it holds %zu, and %zu of the file's can be "
                "inserted",
                format_bytes((double)p.size_bytes), p.bits_per_key, (size_t)point_members(&p),
                file->usable);
}

static bool add_combination(planner *pl, const size_t *position) {
    point p = usual_point();
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        set_field_number(&fields[a], &p, pl->axes[a].items[position[a]].number);
    }
    const char *backend = pl->axes[AXIS_BACKEND].items[position[AXIS_BACKEND]].name;
    axis_value named = pl->axes[AXIS_SUBJECT].items[position[AXIS_SUBJECT]];
    p.backend = *backend ? backend : pl->session->backend;
    p.layout = named.name;
    p.k = (uint64_t)named.number;
    const char *obstacle = normalise(&p);
    if (obstacle) {
        const char *const *chosen = pl->chosen->values;
        omit(pl, obstacle, chosen[AXIS_OP] || chosen[AXIS_ACCESS] || chosen[AXIS_FILTERS]);
        return true;
    }
    const char *shortage = lacks_keys(pl, p);
    if (shortage) {
        return fail("%s", shortage);
    }
    if (how_to_get(p.layout)) {
        omit(pl,
             text("%.*s is not in this build; %s", (int)strcspn(p.layout, "-"), p.layout,
                  how_to_get(p.layout)),
             true);
    }
    for (size_t i = 0; find_subject(p.layout, i); i++) {
        const subject *s = find_subject(p.layout, i);
        add_point(pl, s, p, s->build ? find_subject(p.layout, 1) != NULL : *backend != '\0');
    }
    return true;
}

/* With a key file, sizes that its keys cannot fill give way to the largest that they can. */
static void fit_sizes_to_file(planner *pl) {
    axis_values *sizes = &pl->axes[AXIS_SIZE];
    for (size_t i = 0; i < sizes->count; i++) {
        if (sizes->items[i].number > (double)pl->fitted_size) {
            note("the keys are too few for %s; measuring the %s that they fill instead",
                 format_bytes(sizes->items[i].number), format_bytes((double)pl->fitted_size));
            sizes->items[i].number = (double)pl->fitted_size;
        }
    }
}

static sweep_status expand_block(planner *pl) {
    double combinations = 1;
    for (axis a = 0; a < AXES; a++) {
        combinations *= (double)pl->axes[a].count;
    }
    if (combinations > 3.0 * MOST_POINTS) { /* strategies triple the count, then mostly merge */
        complain("the sweep has more than %d points; narrow an axis", MOST_POINTS);
        return SWEEP_WRONG_USAGE;
    }
    if (pl->session->file && !pl->chosen->values[AXIS_SIZE]) {
        fit_sizes_to_file(pl);
    }
    for (size_t index = 0; index < (size_t)combinations; index++) {
        size_t position[AXES], rest = index;
        for (size_t a = AXES; a-- > 0; rest /= pl->axes[a].count) {
            position[a] = rest % pl->axes[a].count;
        }
        if (!add_combination(pl, position)) {
            return SWEEP_CANNOT_RUN;
        }
    }
    return SWEEP_OK;
}

static sweep_status fit_file(planner *pl) {
    const axis_values *bits = &pl->axes[AXIS_BITS], *loads = &pl->axes[AXIS_LOAD];
    for (size_t i = 0; pl->session->file && i < bits->count * loads->count; i++) {
        double bytes = (double)pl->session->file->usable / loads->items[i / bits->count].number *
                       bits->items[i % bits->count].number / 8;
        pl->fitted_size = smaller(pl->fitted_size, larger(64, (uint64_t)bytes / 64 * 64));
    }
    return SWEEP_OK;
}

static sweep_status for_each_block(planner *pl, const preset *base,
                                   sweep_status (*visit)(planner *)) {
    sweep_status status = SWEEP_OK;
    for (size_t part = 0; part < COUNT_OF(base->parts) && base->parts[part]; part++) {
        for (const sweep_block *b = base->parts[part]; status == SWEEP_OK && b->values[AXIS_SIZE];
             b++) {
            for (axis a = 0; a < AXES; a++) {
                const char *typed = pl->chosen->values[a] ? pl->chosen->values[a] : b->values[a];
                if (!parse_axis(pl->session, a, typed, base->largest_size, &pl->axes[a])) {
                    return SWEEP_WRONG_USAGE;
                }
            }
            status = visit(pl);
        }
    }
    return status;
}

static sweep_status require_subjects(planner *pl) {
    const axis_values *subjects = &pl->axes[AXIS_SUBJECT];
    for (size_t i = 0; pl->chosen->values[AXIS_SUBJECT] && i < subjects->count; i++) {
        const char *name = subjects->items[i].name;
        if (how_to_get(name)) {
            complain("--layouts: %s is not in this build; %s", name, how_to_get(name));
            return SWEEP_WRONG_USAGE;
        }
    }
    return fit_file(pl);
}

static int compare_axes(const point *a, const point *b, axis end) {
    for (axis i = 0; i < end; i++) {
        double x = field_number(&fields[i], a), y = field_number(&fields[i], b);
        if (x != y) {
            return x < y ? -1 : 1;
        }
    }
    return 0;
}

static size_t subject_rank(const point *p) {
    size_t rank = 0;
    while (strcmp(subject_name(rank), p->layout) != 0) {
        rank++;
    }
    return rank;
}

static int sweep_order(const void *a, const void *b) {
    const point *x = a, *y = b;
    int order = compare_axes(x, y, AXIS_BACKEND);
    order = order ? order : (int)subject_rank(x) - (int)subject_rank(y);
    return order ? order : strcmp(x->subject, y->subject);
}

sweep_status plan_sweep(const session *s, const preset *base, const sweep_block *chosen,
                        results *plan) {
    planner *pl = allocate(1, sizeof *pl);
    *pl = (planner){s, chosen, plan, json_object(), .fitted_size = UINT64_MAX};
    sweep_status status = for_each_block(pl, base, require_subjects);
    status = status == SWEEP_OK ? for_each_block(pl, base, expand_block) : status;
    if (status == SWEEP_OK && plan->count == 0) {
        complain("nothing to measure: %s", pl->omission);
        status = SWEEP_WRONG_USAGE;
    }
    if (status == SWEEP_OK) {
        qsort(plan->records, plan->count, sizeof *plan->records, sweep_order);
    }
    json_decref(pl->names);
    free(pl);
    return status;
}

size_t group_length(const record *records, size_t count) {
    size_t length = 1;
    while (length < count && compare_axes(&records[0].at, &records[length].at, AXIS_OP) == 0) {
        length++;
    }
    return length;
}
