#include "slices.h"
#include "base/stats.h"

/* A disturbance that outlasts this many times the slices wanted is better waited out. */
enum { MOST_ATTEMPTS = 2 };

static uint64_t count_of(const slice_tally *tally, disturbance verdict) {
    return tally->spans[verdict] ? tally->spans[verdict]->len : 0;
}

void tally_slice(slice_tally *tally, span slice, disturbance verdict) {
    if (!tally->spans[verdict]) {
        tally->spans[verdict] = g_array_new(false, false, sizeof(span));
    }
    g_array_append_val(tally->spans[verdict], slice);
    tally->taken++;
}

bool tally_is_complete(const slice_tally *tally) {
    if (tally->taken % tally->parts != 0) {
        return false;
    }
    /* A part cannot be taken again without its whole pass, so most of them will do. */
    uint64_t enough = tally->wanted - (tally->parts > 1 ? tally->wanted / 4 : 0);
    return count_of(tally, UNDISTURBED) >= enough || tally->taken >= MOST_ATTEMPTS * tally->wanted;
}

/* The median also sheds the cold slice that follows a lost turn, but needs slices that are alike.
 */
static sample sample_of(const GArray *spans, bool alike) {
    g_autofree double *each = g_new(double, spans->len);
    span total = {0, 0};
    for (size_t i = 0; i < spans->len; i++) {
        span slice = g_array_index(spans, span, i);
        each[i] = slice.seconds / slice.keys;
        total = (span){total.seconds + slice.seconds, total.keys + slice.keys};
    }
    double seconds_a_key = alike ? sort_for_median(each, spans->len) : total.seconds / total.keys;
    return (sample){.ns_per_key = 1e9 * seconds_a_key,
                    .slice_seconds = seconds_a_key * total.keys / spans->len,
                    .kept = spans->len};
}

sample tally_finish(slice_tally *tally) {
    disturbance mildest = DISTURBANCES, commonest = CORE_SHARED;
    for (int d = DISTURBANCES - 1; d >= 0; d--) {
        mildest = count_of(tally, (disturbance)d) ? (disturbance)d : mildest;
        if (d != UNDISTURBED && count_of(tally, (disturbance)d) > count_of(tally, commonest)) {
            commonest = (disturbance)d;
        }
    }
    sample result = sample_of(tally->spans[mildest], tally->parts == 1);
    result.spoiled = tally->taken - result.kept;
    result.flaw = 4 * count_of(tally, UNDISTURBED) >= tally->wanted ? UNDISTURBED : commonest;
    for (size_t d = 0; d < DISTURBANCES; d++) {
        g_clear_pointer(&tally->spans[d], g_array_unref);
    }
    return result;
}

void take_slices(slicer *s, unsigned thread, void *worker, core_gauge *gauge) {
    for (uint64_t slice = 0; !s->complete; slice++) {
        if (s->prepare) {
            s->prepare(worker, slice);
        }
        barrier_wait(&s->gate, s->threads);
        watch started = watch_start(gauge);
        span timed = s->work(worker, slice);
        atomic_fetch_or(&s->verdicts, 1U << watch_stop(&started, timed.seconds));
        barrier_wait(&s->gate, s->threads);
        if (thread == 0) {
            int worst = g_bit_nth_msf(atomic_exchange(&s->verdicts, 0), -1);
            tally_slice(&s->tally, timed, (disturbance)worst);
            s->complete = tally_is_complete(&s->tally);
        }
        barrier_wait(&s->gate, s->threads);
    }
}
