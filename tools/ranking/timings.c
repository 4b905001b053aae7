#include "timings.h"
#include "plans.h"

#include <string.h>

/* A time is carried this factor beyond the sizes that were measured, and no further. */
constexpr double REACH = 2.0;

/* Added to the gap of a size that lies beyond a kernel's, so that any bracket is narrower. */
constexpr double OUTSIDE = 100.0;

typedef struct {
    double bytes, bits_per_key;
    timing time;
} sample;

typedef struct {
    point kernel;
    double lines; /* that a key touches; NaN if that is not known */
    GArray *samples;
} curve;

struct timings {
    uint64_t caches[DATA_CACHES];
    GArray *curves;
};

#define EACH_CURVE(c, t)                                \
    for (curve *c = (curve *)(void *)(t)->curves->data; \
         (t)->curves->len && c < &g_array_index((t)->curves, curve, (t)->curves->len); c++)

timings *timings_new(const uint64_t *caches) {
    timings *t = g_new(timings, 1);
    memcpy(t->caches, caches, sizeof t->caches);
    t->curves = g_array_new(FALSE, FALSE, sizeof(curve));
    return t;
}

void timings_free(timings *t) {
    EACH_CURVE(c, t) {
        g_array_unref(c->samples);
    }
    g_array_unref(t->curves);
    g_free(t);
}

void timings_add(timings *t, const point *kernel, double bytes, double bits_per_key, timing time) {
    sample added = {bytes, bits_per_key, time};
    EACH_CURVE(c, t) {
        if (c->kernel.k == kernel->k && same_build(&c->kernel, kernel)) {
            g_array_append_val(c->samples, added);
            return;
        }
    }
    bb_layout layout = is_ours(kernel) ? find_layout(kernel->family) : BB_LAYOUT_AUTO;
    curve first = {*kernel, layout ? lines_touched(layout, (unsigned)kernel->k) : NAN,
                   g_array_new(FALSE, FALSE, sizeof(sample))};
    g_array_append_val(first.samples, added);
    g_array_append_val(t->curves, first);
}

/* ---- One kernel's own times ---- */

/* A kernel's samples on either side of a size; the same one twice where it stands alone. */
typedef struct {
    const sample *below, *above;
    double gap; /* the logarithm of its width; infinite if it says nothing of that size */
    timing time;
} bracket;

static double distance(double a, double b) {
    return fabs(log(a / b));
}

static double mix(double from, double to, double share) {
    return from + share * (to - from);
}

/* The time at the `share` of the way from one sample to the other. */
static timing between(const sample *below, const sample *above, interval share) {
    interval from = below->time.ns, to = above->time.ns;
    double ends[] = {mix(from.value, to.value, share.low), mix(from.value, to.value, share.high)};
    const char *unstable = share.value < 0.9 ? below->time.unstable : "";
    return (timing){{mix(from.value, to.value, share.value), mix(from.low, to.low, share.value),
                     mix(from.high, to.high, share.value)},
                    fmin(ends[0], ends[1]),
                    fmax(ends[0], ends[1]),
                    below->bytes,
                    above->bytes,
                    .unstable = !*unstable && share.value > 0.1 ? above->time.unstable : unstable};
}

/* The time should be level while the filter fits a cache, of which the keys take about half, and
 * then follow the share of probes that miss, which is 1 - room / size. But a cache may be shared
 * or keep more than it should, so the rise may come just after the one size or just before the
 * other. */
static interval share_of_rise(const uint64_t *caches, double below, double bytes, double above) {
    double room = below;
    for (size_t level = 0; level < DATA_CACHES; level++) {
        double half = (double)caches[level] / 2;
        room = 1.1 * half < above ? fmax(room, half) : room;
    }
    double share = bytes <= room ? 0 : (1 - room / bytes) / (1 - room / above);
    return (interval){share, fmin(share, pow(bytes / above, 6)),
                      fmax(share, 1 - pow(below / bytes, 6))};
}

/* A slightly further size is a better witness than another density, or an unstable time. */
static double misfit(const sample *s, double bytes, double bits) {
    return distance(s->bytes, bytes) + distance(s->bits_per_key, bits) / 2 +
           (*s->time.unstable ? log(1.4) : 0);
}

static bracket find_bracket(const timings *t, const curve *c, double bytes, double bits) {
    const sample *sides[2] = {nullptr, nullptr};
    for (guint i = 0; i < c->samples->len; i++) {
        const sample *s = &g_array_index(c->samples, sample, i), **kept = &sides[s->bytes > bytes];
        *kept = !*kept || misfit(s, bytes, bits) < misfit(*kept, bytes, bits) ? s : *kept;
    }
    const sample *below = sides[0], *above = sides[1], *only = below ? below : above;
    g_assert(only); /* a curve starts with a sample */
    if (below && above && below->bytes < bytes) {
        return (bracket){
            below, above, distance(below->bytes, above->bytes),
            between(below, above, share_of_rise(t->caches, below->bytes, bytes, above->bytes))};
    }
    double off = distance(only->bytes, bytes), last_cache = (double)t->caches[DATA_CACHES - 1];
    bool level = fmax(bytes, only->bytes) <= (double)t->caches[0] ||
                 (last_cache > 0 && fmin(bytes, only->bytes) >= (double)BEYOND_CACHES * last_cache);
    bracket b = {only, only,
                 off == 0                     ? 0
                 : level || off <= log(REACH) ? OUTSIDE + off
                                              : INFINITY,
                 between(only, only, (interval){0})};
    b.time.extrapolated = !level && off > log(1.25);
    return b;
}

/* ---- Following another kernel ---- */

static double off_its_samples(bracket b, double bytes) {
    return isinf(b.gap) ? INFINITY
                        : fmin(distance(b.below->bytes, bytes), distance(b.above->bytes, bytes));
}

/* From one sample, the guide's rise is added if the two wait for as many lines. But work does not
 * always overlap with waiting, so elsewhere the rise may multiply, and the slower reading counts:
 * no kernel may win for having been measured less. */
static timing carry(const sample *own, double guide_there, timing guide, bool adds) {
    double values[] = {guide.ns.value, guide.least, guide.most}, sums[3], products[3];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        sums[i] = own->time.ns.value + values[i] - guide_there;
        products[i] = own->time.ns.value * values[i] / guide_there;
        sums[i] = values[i] < guide_there ? fmax(sums[i], products[i]) : sums[i];
        products[i] = adds && values[i] >= guide_there ? sums[i] : products[i];
    }
    double ns = fmax(sums[0], products[0]), scale = ns / guide.ns.value;
    guide.ns =
        (interval){ns, fmin(scale * guide.ns.low, ns - own->time.ns.value + own->time.ns.low),
                   fmax(scale * guide.ns.high, ns - own->time.ns.value + own->time.ns.high)};
    guide.least = fmin(sums[1], products[1]);
    guide.most = fmax(sums[2], products[2]);
    guide.unstable = *guide.unstable ? guide.unstable : own->time.unstable;
    return guide;
}

/* The kernel's time if it rises as the guide's does, whose time at this size is `here`. The gap
 * says how well the guide serves. Subjects hide the wait for memory unequally well, so another k of
 * the same one serves best, unless it was timed much further from this size. */
static bracket follow(const timings *t, const curve *c, bracket own, const curve *guide,
                      bracket here, double bytes, double bits) {
    bool as_many_lines = fabs(guide->lines / c->lines - 1) < 0.1;
    bool kin = as_many_lines || g_str_equal(guide->kernel.family, c->kernel.family);
    if (here.gap >= own.gap ||
        (own.below == own.above && !kin && distance(own.below->bytes, bytes) > log(REACH))) {
        return own;
    }
    bracket from = find_bracket(t, guide, own.below->bytes, bits);
    bracket to = find_bracket(t, guide, own.above->bytes, bits);
    own.gap = here.gap + off_its_samples(from, own.below->bytes) +
              off_its_samples(to, own.above->bytes) + (kin ? 0 : 0.5) + (as_many_lines ? 0 : 0.1) +
              (same_build(&guide->kernel, &c->kernel) ? 0.01 : 0.5);
    double start = from.time.ns.value, rise = to.time.ns.value - start;
    if (own.below == own.above) {
        own.time =
            carry(own.below, start, here.time, as_many_lines && c->kernel.access != ACCESS_SINGLE);
    } else if (rise > 0.1 * start) {
        interval share = {CLAMP((here.time.ns.value - start) / rise, 0, 1),
                          CLAMP((here.time.least - start) / rise, 0, 1),
                          CLAMP((here.time.most - start) / rise, 0, 1)};
        own.time = between(own.below, own.above, share);
        own.time.below = here.time.below;
        own.time.above = here.time.above;
    } else {
        own.gap = INFINITY;
    }
    return own;
}

/* The best reading of the kernel's time, and in `*chosen` the guide that gave it, if any. */
static bracket follow_best(const timings *t, const curve *c, double bytes, double bits,
                           const curve **chosen) {
    const bracket own = find_bracket(t, c, bytes, bits);
    bracket best = own;
    *chosen = nullptr;
    EACH_CURVE(guide, t) {
        bracket followed =
            follow(t, c, own, guide, find_bracket(t, guide, bytes, bits), bytes, bits);
        *chosen = followed.gap < best.gap ? guide : *chosen;
        best = followed.gap < best.gap ? followed : best;
    }
    return best;
}

static bool time_of_curve(const timings *t, const curve *c, double bytes, double bits,
                          timing *time) {
    const curve *guide, *guides_guide;
    bracket best = follow_best(t, c, bytes, bits, &guide);
    *time = best.time;
    if (guide) { /* its own sizes may be far apart, with a stranger's in between */
        bracket here = follow_best(t, guide, bytes, bits, &guides_guide);
        *time = follow(t, c, find_bracket(t, c, bytes, bits), guide, here, bytes, bits).time;
    }
    return isfinite(best.gap);
}

bool estimate_time(const timings *t, const point *kernel, double bytes, double bits_per_key,
                   timing *time) {
    const curve *fewer = nullptr, *more = nullptr;
    EACH_CURVE(c, t) {
        uint64_t k = c->kernel.k;
        if (same_build(&c->kernel, kernel)) {
            fewer = k <= kernel->k && (!fewer || k > fewer->kernel.k) ? c : fewer;
            more = k >= kernel->k && (!more || k < more->kernel.k) ? c : more;
        }
    }
    if (!fewer || !more || !time_of_curve(t, more, bytes, bits_per_key, time)) {
        return false;
    }
    timing other = *time;
    if (fewer != more && !time_of_curve(t, fewer, bytes, bits_per_key, &other)) {
        return false;
    }
    time->least = other.least = fmin(time->least, other.least);
    *time = other.ns.value > time->ns.value ? other : *time;
    /* A disturbance only slows, so a range that rests on an unstable time takes in its low end. */
    time->least *= *time->unstable && time->below != bytes ? time->ns.low / time->ns.value : 1;
    if (is_rough(*time)) { /* its ends were timed apart, and may each be a tenth out */
        time->least /= 1.1;
        time->most *= 1.1;
    }
    return true;
}
