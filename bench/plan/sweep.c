#include "sweep.h"
#include "combination.h"
#include "effects.h"
#include "rates.h"
#include "subjects/subject.h"

#include <string.h>

enum { MOST_POINTS = 100000, MOST_KEYS_HELD = 100000000 };

typedef struct {
    const session *session;
    const preset *base;
    const sweep_block *chosen; /* by the user */
    sweep_block implied;       /* by what the user chose */
    results *plan;
    GHashTable *names; /* of the points so far */
    GString *omission; /* the latest */
    effects effects;
    uint64_t fitted_size;           /* the largest that a key file fills */
    const sweep_block *block;       /* the one being expanded */
    axis_values axes[AXES];         /* of that block */
    const axis_value *values[AXES]; /* of its combination being added */
} planner;

static bool is_plugin(const axis_value *named) {
    return registry_at(registry_rank(named->name))->kind == KIND_PLUGIN;
}

static bool was_asked_for(const planner *pl, axis a) {
    return pl->chosen->values[a] || (a == AXIS_BITS && pl->chosen->rates) ||
           (a == AXIS_SUBJECT && is_plugin(pl->values[a]));
}

static void omit(planner *pl, bool aloud, const char *format, ...) PRINTF_LIKE(3);

static void omit(planner *pl, bool aloud, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(pl->omission, format, arguments);
    va_end(arguments);
    if (aloud) {
        note("left out: %s", pl->omission->str);
    }
    for (axis a = 0; a < AXES; a++) {
        if (was_asked_for(pl, a)) {
            effects_tell(&pl->effects, a, pl->values[a], pl->omission->str);
        }
    }
}

/* A preset's largest sizes are meant for Bloom filters, which fill quickly. Others go without the
 * points there that would take minutes and add little, unless the user gave the size. */
static const char *too_dear(const planner *pl, const subject *s, const point *p) {
    if (pl->chosen->values[AXIS_SIZE] || point_members(p) <= pl->base->most_keys_rebuilt) {
        return nullptr;
    }
    if (p->updates == UPDATES_STATIC && point_members(p) > MOST_KEYS_HELD &&
        strcmp(pl->values[AXIS_SUBJECT]->word, "all") == 0) {
        return "its build would hold gigabytes of keys; --sizes, or its name in --layouts, "
               "includes it";
    }
    if (p->sizes_itself && !was_asked_for(pl, AXIS_BITS) && was_asked_for(pl, AXIS_SUBJECT) &&
        p->bits_per_key != fields[AXIS_BITS].usual) {
        return "the preset's other densities would only repeat a long build; --sizes includes them";
    }
    return p->op == OP_LOOKUP || can_add_to_copy(s)
               ? nullptr
               : "each timed insert would repeat a long build; --sizes includes them, and "
                 "build_ns_per_key has one";
}

/* At a preset's rates, its own subjects appear only where somebody might choose them. */
static const char *plan_subject(const planner *pl, const subject *s, record *r) {
    if (r->at.target_fpr == 0) {
        return plan_point(s, r);
    }
    bool is_presets = !was_asked_for(pl, AXIS_SUBJECT);
    if (is_presets && pl->block->is_contest) {
        return plan_for_contest(s, r);
    }
    const char *obstacle = plan_for_target(s, r);
    return !obstacle && is_presets && !pl->chosen->rates && memory_over_classic(r) > 2
               ? "it needs over twice the memory of a classic filter"
               : obstacle;
}

static void add_point(planner *pl, const subject *s, const point *p) {
    record r = usual_record();
    r.at = *p;
    const char *obstacle = plan_subject(pl, s, &r);
    if (obstacle && p->op == OP_BUILD && p->threads == 1 && !pl->chosen->values[AXIS_STRATEGY]) {
        r.at = *p;
        r.at.strategy = STRATEGY_NONE; /* one thread can do without */
        obstacle = plan_subject(pl, s, &r);
    }
    obstacle = obstacle ? obstacle : too_dear(pl, s, &r.at);
    if (obstacle) {
        omit(pl, was_asked_for(pl, AXIS_SUBJECT) || (pl->chosen->rates && !pl->block->is_contest),
             "%s where %s", r.at.subject, obstacle);
        return;
    }
    for (axis a = 0; a < AXES; a++) {
        const char *idle = a == AXIS_BACKEND && !s->has_backends
                               ? "none of the subjects has a choice of backend"
                               : why_axis_is_idle(a, p);
        if (was_asked_for(pl, a)) {
            effects_tell(&pl->effects, a, pl->values[a], idle);
        }
    }
    if (g_hash_table_add(pl->names, (void *)point_name(&r.at))) {
        results_add(pl->plan, &r);
    }
}

static void add_builds(planner *pl, const point *p) {
    const char *name = p->layout;
    const subject *s = subject_for(name, p->backend, p->backend_asked, 0);
    if (how_to_get(name)) {
        const registry_row *row = registry_at(registry_rank(name));
        omit(pl, true, "%s is not in this build; %s", row->kind == KIND_PEER ? row->family : name,
             how_to_get(name));
    } else if (!s) {
        omit(pl, was_asked_for(pl, AXIS_BACKEND), "%s has no build for %s", name, p->backend);
    }
    for (size_t i = 1; s; s = subject_for(name, p->backend, p->backend_asked, i++)) {
        add_point(pl, s, p);
    }
}

static point point_of_values(const planner *pl) {
    point p = usual_point();
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        set_field_number(&fields[a], &p, pl->values[a]->number);
    }
    p.target_fpr = pl->values[AXIS_BITS]->rate;
    p.backend_asked = *pl->values[AXIS_BACKEND]->name != '\0';
    p.backend = p.backend_asked ? pl->values[AXIS_BACKEND]->name : pl->session->backend;
    p.layout = pl->values[AXIS_SUBJECT]->name;
    p.k = (uint64_t)pl->values[AXIS_SUBJECT]->number;
    p.k_asked = p.k != 0;
    if (p.filters > 1 && p.access == ACCESS_BATCH && !pl->chosen->values[AXIS_ACCESS]) {
        p.access = ACCESS_SINGLE;
    }
    return p;
}

static bool add_combination(planner *pl) {
    const char *const *chosen = pl->chosen->values;
    const key_file *file = pl->session->file;
    point p = point_of_values(pl);
    uint64_t size = p.size_bytes;
    const char *obstacle = settle_combination(&p);
    if (obstacle) {
        omit(pl,
             chosen[AXIS_OP] || chosen[AXIS_ACCESS] || chosen[AXIS_FILTERS] ||
                 chosen[AXIS_FAN_OUT] || chosen[AXIS_STRATEGY] || chosen[AXIS_STRIDE],
             "%s", obstacle);
        return true;
    }
    if (p.size_bytes != size) {
        note("%s makes %u filters of %u whole cache line%s each, so they take %s",
             as_bytes((double)size).text, (unsigned)p.filters,
             (unsigned)(p.size_bytes / p.filters / 64), p.size_bytes / p.filters == 64 ? "" : "s",
             as_bytes((double)p.size_bytes).text);
    }
    if (file && point_members(&p) > file->usable) { /* keys are never made up to fill a filter */
        return fail("too few keys for %s at %g bits a key: it holds %zu, and %zu of the file's can "
                    "be inserted",
                    as_bytes((double)p.size_bytes).text, p.bits_per_key, (size_t)point_members(&p),
                    file->usable);
    }
    add_builds(pl, &p);
    return true;
}

/* With a key file, sizes that its keys cannot fill give way to the largest that they can. */
static void fit_sizes_to_file(planner *pl) {
    axis_values *sizes = &pl->axes[AXIS_SIZE];
    for (size_t i = 0; i < sizes->count; i++) {
        if (sizes->items[i].number > (double)pl->fitted_size) {
            note("the keys are too few for %s; measuring the %s that they fill instead",
                 as_bytes(sizes->items[i].number).text, as_bytes((double)pl->fitted_size).text);
            sizes->items[i].number = (double)pl->fitted_size;
        }
    }
}

static sweep_status expand_block(planner *pl) {
    double combinations = 1;
    for (axis a = 0; a < AXES; a++) {
        combinations *= (double)pl->axes[a].count;
    }
    if (combinations >
        3.0 * (double)MOST_POINTS) { /* strategies triple the count, then mostly merge */
        complain("the sweep has more than %d points; narrow an axis", MOST_POINTS);
        return SWEEP_WRONG_USAGE;
    }
    if (pl->session->file && !pl->chosen->values[AXIS_SIZE]) {
        fit_sizes_to_file(pl);
    }
    for (size_t index = 0; index < (size_t)combinations; index++) {
        for (size_t a = AXES, rest = index; a-- > 0; rest /= pl->axes[a].count) {
            pl->values[a] = &pl->axes[a].items[rest % pl->axes[a].count];
        }
        if (!add_combination(pl)) {
            return SWEEP_CANNOT_RUN;
        }
    }
    return SWEEP_OK;
}

static sweep_status find_fitted_size(planner *pl) {
    const axis_values *bits = &pl->axes[AXIS_BITS], *loads = &pl->axes[AXIS_LOAD];
    for (size_t i = 0; pl->session->file && i < bits->count * loads->count; i++) {
        double bytes = (double)pl->session->file->usable / loads->items[i / bits->count].number *
                       bits->items[i % bits->count].number / 8;
        pl->fitted_size = smaller(pl->fitted_size, larger(64, (uint64_t)bytes / 64 * 64));
    }
    return SWEEP_OK;
}

static bool parse_block(planner *pl) {
    const sweep_block *chosen = pl->chosen;
    /* Either way of giving densities replaces both of the preset's. */
    const sweep_block *densities = chosen->values[AXIS_BITS] || chosen->rates ? chosen : pl->block;
    for (axis a = 0; a < AXES; a++) {
        const char *typed = a == AXIS_BITS          ? densities->values[a]
                            : chosen->values[a]     ? chosen->values[a]
                            : pl->implied.values[a] ? pl->implied.values[a]
                                                    : pl->block->values[a];
        if (!parse_axis(pl->session, a, typed, pl->base->largest_size, &pl->axes[a])) {
            return false;
        }
    }
    if (densities->rates && !densities->values[AXIS_BITS]) {
        pl->axes[AXIS_BITS].count = 0; /* not the usual density too */
    }
    return !densities->rates || parse_rates(densities->rates, &pl->axes[AXIS_BITS]);
}

static sweep_status for_each_block(planner *pl, sweep_status (*visit)(planner *)) {
    sweep_status status = SWEEP_OK;
    for (size_t i = 0; status == SWEEP_OK && (pl->block = preset_block(pl->base, i)); i++) {
        status = parse_block(pl) ? visit(pl) : SWEEP_WRONG_USAGE;
    }
    return status;
}

/* Some axes refine one value of another. Giving one asks for that value, if the preset lacks it. */
static sweep_block implied_by(const preset *base, const sweep_block *chosen) {
    static const struct {
        axis given, refined;
        const char *value;
    } refinements[] = {{AXIS_KEY_BYTES, AXIS_KEYS, "strings"},
                       {AXIS_STRIDE, AXIS_KEYS, "strides"},
                       {AXIS_STRATEGY, AXIS_OP, "build"},
                       {AXIS_FAN_OUT, AXIS_ACCESS, "dependent,each"}};
    sweep_block implied = {0};
    for (size_t i = 0; i < COUNT_OF(refinements); i++) {
        if (chosen->values[refinements[i].given] &&
            !preset_has(base, refinements[i].refined, refinements[i].value)) {
            implied.values[refinements[i].refined] = refinements[i].value;
        }
    }
    return implied;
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

static int sweep_order(const void *a, const void *b) {
    const point *x = a, *y = b;
    int order = compare_axes(x, y, AXIS_BACKEND);
    order = order ? order : (int)registry_rank(x->layout) - (int)registry_rank(y->layout);
    return order ? order : strcmp(x->subject, y->subject);
}

sweep_status plan_sweep(const session *s, const preset *base, const sweep_block *chosen,
                        results *plan) {
    g_autofree planner *pl = g_new0(planner, 1);
    g_autoptr(GHashTable) names = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GString) omission = g_string_new("this CPU has no narrower vectors");
    *pl = (planner){s,    base,  chosen,   implied_by(base, chosen),
                    plan, names, omission, .fitted_size = UINT64_MAX};
    sweep_status status = for_each_block(pl, find_fitted_size);
    status = status == SWEEP_OK ? for_each_block(pl, expand_block) : status;
    if (status == SWEEP_OK && !(plan->count ? effects_check(&pl->effects)
                                            : fail("nothing to measure: %s", omission->str))) {
        status = SWEEP_WRONG_USAGE;
    }
    if (status == SWEEP_OK) {
        qsort(plan->records, plan->count, sizeof *plan->records, sweep_order);
    }
    effects_free(&pl->effects);
    return status;
}

bool drop_failed_subjects(results *run) {
    size_t before = run->count;
    run->count = 0;
    for (size_t i = 0; i < before; i++) {
        const registry_row *row = registry_at(registry_rank(run->records[i].at.layout));
        if (!row || !row->failed) {
            run->records[run->count++] = run->records[i];
        }
    }
    json_t *names = json_array();
    for (size_t i = 0; registry_at(i); i++) {
        if (registry_at(i)->failed) {
            json_array_append_new(names, json_string(registry_at(i)->name));
        }
    }
    json_object_set_new(run->context, "failed", names);
    return run->count < before;
}

size_t group_length(const record *records, size_t count) {
    size_t length = 1;
    while (length < count && compare_axes(&records[0].at, &records[length].at, AXIS_OP) == 0) {
        length++;
    }
    return length;
}
