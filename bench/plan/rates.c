#include "rates.h"
#include "subjects/subject.h"

#include <inttypes.h>
#include <math.h>

constexpr double CONTEST_MEMORY = 1.1;

/* Vectors set a key's bits four or eight at a time, so a k in between is no faster. */
enum { K_STEP = 4 };

double memory_over_classic(const record *r) {
    return r->real_bits_per_key / r->at.bits_per_key;
}

/* The search takes dozens of plans, and a sweep repeats it for every build and way of calling, so
 * its answers are kept until exit. */
static const char *find_bytes_for_rate(const subject *s, record *r) {
    static GHashTable *known;
    known = known ? known : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    point *p = &r->at;
    g_autofree char *request =
        g_strdup_printf("%s %" PRIu64 " %" PRIu64 " %" PRIu64 " %a", s->is.name, p->k, p->capacity,
                        p->filters, p->target_fpr);
    if (!g_hash_table_contains(known, request)) {
        record sized = *r;
        sized.at.load = 1; /* the rate is for the capacity */
        const char *obstacle = plan_point_for_rate(s, p->target_fpr, &sized);
        if (obstacle) {
            return obstacle;
        }
        g_hash_table_insert(known, g_strdup(request),
                            g_memdup2(&sized.at.size_bytes, sizeof(uint64_t)));
    }
    p->bytes_for_rate = *(const uint64_t *)g_hash_table_lookup(known, request);
    return nullptr;
}

const char *plan_for_target(const subject *s, record *r) {
    record plain = *r;
    if (!plan_point(s, &plain) && isnan(plain.fpr_model)) {
        if (!s->is.is_no_filter && !plain.at.sizes_itself) {
            note("%s promises no rate, so for each it gets the memory of a classic filter",
                 s->is.name);
        }
        *r = plain;
        return nullptr;
    }
    r->at.subject = plain.at.subject; /* for a refusal */
    const char *obstacle = find_bytes_for_rate(s, r);
    return obstacle ? obstacle : plan_point(s, r);
}

/* Whether the subject meets the rate with that k, in the memory that a contest allows. */
static bool fits_contest(const subject *s, record r, uint64_t k) {
    r.at.k = k;
    r.at.load = 1;
    r.at.bytes_for_rate = (uint64_t)(CONTEST_MEMORY * (double)r.at.size_bytes) / 64 * 64;
    return !plan_point(s, &r) && r.fpr_model <= r.at.target_fpr;
}

const char *plan_for_contest(const subject *s, record *r) {
    record lowest = *r;
    const char *obstacle = plan_for_target(s, r);
    if (obstacle || memory_over_classic(r) > CONTEST_MEMORY) {
        return obstacle ? obstacle : "it needs over a tenth more memory than a classic filter";
    }
    const bool has_choice = !lowest.at.k_asked && r->at.updates != UPDATES_STATIC;
    for (uint64_t k = K_STEP; has_choice && k < r->at.k + K_STEP; k += K_STEP) {
        if (k != r->at.k && fits_contest(s, lowest, k)) {
            lowest.at.k = k;
            lowest.at.k_asked = true;
            *r = lowest;
            return plan_for_target(s, r);
        }
    }
    return nullptr;
}
