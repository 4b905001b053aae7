#include "axis_values.h"
#include "subjects/registry.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static void add(axis_values *out, double number, const char *name) {
    if (out->count < MAX_AXIS_VALUES) {
        out->items[out->count] = (axis_value){.number = number, .name = name};
    }
    out->count++;
}

static void mark_since(axis_values *out, size_t first, const char *word) {
    for (size_t i = first; i < smaller(out->count, MAX_AXIS_VALUES); i++) {
        out->items[i].word = g_intern_string(word);
    }
}

static uint64_t power_of_two_within(uint64_t size) {
    return UINT64_C(1) << (63 - __builtin_clzll(larger(size, 4 * KIB)));
}

/* A filter well inside each cache, since the keys pass through it too; or well outside them all. */
static uint64_t tier_size(const topology *t, size_t tier, uint64_t largest) {
    if (tier < CACHE_LEVELS) {
        uint64_t cache = cache_size(t, (int)tier + 1);
        return power_of_two_within(smaller(cache / (tier ? 4 : 2), largest / 8));
    }
    uint64_t size = clamp(power_of_two_within(8 * last_cache_bytes(t)), 128 * MIB, largest);
    if (size < 4 * last_cache_bytes(t)) {
        note("the last cache is %s, so a %s filter is partly cached; --sizes goes further",
             as_bytes((double)last_cache_bytes(t)).text, as_bytes((double)size).text);
    }
    return size;
}

static bool add_sizes(const topology *t, const char *word, uint64_t largest, axis_values *out) {
    static const char *const tiers[] = {"L1", "L2", "L3", "DRAM"};
    for (size_t tier = 0; tier < COUNT_OF(tiers); tier++) {
        if (strcasecmp(word, tiers[tier]) == 0) {
            add(out, (double)tier_size(t, tier, largest), nullptr);
            return true;
        }
    }
    if (strcmp(word, "ladder") != 0) {
        return false;
    }
    for (uint64_t size = 8 * KIB; size <= tier_size(t, CACHE_LEVELS, largest); size *= 2) {
        add(out, (double)size, nullptr);
    }
    return true;
}

/* "auto" is the values that make a difference on this machine. */
static bool add_automatic(const topology *t, axis a, axis_values *out) {
    if (a == AXIS_THREADS) {
        for (unsigned threads = 1; threads < t->usable_cpus; threads *= 2) {
            add(out, threads, nullptr);
            if (threads < t->cores && t->cores < smaller(2 * (uint64_t)threads, t->usable_cpus)) {
                add(out, t->cores, nullptr);
            }
        }
        add(out, t->usable_cpus, nullptr);
        return true;
    }
    if (a != AXIS_PLACEMENT && a != AXIS_NUMA) {
        return false;
    }
    add(out, 0, nullptr);
    if (a == AXIS_PLACEMENT ? t->packages > 1 : t->numa_nodes > 1 && !inherits_numa_policy(t)) {
        add(out, 1, nullptr);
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
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t layouts = 0;
    for (const registry_row *row; (row = registry_at(names->len));) {
        g_ptr_array_add(names, (void *)row->name);
        layouts += row->kind == KIND_LAYOUT;
    }
    g_ptr_array_add(names, nullptr);
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    const char *name = parts[0] ? parts[0] : "";
    double k = 0;
    return (!parts[0] || !parts[1] ||
            parse_quantity("layouts", parts[1], UNIT_COUNT, 1, BB_MAX_K, &k)) &&
           add_names(AXIS_SUBJECT, name, k, (const char *const *)names->pdata, layouts, out);
}

static void join_plugins(axis_values *out) {
    for (size_t i = 0; i < smaller(out->count, MAX_AXIS_VALUES); i++) {
        if (registry_at(registry_rank(out->items[i].name))->kind == KIND_PLUGIN) {
            return;
        }
    }
    const registry_row *row;
    for (size_t i = 0; (row = registry_at(i)); i++) {
        if (row->kind == KIND_PLUGIN) {
            add(out, 0, row->name);
            mark_since(out, out->count - 1, row->name);
        }
    }
}

static bool add_backends(const session *s, const char *word, axis_values *out) {
    const char *names[8] = {0};
    unsigned count = 0;
    for (; count + 1 < COUNT_OF(names) && bb_backend_name(count); count++) {
        names[count] = bb_backend_name(count);
    }
    if (strcmp(word, "default") == 0) {
        add(out, 0, "");
        return true;
    }
    if (strcmp(word, "narrower") == 0) {
        bool past_default = false;
        for (size_t i = 0; i + 1 < count; i++) { /* the last has no vectors */
            if (past_default) {
                add(out, 0, names[i]);
            }
            past_default |= strcmp(names[i], s->backend) == 0;
        }
        return true;
    }
    return add_names(AXIS_BACKEND, word, 0, names, count, out);
}

static bool add_word(const session *s, axis a, const char *word, uint64_t largest,
                     axis_values *out) {
    const field *f = &fields[a];
    if (f->type == FIELD_TEXT) {
        return a == AXIS_SUBJECT ? add_subjects(word, out) : add_backends(s, word, out);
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
    add(out, f->choices ? index : a == AXIS_SIZE ? 64 * ceil(number / 64) : number, nullptr);
    return true;
}

static char **split_list(const char *list) {
    return g_strsplit(*list ? list : " ", ",", 0);
}

static bool check_count(const char *option, const axis_values *values) {
    return values->count <= MAX_AXIS_VALUES ||
           fail("--%s: more than %d values", option, MAX_AXIS_VALUES);
}

bool parse_axis(const session *s, axis a, const char *typed, uint64_t largest_size,
                axis_values *out) {
    out->count = 0;
    if (!typed && a != AXIS_SUBJECT && a != AXIS_STRATEGY) {
        add(out, fields[a].usual, "");
        return true;
    }
    const char *list = typed ? typed : a == AXIS_SUBJECT ? "all" : "shared,merge,owner";
    g_auto(GStrv) words = split_list(list);
    for (char **word = words; *word; word++) {
        size_t first = out->count;
        if (!add_word(s, a, g_strstrip(*word), largest_size, out)) {
            return false;
        }
        mark_since(out, first, *word);
    }
    if (a == AXIS_SUBJECT) {
        join_plugins(out);
    }
    return check_count(fields[a].option, out);
}

bool parse_rates(const char *typed, axis_values *densities) {
    g_auto(GStrv) words = split_list(typed);
    for (char **word = words; *word; word++) {
        double rate;
        if (!parse_quantity("rates", g_strstrip(*word), UNIT_RATE, 1e-15, 0.5, &rate)) {
            return false;
        }
        /* With few digits, it is the same number when it is read back from a file. */
        add(densities, round(1e6 * -log(rate) / (M_LN2 * M_LN2)) / 1e6, nullptr);
        if (!check_count("rates", densities)) {
            return false;
        }
        mark_since(densities, densities->count - 1, *word);
        densities->items[densities->count - 1].rate = rate;
    }
    return true;
}
