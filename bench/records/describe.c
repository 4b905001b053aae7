#include "describe.h"

#include <math.h>

char *describe_settings(const point *p, unsigned varying) {
    static const char *const before[AXIS_BACKEND] = {[AXIS_STRIDE] = "a stride of ",
                                                     [AXIS_LOAD] = "filled to ",
                                                     [AXIS_FAN_OUT] = "each key in ",
                                                     [AXIS_BATCH] = "batches of "};
    static const char *const after[AXIS_BACKEND] = {
        [AXIS_KEYS] = " keys",       [AXIS_KEY_BYTES] = " bytes a key",
        [AXIS_PAGES] = " pages",     [AXIS_NUMA] = " NUMA",
        [AXIS_FILTERS] = " filters", [AXIS_BITS] = " bits a key",
        [AXIS_LOAD] = "x capacity",  [AXIS_STRATEGY] = " filter",
        [AXIS_HIT_RATE] = " hits",   [AXIS_PROBES] = " probes",
        [AXIS_THREADS] = " threads", [AXIS_PLACEMENT] = " placement"};
    GString *words = g_string_new("");
    if (!(varying & VARY(AXIS_OP))) {
        if (!(varying & VARY(AXIS_ACCESS))) {
            g_string_append_printf(words, "%s ", axis_label(AXIS_ACCESS, p));
        }
        g_string_append(words, axis_label(AXIS_OP, p));
    }
    for (axis a = 0; a < AXIS_BACKEND; a++) {
        bool told = a == AXIS_BITS || field_number(&fields[a], p) != fields[a].usual;
        if (a == AXIS_BITS && p->target_fpr > 0 && !(varying & VARY(a))) {
            g_string_append_printf(words, "%sa rate of %s", words->len ? ", " : "",
                                   as_percent(p->target_fpr).text);
        } else if (told && a != AXIS_OP && a != AXIS_ACCESS && (fixed_axes(p, varying) & VARY(a))) {
            g_string_append_printf(words, "%s%s%s%s", words->len ? ", " : "",
                                   before[a] ? before[a] : "", axis_label(a, p),
                                   after[a] ? after[a] : "");
        }
    }
    return g_string_free(words, FALSE);
}

const char *cache_level(const results *run, uint64_t size_bytes) {
    static const char *const within[] = {"L1", "L2", "L3"};
    for (int level = 1; level <= 3; level++) {
        uint64_t cache = context_cache(run, level);
        if (cache == 0) {
            return level == 3 ? "beyond L2" : "";
        }
        if (size_bytes <= cache) {
            return within[level - 1];
        }
    }
    return "DRAM";
}

phrase as_size_and_level(const results *run, uint64_t size_bytes) {
    phrase size = as_bytes((double)size_bytes), both;
    const char *level = cache_level(run, size_bytes);
    g_snprintf(both.text, sizeof both.text, "%s (%s)", size.text, level);
    return *level ? both : size;
}

phrase as_measured_rate(const record *r) {
    phrase rate = {"-"};
    if (!isnan(r->fpr.value)) {
        g_snprintf(rate.text, sizeof rate.text, "%s%s",
                   r->fpr_is_upper_bound ? "<"
                   : r->fpr_is_modelled  ? "~"
                                         : "",
                   as_percent(r->fpr.value).text);
    }
    return rate;
}

const char *kind_name(const point *p) {
    const field *kind = fields;
    while (kind->offset != offsetof(point, kind)) {
        kind++;
    }
    return field_text(kind, p);
}

/* Ever longer names for a run, until one is its own. */
static char *label_attempt(const results *run, size_t index, int attempt) {
    const char *label = context_text(run, "label");
    g_autofree char *path = g_utf8_make_valid(run->path, -1);
    const char *plain = *label ? label : base_name(path);
    return attempt == 0   ? g_strdup(plain)
           : attempt == 2 ? g_strdup_printf("%s (%zu)", plain, index + 1)
           : *label       ? g_strdup_printf("%s (%s)", label, path)
                          : g_strdup(path);
}

const char *run_label(const results *runs, size_t count, size_t index) {
    for (int attempt = 0;; attempt++) {
        g_autofree char *label = label_attempt(&runs[index], index, attempt);
        size_t alike = 0;
        for (size_t i = 0; i < count; i++) {
            g_autofree char *other = label_attempt(&runs[i], i, attempt);
            alike += g_str_equal(label, other) != 0;
        }
        if (alike == 1) {
            return g_intern_string(label);
        }
    }
}

phrase as_axis_name(axis a) {
    static const char *const plainer[AXES] = {
        [AXIS_OP] = "operation", [AXIS_ACCESS] = "way of calling", [AXIS_SIZE] = "size"};
    phrase name;
    g_strlcpy(name.text, plainer[a] ? plainer[a] : fields[a].name, sizeof name.text);
    g_strdelimit(name.text, "_", ' ');
    return name;
}
