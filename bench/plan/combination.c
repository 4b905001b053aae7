#include "combination.h"

#include <math.h>

const char *why_axis_is_idle(axis a, const point *p) {
    switch (a) {
    case AXIS_KEY_BYTES:
        return p->keys == KEYS_STRINGS ? nullptr : "it applies to --keys strings";
    case AXIS_STRIDE:
        return p->keys == KEYS_STRIDES ? nullptr : "it applies to --keys strides";
    case AXIS_STRATEGY:
        return p->op == OP_BUILD ? nullptr : "it applies to --ops build";
    case AXIS_HIT_RATE:
    case AXIS_PROBES:
        return looks_up(p) ? nullptr : "it applies to --ops lookup and mixed";
    case AXIS_BATCH:
        return p->access == ACCESS_BATCH ? nullptr
               : p->filters > 1          ? "--filters probes one key a call, not in batches"
                                         : "it applies to --access batch";
    default:
        return nullptr;
    }
}

static const char *obstacle_to_many_filters(const point *p) {
    if (p->filters == 1) {
        return p->fan_out > 1             ? "--fan-outs needs --filters"
               : p->access == ACCESS_EACH ? "'each' access needs --filters"
                                          : nullptr;
    }
    if (p->op != OP_LOOKUP) {
        return "--filters applies to lookups";
    }
    if (p->access == ACCESS_BATCH) {
        return "--filters probes one key a call, not in batches";
    }
    if (p->fan_out > p->filters) {
        return "a fan-out cannot exceed --filters";
    }
    if (p->fan_out > 1 && p->access == ACCESS_SINGLE) {
        return "with a fan-out, access is 'each' for one call or 'dependent' for a call a filter";
    }
    return p->size_bytes / p->filters < 64 ? "--filters leaves less than 64 bytes a filter"
                                           : nullptr;
}

static const char *obstacle_to_writing(const point *p) {
    if (p->op == OP_MIXED && p->threads < 2) {
        return "'mixed' needs a writer and a reader, so 2 threads or more";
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
    return nullptr;
}

/* Each filter gets whole lines, which every layout can use, and the keys that suit them. */
static void share_out(point *p) {
    uint64_t each = p->size_bytes / p->filters / 64 * 64;
    double keys = 8 * (double)each / p->bits_per_key;
    p->size_bytes = each * p->filters;
    p->capacity = larger(1, (uint64_t)(p->filters > 1 ? round(keys) : keys)) * p->filters;
}

const char *settle_combination(point *p) {
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        if (why_axis_is_idle(a, p)) {
            set_field_number(&fields[a], p, fields[a].usual);
        }
    }
    if (p->op != OP_BUILD && p->op != OP_LOOKUP && p->threads > 1) {
        p->strategy = STRATEGY_SHARED;
    }
    const char *obstacle = obstacle_to_many_filters(p);
    obstacle = obstacle ? obstacle : obstacle_to_writing(p);
    if (obstacle) {
        return obstacle;
    }
    share_out(p);
    /* Absent keys and fresh ones need room beyond the members. */
    bool repeats = p->keys == KEYS_STRIDES && point_members(p) > UINT64_MAX / p->stride / 4;
    return repeats ? "so many keys at that stride do not fit in 64 bits" : nullptr;
}
