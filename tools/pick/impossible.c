#include "impossible.h"
#include "ranking/candidate.h"

/* The least memory in which some layout meets the rate; infinite if none does. */
static double memory_for(const need *n, double fpr) {
    return least_memory(
        &(need){n->count, fpr, .miss_ns = NAN, .updates = n->updates, .workload = n->workload});
}

static bool meets_rate(const need *n, double fpr) {
    double memory = memory_for(n, fpr);
    return isfinite(memory) && (n->memory == 0 || memory <= n->memory);
}

/* Advice is rounded for printing, so it is raised until what the user would type back is enough. */
static phrase at_least(double value, phrase (*format)(double), unit kind) {
    double raised = value, typed = 0;
    while (parse_quantity("fpr", format(raised).text, kind, 0, INFINITY, &typed) && typed < value) {
        raised *= 1.001;
    }
    return format(raised);
}

/* The library is asked, since hash widths and size limits bound the rate as well as memory does. */
static bool find_lowest_rate(const need *n, phrase *rate) {
    double refused = highest_rate(n), met = HIGHEST_USEFUL_RATE;
    if (refused >= met || !meets_rate(n, met)) {
        return false;
    }
    while (met > 1.0001 * refused) {
        double middle = sqrt(met) * sqrt(refused);
        *(meets_rate(n, middle) ? &met : &refused) = middle;
    }
    *rate = at_least(met, as_percent, UNIT_RATE);
    return true;
}

void explain_impossible(const need *n) {
    bool deletes = n->updates == UPDATES_DELETES;
    g_autoptr(GString) words = g_string_new("");
    g_string_printf(words, "no filter %sholds %s keys",
                    deletes ? "that deletes keys, and can do this work, " : "",
                    as_count((double)n->count).text);
    if (n->memory > 0) {
        g_string_append_printf(words, " in %s", as_bytes(n->memory).text);
    }
    g_string_append_printf(words, " at a rate of %s%s", as_percent(highest_rate(n)).text,
                           n->fpr > 0 ? "" : " or less");
    if (deletes) {
        complain(
            "%s; blockbloom's layouts cannot delete, and the cuckoo filters have three fixed sizes",
            words->str);
        return;
    }
    double memory = memory_for(n, highest_rate(n));
    bool too_large = isinf(memory) && bb_plan_filter(&(bb_options){.capacity = keys_a_filter(n),
                                                                   .fpr = highest_rate(n),
                                                                   .layout = BB_LAYOUT_CLASSIC},
                                                     &(bb_plan){0}) == BB_ERROR_TOO_LARGE;
    if (too_large) {
        g_string_append_printf(words, "; one is limited to %s, so split the keys among several",
                               as_bytes((double)BB_MAX_SIZE_BYTES).text);
    }
    phrase rate;
    bool found = find_lowest_rate(n, &rate);
    if (isfinite(memory)) {
        g_string_append_printf(words, "; the nearest possible is --memory '%s'",
                               at_least(memory, as_bytes, UNIT_BYTES).text);
    }
    if (found) {
        g_string_append_printf(words, "%s --fpr %s",
                               isfinite(memory) ? ", or" : "; the nearest possible is", rate.text);
    } else if (isinf(memory) && !too_large) {
        g_string_append(words, "; raise both --fpr and --memory");
    }
    complain("%s", words->str);
}
