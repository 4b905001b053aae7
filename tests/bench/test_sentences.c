/* Every sentence of the findings must be true of the rows beside it. This reads both as a reader
 * would, as text, for many generated runs. A sentence that no check here knows is a failure. */
#include "made_up_run.h"
#include "report/findings.h"

enum { SUBJECT, STANDING, BITS, NS, RATIO, K, RATE, BUILD };
enum { WHEN, USE, FIRST_CAREER = 4 };

static const char *text_at(const table *t, size_t row, size_t column) {
    return table_cell(t, row, column) ? table_cell(t, row, column)->text : "";
}

static double number_at(const table *t, size_t row, size_t column) {
    return table_cell(t, row, column)->number;
}

static bool stands(const table *t, size_t row, const char *word) {
    return g_str_equal(text_at(t, row, STANDING), word);
}

static bool is_tied(const table *t, size_t row) {
    return stands(t, row, "use") || stands(t, row, "tied");
}

static bool is_candidate(const table *t, size_t row) {
    return is_tied(t, row) || stands(t, row, "slower");
}

static size_t row_of(const table *t, const char *name) {
    for (size_t row = 1; row <= table_length(t); row++) {
        if (g_str_equal(text_at(t, row, 0), name)) {
            return row;
        }
    }
    return 0;
}

static interval ratio_at(const table *t, size_t row) {
    char *rest;
    interval ratio = {.value = strtod(text_at(t, row, RATIO), &rest)};
    ratio.low = strtod(rest + strlen("x ("), &rest);
    ratio.high = strtod(rest + strlen("-"), NULL);
    return ratio;
}

/* The cell without its marks, ~ and ?. */
static void assert_shows(const table *t, size_t row, size_t column, const char *said) {
    g_autofree char *bare = g_strdelimit(g_strdup(text_at(t, row, column)), "~?", ' ');
    assert_string_equal(g_strstrip(bare), said);
}

/* `said` is a name, a ratio, and a change of memory. Returns the row. */
static size_t check_price(const table *t, char **said) {
    size_t row = row_of(t, said[0]);
    assert_true(row > 1);
    assert_string_equal(text_at(t, row, RATIO), said[1]);
    double change = strtod(said[2], NULL) * (strstr(said[2], "less") ? -1 : 1);
    assert_true(fabs(100 * (number_at(t, row, BITS) / number_at(t, 1, BITS) - 1) - change) <= 0.5);
    return row;
}

static void check_winner(const findings *f, char **said) {
    const table *t = f->ranked;
    assert_true(row_of(t, said[0]) == 1 && stands(t, 1, "use"));
    assert_true(!*said[1] || g_str_equal(text_at(t, 1, K), said[1]));
    assert_shows(t, 1, RATE, said[2]);
    assert_shows(t, 1, BITS, said[3]);
    assert_shows(t, 1, NS, said[4]);
}

static void check_tie(const findings *f, char **said) {
    const table *t = f->ranked;
    g_auto(GStrv) names = g_regex_split_simple(", | and ", said[0], 0, 0);
    size_t fastest = row_of(t, said[1]);
    assert_true(fastest && is_tied(t, fastest) && row_of(t, said[2]) == 1);
    for (size_t row = 1; row <= table_length(t) && is_candidate(t, row); row++) {
        bool named =
            row == fastest || g_strv_contains((const char **)names, text_at(t, row, SUBJECT));
        assert_int_equal(named, is_tied(t, row));
        assert_true(number_at(t, fastest, NS) <= number_at(t, row, NS));
        assert_true(!named || number_at(t, 1, BITS) <= number_at(t, row, BITS));
    }
    /* Printed ratios are rounded to hundredths. */
    assert_true(fastest == 1 || ratio_at(t, fastest).high >= 0.975);
}

static void check_lead(const findings *f, char **said) {
    const table *t = f->ranked;
    assert_true(check_price(t, said) == 2 && stands(t, 2, "slower") && ratio_at(t, 2).low >= 1.015);
    for (size_t row = 2; row <= table_length(t) && is_candidate(t, row); row++) {
        assert_true(number_at(t, 1, NS) <= number_at(t, 2, NS) &&
                    number_at(t, 2, NS) <= number_at(t, row, NS));
    }
}

static void check_alone(const findings *f, char **said __attribute__((unused))) {
    assert_true(table_length(f->ranked) == 1 || !is_candidate(f->ranked, 2));
}

static void check_unstable(const findings *f, char **said) {
    g_auto(GStrv) names = g_regex_split_simple(", | and ", said[0], 0, 0);
    for (char **name = names; *name; name++) {
        assert_true(g_str_has_suffix(text_at(f->ranked, row_of(f->ranked, *name), NS), "?"));
    }
}

static void check_smallest(const findings *f, char **said) {
    const table *t = f->ranked;
    size_t smallest = check_price(t, said);
    for (size_t row = 1; row <= table_length(t) && is_candidate(t, row); row++) {
        assert_true(number_at(t, smallest, BITS) <= number_at(t, row, BITS));
    }
}

static void check_outsider(const findings *f, char **said) {
    const table *t = f->ranked;
    size_t row = check_price(t, (char *[]){said[0], said[2], said[3]});
    assert_false(is_candidate(t, row));
    assert_true(!strstr(said[1], "speed") || ratio_at(t, row).high < 0.985);
    assert_true(!strstr(said[1], "memory") || strstr(said[3], "less"));
    if (stands(t, row, "rival")) {
        assert_near(strtod(said[4], NULL), number_at(t, row, BUILD) / number_at(t, 1, BUILD),
                    0.005);
    }
}

static void check_left_out(const findings *f, char **said) {
    g_auto(GStrv) names = g_regex_split_simple(", | and ", said[0], 0, 0);
    for (char **name = names; *name; name++) {
        assert_int_equal(row_of(f->ranked, *name), 0);
    }
}

static void check_career(const findings *f, char **said) {
    const table *t = f->overview;
    size_t column = FIRST_CAREER + !g_str_equal(text_at(t, 0, FIRST_CAREER), said[0]);
    assert_string_equal(text_at(t, 0, column), said[0]);
    size_t held = 0, measured = 0;
    double worst = 0;
    for (size_t row = 1; row <= table_length(t); row++) {
        const char *words = text_at(t, row, column);
        held += g_str_equal(words, "wins") || g_str_equal(words, "ties");
        measured += !g_str_equal(words, "not measured");
        worst = fmax(worst, strtod(words, NULL));
        assert_true(!g_str_equal(words, "wins") || g_str_equal(text_at(t, row, USE), said[0]));
    }
    assert_int_equal(strtoul(said[1], NULL, 10), held);
    assert_int_equal(strtoul(said[2], NULL, 10), measured);
    assert_true(strtod(said[3], NULL) == worst);
    if (worst > 0) {
        assert_string_equal(text_at(t, row_of(t, said[5]), USE), said[4]);
        assert_true(g_str_has_prefix(text_at(t, row_of(t, said[5]), column), said[3]));
    }
}

static void check_later_outsider(const findings *f, char **said) {
    const table *t = f->overview;
    size_t last = FIRST_CAREER;
    while (table_cell(t, 0, last + 1)) {
        last++;
    }
    g_autofree char *expected = g_strdup_printf("%s, %s the time", said[1], said[2]);
    assert_string_equal(text_at(t, row_of(t, said[0]), last), expected);
}

/* test_findings.c checks this one, whose rows are elsewhere. */
static void check_tally(const findings *f __attribute__((unused)), char **said) {
    assert_true(strtoul(said[0], NULL, 10) > 0);
}

#define PRICE "takes (\\S+ \\S+) as long and needs (the same|\\S+ \\w+) memory"

static struct {
    const char *pattern;
    void (*check)(const findings *, char **said);
    unsigned seen;
} kinds[] = {
    {"^Use (\\S+)(?: with k = (\\d+))?: at a rate of (\\S+) it needs (\\S+) bits a key, .* takes "
     "(\\S+) ns a key\\.$",
     check_winner, 0},
    {"^The speed is too close to call: .* separate (.*) from the fastest, (\\S+), by more than "
     "2%\\. The tie goes to (\\S+),",
     check_tie, 0},
    {"^Its lead is clear: the next, (\\S+), " PRICE "\\.$", check_lead, 0},
    {"^It is the only candidate", check_alone, 0},
    {"^Measure again .*: the timing of (.*) is unstable", check_unstable, 0},
    {"^If memory matters more, (\\S+) " PRICE "\\.$", check_smallest, 0},
    {"^(?:A|If the set never changes, a) .* filter, (\\S+), wins on (.*): it " PRICE
     "(?:, and its build takes (\\S+)x as long)?\\.",
     check_outsider, 0},
    {"^Left out, .*: (.*)\\.$", check_left_out, 0},
    {"^(?:If .* all, )?(\\S+) (?:has the mildest worst case: it )?wins or ties in (\\d+) of the "
     "(\\d+) situations listed(?:; at worst it takes (\\S+)x as long as (\\S+), for (.*))?\\.$",
     check_career, 0},
    {"^For (.*\\)): .* filter, (\\S+), wins on speed.*: it takes (\\S+) ", check_later_outsider, 0},
    {"^Against the best of .* of (\\d+) comparisons", check_tally, 0},
};

static void check_sentence(const findings *f, const char *sentence) {
    enum { MOST_GROUPS = 6 };
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(kinds[i].pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(pattern, sentence, 0, &match)) {
            g_autoptr(GPtrArray) said = g_ptr_array_new_with_free_func(g_free);
            for (int group = 1; group <= MOST_GROUPS; group++) {
                bool there = group < g_match_info_get_match_count(match);
                g_ptr_array_add(said, there ? g_match_info_fetch(match, group) : g_strdup(""));
            }
            kinds[i].check(f, (char **)said->pdata);
            kinds[i].seen++;
            return;
        }
    }
    fail_with("nothing checks this sentence: %s", sentence);
}

static void add_subject(results *run, GRand *random, const char *name, int kind, double noise) {
    static const uint64_t sizes[] = {16 * KIB, 256 * KIB, 8 * MIB};
    static const double densities[] = {12, 8, 16};
    size_t measured = (size_t)g_rand_int_range(random, 1, LENGTH(densities) + 1);
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        double ns = g_rand_double_range(random, 1, 1.4);
        for (size_t j = 0; j < LENGTH(densities) && j < measured; j++) {
            record *r = kind == KIND_RIVAL
                            ? add_fuse_filter(run, sizes[i], densities[j], ns)
                            : add_record(run, made_up(name, kind, sizes[i], densities[j], ns));
            set_time(r, ns, random, noise);
            r->build_ns_per_key = g_rand_double_range(random, 1, 30);
            r->unstable = g_rand_int_range(random, 0, 10) ? "" : "of noise";
        }
    }
}

static results generate(GRand *random) {
    static const struct {
        const char *name;
        int kind;
    } subjects[] = {
        {"sectorized", KIND_LAYOUT}, {"classic", KIND_LAYOUT},  {"blocked", KIND_LAYOUT},
        {"parquet", KIND_LAYOUT},    {"register", KIND_LAYOUT}, {"mine", KIND_PLUGIN},
        {"theirs", KIND_PEER},       {"fuse8", KIND_RIVAL},     {"naive", KIND_BASELINE}};
    results run = empty_run();
    double noise = g_rand_double_range(random, 0.001, 0.3);
    for (size_t i = 0; i < LENGTH(subjects); i++) {
        if (i == 0 || g_rand_boolean(random)) {
            add_subject(&run, random, subjects[i].name, subjects[i].kind, noise);
        }
    }
    return run;
}

TEST(every_sentence_is_true_of_the_rows_beside_it) {
    static const double rates[] = {0, 0.02, 0.005, 0.002};
    GRand *random = g_rand_new_with_seed(1);
    for (size_t trial = 0; trial < 600; trial++) {
        results run = generate(random);
        study s = study_run(&run);
        findings f = list_findings(&s, rates[trial % LENGTH(rates)], true);
        for (guint i = 0; i < f.answer->len; i++) {
            check_sentence(&f, f.answer->pdata[i]);
        }
        for (guint i = 0; i < f.elsewhere->len; i++) {
            check_sentence(&f, f.elsewhere->pdata[i]);
        }
        findings_free(&f);
        study_free(&s);
        results_free(&run);
    }
    g_rand_free(random);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (kinds[i].seen == 0) {
            fail_with("no run gave a sentence like %s", kinds[i].pattern);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sentence_is_true_of_the_rows_beside_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
