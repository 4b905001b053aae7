/* Turns a request into a layout, a k and a size, by searching the model. */
#include "layout.h"

#include <math.h>

#define ARROW_MAX_BYTES (UINT64_C(128) << 20)
#define AUTOMATIC_MEMORY_ALLOWANCE 1.25
enum { ARROW_MIN_BYTES = 32, DEFAULT_K = 8 };

static bool takes_k(const bb_options *request, unsigned k) {
    return (!request->k || request->k == k) &&
           bb_layout_spec_of(request->layout)->geometry(k).sectors;
}

static uint64_t round_size(const bb_options *request, uint64_t size) {
    uint64_t block = bb_layout_spec_of(request->layout)->block_bytes;
    uint64_t rounded = (size + block - 1) / block * block;
    if (!request->arrow_sizes) {
        return rounded;
    }
    uint64_t power = ARROW_MIN_BYTES;
    while (power < rounded) {
        power *= 2;
    }
    return power;
}

/* Finds the k with the lowest rate at plan->size_bytes, starting from plan->k. The rate has one
 * minimum over k, so the walk ends where it stops falling. */
static void settle_k(const bb_options *request, bb_plan *plan) {
    unsigned start = plan->k;
    plan->fpr = bb_predict_fpr(plan->layout, start, plan->size_bytes, request->capacity);
    for (int step = -1; step <= 1 && plan->k == start; step += 2) {
        for (int k = (int)start + step; k >= 1 && k <= BB_MAX_K; k += step) {
            if (!takes_k(request, (unsigned)k)) {
                continue;
            }
            double rate =
                bb_predict_fpr(plan->layout, (unsigned)k, plan->size_bytes, request->capacity);
            if (!(rate < plan->fpr || (step < 0 && rate == plan->fpr))) {
                break;
            }
            plan->k = (unsigned)k;
            plan->fpr = rate;
        }
    }
}

/* The allowed k nearest to the default, or 0. */
static unsigned first_k(const bb_options *request) {
    for (unsigned i = 0; i < BB_MAX_K; i++) {
        unsigned k = (DEFAULT_K - 1 + i) % BB_MAX_K + 1;
        if (takes_k(request, k)) {
            return k;
        }
    }
    return 0;
}

/* Shrinks a plan that meets the rate to the fewest blocks that still do at its k. */
static void shrink(const bb_options *request, bb_plan *plan) {
    uint64_t block = bb_layout_spec_of(plan->layout)->block_bytes;
    uint64_t too_few = 0, enough = plan->size_bytes / block;
    while (enough - too_few > 1) {
        uint64_t middle = too_few + (enough - too_few) / 2;
        double rate = bb_predict_fpr(plan->layout, plan->k, middle * block, request->capacity);
        *(rate <= request->fpr ? &enough : &too_few) = middle;
    }
    plan->size_bytes = enough * block;
}

static bb_status size_for_rate(const bb_options *request, bb_plan *plan) {
    const bb_layout_spec *spec = bb_layout_spec_of(plan->layout);
    double keys = (double)request->capacity;
    uint64_t limit =
        spec->parquet_hash ? (uint64_t)INT32_MAX * spec->block_bytes : BB_MAX_SIZE_BYTES;
    double most = fmin(keys * BB_MAX_BITS_PER_KEY / 8, (double)limit);
    /* No Bloom filter is smaller than log2(1 / rate) bits a key. */
    double size = fmin(-keys * log2(request->fpr) / 8, most);
    for (;;) {
        plan->size_bytes = (uint64_t)ceil(size / spec->block_bytes) * spec->block_bytes;
        settle_k(request, plan);
        if (plan->fpr <= request->fpr) {
            break;
        }
        if (size >= most) {
            bool limited_by_size = most == (double)limit && request->fpr > keys / 0x1p64;
            return limited_by_size || -keys * log2(request->fpr) / 8 > (double)limit
                       ? BB_ERROR_TOO_LARGE
                       : BB_ERROR_UNREACHABLE;
        }
        size = fmin(1.6 * size, most);
    }
    for (unsigned k = 0; k != plan->k;) {
        k = plan->k;
        shrink(request, plan);
        plan->size_bytes = round_size(request, plan->size_bytes);
        settle_k(request, plan);
    }
    return BB_OK;
}

static bb_status plan_layout(const bb_options *request, bb_plan *plan) {
    *plan = (bb_plan){.layout = request->layout, .k = first_k(request)};
    if (plan->k == 0) {
        return BB_ERROR_K;
    }
    if (bb_layout_spec_of(request->layout)->parquet_hash && request->seed) {
        return BB_ERROR_SEED;
    }
    bb_status status;
    if (request->size_bytes) {
        plan->size_bytes = round_size(request, request->size_bytes);
        status = bb_check_shape(plan->layout, plan->k, plan->size_bytes);
        if (status == BB_OK && request->capacity) {
            settle_k(request, plan);
            status = request->fpr > 0 && plan->fpr > request->fpr ? BB_ERROR_UNREACHABLE : BB_OK;
        }
    } else {
        status = size_for_rate(request, plan);
    }
    bool too_large_for_arrow = request->arrow_sizes && plan->size_bytes > ARROW_MAX_BYTES;
    return status == BB_OK && too_large_for_arrow ? BB_ERROR_ARROW_SIZE : status;
}

/* Whether classic would need nearly as much memory for what the plan is asked to deliver. */
static bool is_thrifty(const bb_options *request, const bb_plan *plan) {
    if (request->capacity == 0 || plan->size_bytes <= BB_LINE_BYTES) {
        return true;
    }
    bb_options classic = {.capacity = request->capacity,
                          .size_bytes =
                              (uint64_t)((double)plan->size_bytes / AUTOMATIC_MEMORY_ALLOWANCE),
                          .layout = BB_LAYOUT_CLASSIC};
    bb_plan rival;
    bool sized_by_rate = !request->size_bytes && !request->arrow_sizes;
    return plan_layout(&classic, &rival) != BB_OK ||
           rival.fpr >= (sized_by_rate ? request->fpr : plan->fpr);
}

static bb_status plan_automatic(const bb_options *request, bb_plan *plan) {
#define LAYOUT_ID(name, id, arg) id,
    static const bb_layout fastest_first[] = {BB_LAYOUTS(LAYOUT_ID, _)};
    bb_options attempt = *request;
    bb_status status = BB_ERROR_LAYOUT;
    for (size_t i = 0; i < BB_COUNT(fastest_first); i++) {
        attempt.layout = fastest_first[i];
        if (bb_layout_spec_of(attempt.layout)->automatic) {
            status = plan_layout(&attempt, plan);
            if (status == BB_OK && is_thrifty(&attempt, plan)) {
                break;
            }
        }
    }
    return status;
}

static bb_status plan_request(const bb_options *request, bb_plan *plan) {
    return request->layout == BB_LAYOUT_AUTO ? plan_automatic(request, plan)
                                             : plan_layout(request, plan);
}

bb_status bb_plan_filter(const bb_options *options, bb_plan *plan) {
    if (!options || !plan) {
        return BB_ERROR_ARGUMENT;
    }
    if (options->layout != BB_LAYOUT_AUTO && !bb_layout_spec_of(options->layout)) {
        return BB_ERROR_LAYOUT;
    }
    if (!options->size_bytes && !options->capacity) {
        return BB_ERROR_NO_SIZE;
    }
    if (!(options->fpr >= 0 && options->fpr < 1) || (options->fpr == 0 && !options->size_bytes)) {
        return BB_ERROR_RATE;
    }
    if (options->size_bytes > BB_MAX_SIZE_BYTES) {
        return BB_ERROR_TOO_LARGE;
    }
    bb_options request = *options;
    if (request.fpr > 0 && !request.capacity) {
        /* A rate alone settles the layout and k, which hardly depend on the number of keys. */
        bb_options typical = {
            .capacity = 1000000, .fpr = request.fpr, .layout = request.layout, .k = request.k};
        bb_status status = plan_request(&typical, plan);
        if (status != BB_OK) {
            return status;
        }
        request.layout = plan->layout;
        request.k = plan->k;
    }
    return plan_request(&request, plan);
}
