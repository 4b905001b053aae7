#include "findings.h"
#include "figures.h"
#include "records/slice.h"

#include <math.h>
#include <string.h>

/* A layout that needs more than this times classic's memory for the same rate cannot win. */
#define MOST_MEMORY 1.25
#define TIE 1.05

enum { MAX_VERDICTS = 10 };

typedef struct {
    const char *situation;
    const record *winner, *classic; /* classic may be NULL */
    const record *spendthrift;      /* clearly faster, but with too much memory; or NULL */
    const char *tied;
} verdict;

/* How many times classic's memory the layout needs, for classic's rate at this density. */
static double memory_price(const record *r) {
    const uint64_t keys = 1000000;
    bb_plan classic, own;
    bb_options base = {.capacity = keys,
                       .layout = BB_LAYOUT_CLASSIC,
                       .size_bytes = (uint64_t)(fmin(r->at.bits_per_key, 64) * (double)keys / 8)};
    bool known = bb_plan_filter(&base, &classic) == BB_OK &&
                 bb_plan_filter(&(bb_options){.capacity = keys,
                                              .fpr = classic.fpr,
                                              .layout = find_layout(r->at.layout)},
                                &own) == BB_OK;
    return known ? fmax(1, (double)own.size_bytes / (double)classic.size_bytes) : INFINITY;
}

static const char *describe_price(const record *r) {
    double price = memory_price(r);
    return isfinite(price) ? text("%.0f%% more", 100 * (price - 1)) : "far more";
}

/* `best` is the one to beat, or NULL. */
static const record *fastest(slice rivals, const record *best, double most_memory) {
    for (size_t i = 0; i < rivals.count; i++) {
        const record *r = rivals.records[i];
        if ((!best || r->mkeys_per_s > best->mkeys_per_s) &&
            (isinf(most_memory) || memory_price(r) <= most_memory)) {
            best = r;
        }
    }
    return best;
}

static verdict judge(const results *run, const record *any) {
    const point *where = &any->at;
    slice rivals = slice_like(run, where, VARY_SUBJECT, is_layout_record);
    const record *outright = fastest(rivals, any, INFINITY);
    const record *thrifty = fastest(rivals, NULL, MOST_MEMORY);
    const record *leader = thrifty ? thrifty : outright;
    verdict v = {text("%s %s in %s", axis_label(AXIS_ACCESS, where), axis_label(AXIS_OP, where),
                      describe_size(run, where->size_bytes)),
                 leader, find_in(rivals, "classic", where, 0),
                 outright->mkeys_per_s > TIE * TIE * leader->mkeys_per_s ? outright : NULL, ""};
    /* First find the smallest of the tied, then name the rest. */
    for (int naming = 0; naming < 2; naming++) {
        for (size_t i = 0; i < rivals.count; i++) {
            const record *r = rivals.records[i];
            if (r == v.winner || r == v.spendthrift || TIE * r->mkeys_per_s < leader->mkeys_per_s) {
                continue;
            }
            if (naming) {
                v.tied = text("%s%s%s", v.tied, *v.tied ? ", " : "", r->at.subject);
            } else if (memory_price(r) < memory_price(v.winner)) {
                v.winner = r;
            }
        }
    }
    slice_free(&rivals);
    return v;
}

/* For each way of calling that was measured, a size in cache and the largest. */
static size_t list_verdicts(const results *run, verdict verdicts[MAX_VERDICTS]) {
    const unsigned by_size = VARY_SUBJECT | VARY(AXIS_SIZE);
    slice all =
        choose_slice(run, by_size | VARY(AXIS_OP) | VARY(AXIS_ACCESS), AXES, is_layout_record);
    size_t count = 0;
    const int calls[][2] = {
        {OP_LOOKUP, ACCESS_BATCH},
        {OP_LOOKUP, ACCESS_SINGLE},
        {OP_INSERT, ACCESS_BATCH},
        {all.count ? all.records[0]->at.op : 0, all.count ? all.records[0]->at.access : 0}};
    for (size_t i = 0; all.count && i < COUNT_OF(calls) - (count > 0); i++) {
        point like = all.records[0]->at;
        like.op = calls[i][0];
        like.access = calls[i][1];
        slice rivals = slice_like(run, &like, by_size, is_layout_record),
              sizes = distinct(rivals, AXIS_SIZE);
        size_t cached = 0;
        while (cached + 1 < sizes.count &&
               sizes.records[cached + 1]->at.size_bytes <= context_cache(run, 2) / 4) {
            cached++;
        }
        if (sizes.count) {
            verdicts[count++] = judge(run, sizes.records[cached]);
        }
        if (cached + 1 < sizes.count) {
            verdicts[count++] = judge(run, sizes.records[sizes.count - 1]);
        }
        slice_free(&sizes);
        slice_free(&rivals);
    }
    slice_free(&all);
    return count;
}

static const char *tell_verdict(const verdict *v) {
    const record *r = v->winner;
    const char *sentence = text("For %s, %s %s %s ns a key", v->situation, r->at.subject,
                                v->classic && v->classic != r ? "wins at" : "takes",
                                format_number(r->ns_per_key.value));
    if (v->classic && v->classic != r) {
        sentence = text("%s: %.1fx the speed of classic, for %s memory at the same rate", sentence,
                        r->mkeys_per_s / v->classic->mkeys_per_s, describe_price(r));
    }
    sentence =
        text("%s.%s", sentence, *v->tied ? text(" Within 5%% of the fastest: %s.", v->tied) : "");
    return v->spendthrift
               ? text("%s %s is %.1fx faster still, but needs %s memory.", sentence,
                      v->spendthrift->at.subject, v->spendthrift->mkeys_per_s / r->mkeys_per_s,
                      describe_price(v->spendthrift))
               : sentence;
}

static const char *tell_model(const results *run) {
    size_t rated = 0, inside = 0, unstable = 0;
    for (const record *r = run->records; r < run->records + run->count; r++) {
        bool counts = find_layout(r->at.layout) && r->fpr_probes > 0;
        rated += counts;
        inside += counts && r->fpr_model >= r->fpr.low && r->fpr_model <= r->fpr.high;
        unstable += *r->unstable != '\0';
    }
    return text("%s%zu of the run's %zu timings are unstable.",
                rated ? text("The model's rate lies inside the measured 95%% interval at %zu of "
                             "%zu points of the layouts. ",
                             inside, rated)
                      : "",
                unstable, run->count);
}

size_t list_findings(const results *run, const char *sentences[MAX_FINDINGS]) {
    verdict verdicts[MAX_VERDICTS];
    size_t found = list_verdicts(run, verdicts), count = 0;
    for (; count < found; count++) {
        sentences[count] = tell_verdict(&verdicts[count]);
    }
    if (found) {
        sentences[count++] =
            text("These are at %s. Ties go to the layout that needs the least memory.",
                 describe_fixed(&verdicts[0].winner->at, VARY(AXIS_SIZE) | VARY(AXIS_OP)));
    }
    sentences[count++] = tell_model(run);
    return count;
}

const char *compare_machine(const results *first, const results *run) {
    json_t *times = json_object();
    for (size_t i = 0; i < first->count; i++) {
        json_object_set_new(times, point_name(&first->records[i].at),
                            json_real(first->records[i].ns_per_key.value));
    }
    double log_sum = 0;
    size_t shared = 0;
    for (const record *r = run->records; r < run->records + run->count; r++) {
        double before = json_real_value(json_object_get(times, point_name(&r->at)));
        log_sum += before > 0 ? log(before / r->ns_per_key.value) : 0;
        shared += before > 0;
    }
    json_decref(times);
    const char *who =
        text("%s (%s, %s)", run_label(run), context_text(run, "cpu"), context_text(run, "backend"));
    return run == first ? text("%s is the yardstick.", who)
           : shared
               ? text("%s runs at %.2fx its speed, as the geometric mean of %zu shared points.",
                      who, exp(log_sum / (double)shared), shared)
               : text("%s shares no point with it; give both the same --sizes.", who);
}

void print_which_layout(const results *run) {
    verdict verdicts[MAX_VERDICTS];
    size_t count = list_verdicts(run, verdicts);
    if (count) {
        printf(
            "Which layout when (%s; memory is for classic's rate):\n\n%-34s %-11s %8s %10s  %s\n",
            describe_fixed(&verdicts[0].winner->at, VARY(AXIS_SIZE) | VARY(AXIS_OP)), "when", "use",
            "ns a key", "vs classic", "memory");
    }
    for (const verdict *v = verdicts; v < verdicts + count; v++) {
        printf("%-34s %-11s %8.2f %10s  %s\n", v->situation, v->winner->at.subject,
               v->winner->ns_per_key.value,
               v->classic ? text("%.1fx", v->winner->mkeys_per_s / v->classic->mkeys_per_s) : "-",
               describe_price(v->winner));
    }
}
