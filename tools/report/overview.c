#include "overview.h"

#include <math.h>

typedef struct {
    verdict verdict;
    char *when;
} row;

static void clear_row(void *item) {
    verdict_free(&((row *)item)->verdict);
    g_free(((row *)item)->when);
}

static const verdict *verdict_at(const GArray *rows, guint i) {
    return &g_array_index(rows, row, i).verdict;
}

static const char *family_of(const placing *p) {
    return p->offer.timed->at.family;
}

/* A layout's best form in the verdict, which may be the inline one. Or NULL. */
static const placing *find_family(const verdict *v, const char *family) {
    for (const placing *p = v->placings; p < v->placings + v->candidates; p++) {
        if (g_str_equal(family_of(p), family)) {
            return p;
        }
    }
    return NULL;
}

static bool is_tied(const verdict *v, const placing *p) {
    return p < v->placings + v->standing.tied;
}

/* How one layout fares over all of the rows. */
typedef struct {
    const char *family;
    size_t measured, held; /* in how many it competes, and wins or ties */
    double worst_ratio;    /* of its time to the winner's, where it does neither; at least 1 */
    const row *worst;      /* NULL if that is 1 */
} career;

static career career_of(const GArray *rows, const char *family) {
    career c = {family, .worst_ratio = 1};
    for (guint i = 0; i < rows->len; i++) {
        const placing *own = find_family(verdict_at(rows, i), family);
        bool holds = own && is_tied(verdict_at(rows, i), own);
        c.measured += own != NULL;
        c.held += holds;
        if (own && !holds && own->time_ratio.value > c.worst_ratio) {
            c.worst_ratio = own->time_ratio.value;
            c.worst = &g_array_index(rows, row, i);
        }
    }
    return c;
}

/* Of the layouts that were measured as widely as the leader, the one whose worst case is best. It
 * must be clearly better at that, or the leader stays. */
static career find_all_rounder(const GArray *rows, const verdict *leading, career leader) {
    const double clearly = 1.1;
    career best = leader;
    for (size_t i = 1; i < leading->candidates; i++) {
        career c = career_of(rows, family_of(&leading->placings[i]));
        if (c.measured >= leader.measured &&
            c.worst_ratio < fmin(best.worst_ratio, leader.worst_ratio / clearly)) {
            best = c;
        }
    }
    return best;
}

static void tell_career(GPtrArray *sentences, career c, bool all_rounder) {
    g_autofree char *worst =
        c.worst ? g_strdup_printf("; at worst it takes %.2fx as long as %s, for %s", c.worst_ratio,
                                  name_of(c.worst->verdict.placings), c.worst->when)
                : g_strdup("");
    say(sentences, "%s%s%s wins or ties in %zu of the %zu situations listed%s.",
        all_rounder ? "If one layout must serve them all, " : "", c.family,
        all_rounder ? " has the mildest worst case: it" : "", c.held, c.measured, worst);
}

static void add_career_cell(table *t, const verdict *v, const char *family) {
    const placing *own = find_family(v, family);
    if (!own) {
        table_words(t, "not measured");
    } else if (is_tied(v, own)) {
        table_words(t, v->standing.tied > 1 ? "ties" : "wins")->tone = TONE_GOOD;
    } else if (own->time_ratio.value > 1) {
        table_words(t, "%.2fx the time", own->time_ratio.value)->tone = TONE_BAD;
    } else { /* the winner is in a tie because its time is uncertain */
        table_words(t, "behind %s", name_of(&v->placings[v->standing.fastest]))->tone = TONE_BAD;
    }
}

static const placing *fastest_outsider(const verdict *v) {
    const placing *fastest = NULL;
    for (const placing *p = v->placings + v->candidates; p < v->placings + v->count; p++) {
        if (is_faster_than_winner(p) &&
            (!fastest || p->time_ratio.value < fastest->time_ratio.value)) {
            fastest = p;
        }
    }
    return fastest;
}

/* `second` may be NULL. */
static table *overview_table(const GArray *rows, const verdict *leading, const char *second) {
    const char *first = family_of(leading->placings);
    table *t = new_table("Which layout when, at a rate of %s, with %s",
                         as_percent(leading->rate).text, leading->where->at.backend);
    table_headings(t, "when", "use", "bits a key", "ns a key", first, second, NULL);
    bool any_outsider = false;
    for (guint i = 0; i < rows->len; i++) {
        const verdict *v = verdict_at(rows, i);
        const offer *o = &v->placings[0].offer;
        table_row(t);
        table_words(t, "%s", g_array_index(rows, row, i).when);
        table_words(t, "%s", name_of(v->placings));
        table_number(t, o->bits_per_key, "%s%s", estimate_mark(o), as_number(o->bits_per_key).text);
        table_number(t, o->ns_per_key.value, "%s%s%s", estimate_mark(o),
                     as_number(o->ns_per_key.value).text, *o->timed->unstable ? "?" : "");
        add_career_cell(t, v, first);
        if (second) {
            add_career_cell(t, v, second);
        }
        const placing *outsider = fastest_outsider(v);
        if (outsider) {
            table_words(t, "%s, %.2fx the time", name_of(outsider), outsider->time_ratio.value);
            any_outsider = true;
        }
    }
    table_headings(t, any_outsider ? "faster, but not ours" : NULL, NULL);
    return t;
}

/* A family of peers or rivals that wins only away from the leading situation is still named. */
static void tell_later_outsiders(GPtrArray *sentences, const GArray *rows, const verdict *leading) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (const placing *p = leading->placings + leading->candidates;
         p < leading->placings + leading->count; p++) {
        g_autofree char *sentence = tell_outsider(leading, p);
        if (sentence) {
            g_hash_table_add(told, (void *)family_of(p));
        }
    }
    for (guint i = 0; i < rows->len; i++) {
        const placing *p = fastest_outsider(verdict_at(rows, i));
        g_autofree char *sentence = p ? tell_outsider(verdict_at(rows, i), p) : NULL;
        if (sentence && g_hash_table_add(told, (void *)family_of(p))) {
            say(sentences, "For %s: %c%s", g_array_index(rows, row, i).when,
                g_ascii_tolower(*sentence), sentence + 1);
        }
    }
}

table *look_elsewhere(GPtrArray *sentences, const study *s, const verdict *leading) {
    g_autoptr(GPtrArray) places = main_situations(s);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(row));
    g_array_set_clear_func(rows, clear_row);
    for (guint i = 0; i < places->len; i++) {
        row added = {judge(s, places->pdata[i], leading->rate),
                     describe_situation(s, places->pdata[i])};
        if (added.verdict.count > 0) {
            g_array_append_val(rows, added);
        } else {
            clear_row(&added);
        }
    }
    career leader = career_of(rows, family_of(leading->placings));
    career all_rounder = find_all_rounder(rows, leading, leader);
    bool differs = all_rounder.family != leader.family;
    if (leader.measured > 1 && leading->candidates > 1) {
        tell_career(sentences, leader, false);
    }
    if (differs) {
        tell_career(sentences, all_rounder, true);
    }
    tell_later_outsiders(sentences, rows, leading);
    return overview_table(rows, leading, differs ? all_rounder.family : NULL);
}
