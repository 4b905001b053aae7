/* Turns a request into a layout, a k and a size, by searching the model. */
#include "search.h"
#include "storage/format.h"

#include <math.h>

#define ARROW_MAX_BYTES (UINT64_C(128) << 20)
constexpr double AUTOMATIC_MEMORY_ALLOWANCE = 1.25;
enum { ARROW_MIN_BYTES = 32, DEFAULT_K = 8, LARGE_RIBBON_BYTES = 1 << 18 };

static uint64_t round_size(const bb_options *request, uint64_t size) {
    uint64_t rounded = bb_round_up(size, bb_layout_spec_of(request->layout)->block_bytes);
    if (!request->arrow_sizes) {
        return rounded;
    }
    uint64_t power = ARROW_MIN_BYTES;
    while (power < rounded) {
        power *= 2;
    }
    return power;
}

/* A number of blocks with many divisors, and at most a quarter more than these. bb_shrink can
 * reach any divisor, so they leave smaller gaps than a power of two has. */
static uint64_t foldable_blocks(uint64_t blocks) {
    static const unsigned primes[] = {2, 2, 3, 2, 5, 2, 3, 7};
    uint64_t unit = 1;
    for (size_t i = 0; 4 * unit * primes[i] <= blocks; i = (i + 1) % BB_COUNT(primes)) {
        unit *= primes[i];
    }
    return bb_round_up(blocks, unit);
}

/* The search stops at a size that its best k needs, but a lower k may meet the rate in less: it
 * may meet it only narrowly, or waste less in a small ribbon, which gains rows in steps. No ribbon
 * has a rate below 2^-k, so few are left to try. */
static void narrow_ribbon(bb_search *search, double fpr) {
    bb_search narrower = *search;
    narrower.k_is_fixed = true;
    while (ldexp(1, -(int)--narrower.design.k) <= fpr) {
        if (bb_search_size(&narrower, fpr, (double)search->design.size)) {
            search->design = narrower.design;
            search->rate = narrower.rate;
        }
    }
}

static bb_status size_for_rate(bb_search *search, double fpr) {
    double keys = (double)search->keys, limit = (double)search->design.hash->most_new_bytes;
    double most = fmin(
        fmax(keys * BB_MAX_BITS_PER_KEY / 8, (double)bb_least_size(search->design.spec, BB_MAX_K)),
        limit);
    if (bb_search_size(search, fpr, most)) {
        if (search->design.spec->is_ribbon && !search->k_is_fixed) {
            narrow_ribbon(search, fpr);
        }
        return BB_OK;
    }
    bool limited_by_size = most == limit && fpr > keys / 0x1p64;
    return limited_by_size || -keys * log2(fpr) / 8 > limit ? BB_ERROR_TOO_LARGE
                                                            : BB_ERROR_UNREACHABLE;
}

static bb_search start_search(const bb_options *request, bb_layout layout) {
    const bb_layout_spec *spec = bb_layout_spec_of(layout);
    const unsigned usual_k = spec->geometry(DEFAULT_K).sectors ? DEFAULT_K : 2 * DEFAULT_K;
    bb_design design = {layout, spec, bb_hash_of(spec, request->hash),
                        request->k ? request->k : usual_k, 0};
    return (bb_search){.design = design, .k_is_fixed = request->k != 0, .keys = request->capacity};
}

static bb_status plan_layout(const bb_options *request, bb_plan *plan) {
    bb_search search = start_search(request, request->layout);
    bb_design *design = &search.design;
    bb_options smallest = *request;
    smallest.k = design->k;
    smallest.size_bytes = bb_least_size(design->spec, (unsigned)bb_min(design->k, BB_MAX_K));
    bb_status status = bb_check_options(&smallest);
    if (status == BB_OK && !request->size_bytes) {
        status = size_for_rate(&search, request->fpr);
    }
    if (status != BB_OK) {
        return status;
    }
    uint64_t size = round_size(request, request->size_bytes ? request->size_bytes : design->size);
    const uint64_t least =
        bb_least_size(design->spec, request->k || !request->capacity ? design->k : 1);
    size = size > least ? size : least;
    if (design->spec->is_ribbon && !request->size_bytes && size >= LARGE_RIBBON_BYTES) {
        size = bb_round_up(size, BB_LINE_BYTES); /* which spares its builder a second sort */
        search.k_is_fixed = true;
    }
    if (request->arrow_sizes && size > ARROW_MAX_BYTES) {
        return BB_ERROR_ARROW_SIZE;
    }
    if (size > design->hash->most_new_bytes) {
        return BB_ERROR_TOO_LARGE;
    }
    if (size != design->size) {
        design->size = size;
        if (request->capacity) {
            bb_settle_k(&search);
        }
    }
    *plan = (bb_plan){.layout = design->layout,
                      .k = design->k,
                      .size_bytes = design->size,
                      .fpr = search.rate,
                      .hash = design->hash->id};
    const bool overflows = design->spec->is_ribbon && search.rate == 1;
    return overflows || (request->fpr > 0 && search.rate > request->fpr) ? BB_ERROR_UNREACHABLE
                                                                         : BB_OK;
}

/* Whether classic has a lower rate than this in four fifths of the size. It must keep to the
 * request's k, as the layout that it is compared with does. */
static bool classic_beats(const bb_options *request, uint64_t size, double rate) {
    bb_search rival = start_search(request, BB_LAYOUT_CLASSIC);
    rival.design.size = bb_round_up((uint64_t)((double)size / AUTOMATIC_MEMORY_ALLOWANCE),
                                    rival.design.spec->block_bytes);
    return bb_search_beats(&rival, rate);
}

/* Whether the plan needs at most 1.25 times the memory of classic. */
static bool is_thrifty(const bb_options *request, const bb_plan *plan) {
    if (request->capacity == 0 || plan->size_bytes <= BB_LINE_BYTES ||
        plan->layout == BB_LAYOUT_CLASSIC) {
        return true;
    }
    /* A size that was given buys a better rate than the one asked for. */
    return !classic_beats(request, plan->size_bytes,
                          request->size_bytes ? plan->fpr : request->fpr);
}

/* Whether one line does as well as this plan of several, as it does in a tiny filter. */
static bool one_line_suffices(bb_options request, const bb_plan *several) {
    bb_plan one;
    request.layout = BB_LAYOUT_SECTORIZED;
    return plan_layout(&request, &one) == BB_OK && one.size_bytes <= several->size_bytes &&
           one.fpr <= fmax(request.fpr, several->fpr);
}

/* Whether the default may be this plan, provided that no faster one is. */
static bool is_automatic(const bb_options *request, const bb_plan *plan, unsigned most_k) {
    /* Release 0.1, for which the stirred hash is asked for, has no multiline. */
    const bool suits = plan->layout == BB_LAYOUT_REGISTER ? request->capacity > 0
                       : plan->layout == BB_LAYOUT_MULTILINE
                           ? request->hash != BB_HASH_STIRRED && !one_line_suffices(*request, plan)
                           : true;
    return suits && plan->k <= most_k && is_thrifty(request, plan);
}

/* One line with k = 16, or with bits anywhere in it, is no faster than two lines and needs more
 * memory. So those serve only what is left: a k that was given, or a filter of a few lines. */
static bb_status plan_automatic(const bb_options *request, bb_plan *plan) {
    static const struct {
        bb_layout layout;
        unsigned most_k;
    } fastest_first[] = {{BB_LAYOUT_SECTORIZED, 8},       {BB_LAYOUT_REGISTER, 3},
                         {BB_LAYOUT_MULTILINE, BB_MAX_K}, {BB_LAYOUT_SECTORIZED, BB_MAX_K},
                         {BB_LAYOUT_BLOCKED, BB_MAX_K},   {BB_LAYOUT_CLASSIC, BB_MAX_K}};
    bb_options attempt = *request;
    bb_status status = BB_ERROR_LAYOUT;
    for (size_t i = 0; i < BB_COUNT(fastest_first); i++) {
        attempt.layout = fastest_first[i].layout;
        status = plan_layout(&attempt, plan);
        if (status == BB_OK && is_automatic(&attempt, plan, fastest_first[i].most_k)) {
            break;
        }
    }
    return status;
}

static bb_status plan_request(const bb_options *request, bb_plan *plan) {
    return request->layout == BB_LAYOUT_AUTO ? plan_automatic(request, plan)
                                             : plan_layout(request, plan);
}

/* The layout and k stay, since they are to suit the filter once it has shrunk. */
static bb_status make_foldable(const bb_options *request, bb_plan *plan) {
    bb_design design = start_search(request, plan->layout).design;
    design.k = plan->k;
    design.size =
        foldable_blocks(plan->size_bytes / design.spec->block_bytes) * design.spec->block_bytes;
    if (design.size > design.hash->most_new_bytes) {
        return BB_ERROR_TOO_LARGE;
    }
    plan->size_bytes = design.size;
    plan->fpr = design.spec->model->rate(&design, request->capacity);
    return BB_OK;
}

/* Nothing in them is left to choose, so they give the same filter in every release. */
static bb_options exact_options(bb_options options, const bb_plan *plan) {
    options.layout = plan->layout;
    options.k = plan->k;
    options.size_bytes = plan->size_bytes;
    options.hash = plan->hash;
    if (options.stated_fpr == 0 && bb_format_version(&options) > 1) {
        options.stated_fpr = (float)options.fpr;
    }
    options.capacity = 0;
    options.fpr = 0;
    options.foldable = false;
    return options;
}

bb_status bb_plan_filter(const bb_options *options, bb_plan *plan) {
    if (!options || !plan) {
        return BB_ERROR_ARGUMENT;
    }
    if (options->layout != BB_LAYOUT_AUTO && !bb_layout_spec_of(options->layout)) {
        return BB_ERROR_LAYOUT;
    }
    if (!options->size_bytes && !options->capacity && options->fpr == 0) {
        return BB_ERROR_NO_SIZE;
    }
    if (!(options->fpr >= 0 && options->fpr < 1) || (options->fpr == 0 && !options->size_bytes)) {
        return BB_ERROR_RATE;
    }
    if (options->size_bytes > BB_MAX_SIZE_BYTES) {
        return BB_ERROR_TOO_LARGE;
    }
    bb_options request = *options;
    if ((request.arrow_sizes || request.hash == BB_HASH_PARQUET) &&
        request.layout == BB_LAYOUT_AUTO) {
        request.layout = BB_LAYOUT_PARQUET;
    }
    if (!request.capacity && !request.size_bytes && request.layout == BB_LAYOUT_RIBBON) {
        request.capacity = 1; /* even an empty one passes 2^-k */
    } else if (!request.capacity && !request.size_bytes) {
        request.size_bytes = 1; /* no keys: one block meets any rate */
    } else if (request.fpr > 0 && !request.capacity) {
        /* A rate alone settles the layout and k, which hardly depend on the number of keys. */
        bb_options typical = {.capacity = 1000000,
                              .fpr = request.fpr,
                              .layout = request.layout,
                              .k = request.k,
                              .hash = request.hash};
        bb_status status = plan_request(&typical, plan);
        if (status != BB_OK) {
            return status;
        }
        request.layout = plan->layout;
        request.k = plan->k;
    }
    bb_status status = plan_request(&request, plan);
    /* Arrow's powers of two fold as they are. */
    if (status == BB_OK && request.foldable && !request.arrow_sizes) {
        status = make_foldable(&request, plan);
    }
    if (status == BB_OK) {
        plan->options = exact_options(request, plan);
    }
    return status;
}
