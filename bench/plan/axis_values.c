#include "axis_values.h"
#include "subjects/subject.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static void add(axis_values *out, double number, const char *name) {
    if (out->count < MAX_AXIS_VALUES) {
        out->items[out->count] = (axis_value){number, name};
    }
    out->count++;
}

static uint64_t power_of_two_within(uint64_t size) {
    return UINT64_C(1) << (63 - __builtin_clzll(larger(size, 4 * KIB)));
}

/* A filter well inside each cache, since the keys pass through it too; or well outside them all. */
static uint64_t tier_size(const topology *t, size_t tier, uint64_t largest) {
    static const uint64_t typical[] = {32 * KIB, 1024 * KIB, 32 * MIB};
    if (tier < CACHE_LEVELS) {
        uint64_t cache = t->cache_bytes[tier] ? t->cache_bytes[tier] : typical[tier];
        return power_of_two_within(smaller(cache / (tier ? 4 : 2), largest / 8));
    }
    uint64_t size = clamp(power_of_two_within(8 * last_cache_bytes(t)), 128 * MIB, largest);
    if (size < 4 * last_cache_bytes(t)) {
        note("the last cache is %s, so a %s filter is partly cached; --sizes goes further",
             format_bytes((double)last_cache_bytes(t)), format_bytes((double)size));
    }
    return size;
}

static bool add_sizes(const topology *t, const char *word, uint64_t largest, axis_values *out) {
    static const char *const tiers[] = {"L1", "L2", "L3", "DRAM"};
    for (size_t tier = 0; tier < COUNT_OF(tiers); tier++) {
        if (strcasecmp(word, tiers[tier]) == 0) {
            add(out, (double)tier_size(t, tier, largest), NULL);
            return true;
        }
    }
    if (strcmp(word, "ladder") != 0) {
        return false;
    }
    for (uint64_t size = 8 * KIB; size <= tier_size(t, CACHE_LEVELS, largest); size *= 2) {
        add(out, (double)size, NULL);
    }
    return true;
}

/* "auto" is the values that make a difference on this machine. */
static bool add_automatic(const topology *t, axis a, axis_values *out) {
    if (a == AXIS_THREADS) {
        for (unsigned threads = 1; threads < t->cpus; threads *= 2) {
            add(out, threads, NULL);
            if (threads < t->cores && t->cores < smaller(2 * (uint64_t)threads, t->cpus)) {
                add(out, t->cores, NULL);
            }
        }
        add(out, t->cpus, NULL);
        return true;
    }
    if (a != AXIS_PLACEMENT && a != AXIS_NUMA) {
        return false;
    }
    add(out, 0, NULL);
    if ((a == AXIS_PLACEMENT ? t->packages : t->numa_nodes) > 1) {
        add(out, 1, NULL);
    }
    return true;
}

/* `names` ends with NULL, and "all" stands for the first `all` of them. */
static bool add_names(axis a, const char *word, double k, const char *const *names, size_t all,
                      axis_values *out) {
    int index = 0;
    bool every = strcmp(word, "all") == 0;
    if (!every && !parse_choice(fields[a].option, word, names, &index)) {
        return false;
    }
    for (size_t i = 0; i < (every ? all : 1); i++) {
        add(out, k, names[every ? i : (size_t)index]);
    }
    return true;
}

static bool add_subjects(const char *word, axis_values *out) {
    const char *names[64] = {0};
    size_t layouts = 0;
    for (size_t i = 0; i + 1 < COUNT_OF(names) && subject_name(i); i++) {
        names[i] = subject_name(i);
        layouts += find_layout(names[i]) != BB_LAYOUT_AUTO;
    }
    const char *colon = strchr(word, ':');
    double k = 0;
    return (!colon || parse_quantity("layouts", colon + 1, UNIT_COUNT, 1, BB_MAX_K, &k)) &&
           add_names(AXIS_SUBJECT, text("%.*s", (int)strcspn(word, ":"), word), k, names, layouts,
                     out);
}

static bool add_backends(const char *word, axis_values *out) {
    const char *names[8] = {0};
    unsigned count = 0;
    for (; count + 1 < COUNT_OF(names) && bb_backend_name(count); count++) {
        names[count] = bb_backend_name(count);
    }
    return add_names(AXIS_BACKEND, word, 0, names, count, out);
}

static bool add_word(const session *s, axis a, const char *word, uint64_t largest,
                     axis_values *out) {
    const field *f = &fields[a];
    if (f->type == FIELD_TEXT) {
        return a == AXIS_SUBJECT ? add_subjects(word, out) : add_backends(word, out);
    }
    if ((a == AXIS_SIZE && add_sizes(&s->cpus, word, largest, out)) ||
        (strcmp(word, "auto") == 0 && add_automatic(&s->cpus, a, out))) {
        return true;
    }
    double number = 0;
    int index = 0;
    if (f->choices ? !parse_choice(f->option, word, f->choices, &index)
                   : !parse_quantity(f->option, word, f->unit, f->low, f->high, &number)) {
        return false;
    }
    if (a == AXIS_KEYS && has_file_keys(&(point){.keys = index}) && !s->file) {
        return fail("--keys: '%s' needs --key-file", word);
    }
    /* Whole lines, so that every layout gets the same memory. */
    add(out, f->choices ? index : a == AXIS_SIZE ? 64 * ceil(number / 64) : number, NULL);
    return true;
}

bool parse_axis(const session *s, axis a, const char *typed, uint64_t largest_size,
                axis_values *out) {
    out->count = 0;
    if (!typed && a != AXIS_SUBJECT && a != AXIS_STRATEGY) {
        add(out, fields[a].usual, "");
        return true;
    }
    const char *rest = typed ? typed : a == AXIS_SUBJECT ? "all" : "shared,merge,owner";
    do {
        rest += strspn(rest, " ");
        size_t length = strcspn(rest, ",");
        if (!add_word(s, a, text("%.*s", (int)length, rest), largest_size, out)) {
            return false;
        }
        rest += length;
    } while (*rest++);
    return out->count <= MAX_AXIS_VALUES ||
           fail("--%s: more than %d values", fields[a].option, MAX_AXIS_VALUES);
}
