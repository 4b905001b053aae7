/* Every sentence of an answer must be true of the rows beside it. This reads both as a reader
 * would, as text, for many generated runs and for the reference run. A sentence that no check here
 * knows is a failure. */
#include "made_up_run.h"
#include "ranking/plans.h"

typedef struct {
    const table *rows, *machines;
    const GPtrArray *doubts;
} reading;

static const cell *cell_at(const table *t, size_t row, const char *heading) {
    for (size_t column = 0; table_cell(t, 0, column); column++) {
        if (g_str_equal(table_cell(t, 0, column)->text, heading)) {
            return table_cell(t, row, column);
        }
    }
    return nullptr;
}

static const char *text_at(const table *t, size_t row, const char *heading) {
    return cell_at(t, row, heading)->text;
}

static double number_at(const table *t, size_t row, const char *heading) {
    return cell_at(t, row, heading)->number;
}

static double score_at(const table *t, size_t row) {
    return number_at(t, row, cell_at(t, 0, "worst loss") ? "worst loss" : "time x memory");
}

static bool is_ranked(const table *t, size_t row) {
    static const char *const standings[] = {"use", "tied", "fastest", "smallest", "", nullptr};
    return row <= table_length(t) && g_strv_contains(standings, text_at(t, row, "standing"));
}

static size_t row_of(const table *t, const char *name, const char *k) {
    for (size_t row = 1; row <= table_length(t); row++) {
        if (g_str_equal(text_at(t, row, "subject"), name) &&
            (!*k || g_str_equal(text_at(t, row, "k"), k))) {
            return row;
        }
    }
    fail_with("the table has no %s with k = %s", name, k);
    return 0;
}

static void check_time(const table *t, size_t row, const char *said) {
    assert_true(fabs(strtod(said, nullptr) -
                     number_at(t, row, "ns a key") / number_at(t, 1, "ns a key")) <= 0.0051);
}

static void check_memory(const table *t, size_t row, const char *said) {
    double change = strtod(said, nullptr) * (strstr(said, "less") ? -1 : 1);
    assert_true(fabs(100 * (number_at(t, row, "memory") / number_at(t, 1, "memory") - 1) -
                     change) <= 0.501);
}

/* `said` is a name, a k, a ratio of times and a change of memory. Returns the row. */
static size_t check_price(const table *t, char **said) {
    size_t row = row_of(t, said[0], said[1]);
    check_time(t, row, said[2]);
    check_memory(t, row, said[3]);
    return row;
}

static void check_choice(const reading *r, char **said) {
    const table *t = r->rows;
    assert_int_equal(row_of(t, said[0], said[1]), 1);
    assert_string_equal(text_at(t, 1, "standing"), "use");
    assert_string_equal(text_at(t, 1, "rate"), said[2]);
    assert_string_equal(text_at(t, 1, "bits a key"), said[3]);
    assert_string_equal(text_at(t, 1, "memory"), said[4]);
    assert_true(strstr(text_at(t, 1, "ns a key"), said[5]) &&
                (*said[6] != '\0') == (strchr(text_at(t, 1, "ns a key"), '(') != nullptr));
    for (size_t row = 2; is_ranked(t, row); row++) {
        bool tied = g_str_equal(text_at(t, row, "standing"), "tied");
        assert_true(score_at(t, row) * (tied ? 1 + TIE_MARGIN : 1 / (1 + TIE_MARGIN)) >=
                    score_at(t, 1));
    }
}

static void check_next(const reading *r, char **said) {
    const table *t = r->rows;
    bool fleet = r->machines != t;
    size_t next = fleet ? row_of(t, said[1], said[2]) : check_price(t, said + 1);
    assert_true(!fleet || g_str_equal(text_at(t, next, "worst loss"), said[3]));
    bool tied = g_str_equal(text_at(t, next, "standing"), "tied");
    bool close = score_at(t, next) <= 1.1 * score_at(t, 1);
    assert_int_equal(strstr(said[0], "too close") != nullptr, tied && close);
    assert_int_equal(strstr(said[0], "within the noise") != nullptr, tied && !close);
    for (size_t row = 1; row < next; row++) {
        assert_true(g_str_has_prefix(text_at(t, row, "subject"), text_at(t, 1, "subject")) ||
                    g_str_has_prefix(text_at(t, 1, "subject"), text_at(t, row, "subject")));
    }
    for (guint i = 0; strstr(said[0], "clear") && i < r->doubts->len; i++) {
        assert_non_null(strstr(r->doubts->pdata[i], " noted: "));
    }
}

static void check_least(const table *t, size_t least, const char *what) {
    const char *heading = *what == 'f' ? "ns a key" : "memory";
    for (size_t row = 1; is_ranked(t, row); row++) {
        assert_true(number_at(t, least, heading) <= number_at(t, row, heading));
    }
}

static void check_extreme(const reading *r, char **said) {
    assert_string_not_equal(said[*said[0] == 'f' ? 3 : 4], *said[0] == 'f' ? "1.00" : "the same");
    check_least(r->rows, check_price(r->rows, said + 1), said[0]);
}

static void check_same_extreme(const reading *r, char **said) {
    check_least(r->rows, row_of(r->rows, said[1], said[2]), said[0]);
}

static void check_barely_beaten(const reading *r, char **said) {
    const char *heading = *said[0] == 'f' ? "ns a key" : "memory";
    for (size_t row = 2; is_ranked(r->rows, row); row++) {
        assert_true(number_at(r->rows, row, heading) > 0.99 * number_at(r->rows, 1, heading));
    }
}

static void check_unbeaten(const reading *r, char **said) {
    check_least(r->rows, 1, said[0]);
}

static void check_alone(const reading *r, char **) {
    for (size_t row = 2; is_ranked(r->rows, row); row++) {
        assert_string_equal(text_at(r->rows, row, "subject"), text_at(r->rows, 1, "subject"));
    }
}

static void check_alternative(const reading *r, char **said) {
    const table *t = r->rows;
    size_t row = row_of(t, said[0], said[1]);
    assert_false(is_ranked(t, row));
    check_memory(t, row, said[2]);
    assert_true(*said[3] ? g_str_equal(said[3], text_at(t, row, "rate"))
                         : fabs(log(number_at(t, row, "rate") / number_at(t, 1, "rate"))) < 0.05);
    if (*said[4]) {
        check_time(t, row, said[4]);
    }
    assert_true(strstr(said[2], "less") || strtod(said[4], nullptr) < 1);
}

static void check_unstable(const reading *r, char **said) {
    assert_non_null(strchr(text_at(r->rows, row_of(r->rows, said[0], said[1]), "ns a key"), '?'));
}

static void check_guess(const reading *r, char **said) {
    assert_string_equal(text_at(r->rows, 1, "memory"), said[0]);
}

static void check_left_out(const reading *r, char **said) {
    g_auto(GStrv) names = g_regex_split_simple(", | and ", said[0], 0, 0);
    for (size_t row = 1; is_ranked(r->rows, row); row++) {
        assert_false(g_strv_contains((const char **)names, text_at(r->rows, row, "subject")));
    }
}

static void check_machines(const reading *r, char **said) {
    bool named = false;
    for (size_t row = 1; row <= table_length(r->machines); row++) {
        bool loses = cell_at(r->machines, row, "loss")->tone == TONE_BAD;
        assert_true(number_at(r->machines, row, "loss") <= score_at(r->rows, 1));
        assert_true(!loses ||
                    number_at(r->machines, row, "loss") <= strtod(said[0], nullptr) + 0.0051);
        named |= loses && g_str_equal(text_at(r->machines, row, "machine"), said[1]) &&
                 g_str_equal(text_at(r->machines, row, "best there"), said[2]);
    }
    assert_int_equal(named, *said[0] != '\0');
}

/* These have no row to contradict. */
static void check_remark(const reading *, char **said) {
    assert_true(*said[0] != '\0');
}

#define NAME "([^ ,:]+)(?: with k = (\\d+))?"
#define MEMORY "needs (the same|\\S+ \\w+) memory"
#define PRICE ", " NAME ", takes (\\S+)x as long and " MEMORY "\\.$"

static struct {
    const char *pattern;
    void (*check)(const reading *, char **said);
    GRegex *compiled;
    unsigned seen;
} kinds[] = {
    {"^Use " NAME ": for \\S+ keys at a rate of (\\S+) it needs (\\S+) bits a key, or (.*B), and "
     "takes (\\S+)( to \\S+)? ns a key",
     check_choice, nullptr, 0},
    {"^By time x memory (.*)the next" PRICE, check_next, nullptr, 0},
    {"^By worst loss (.*)the next, " NAME ", loses up to (\\S+)\\.$", check_next, nullptr, 0},
    {"^The next best by time x memory()" PRICE, check_next, nullptr, 0},
    {"^The next best by worst loss(), " NAME ", loses up to (\\S+)\\.$", check_next, nullptr, 0},
    {"^The (fastest|smallest) is that same " NAME "\\.$", check_same_extreme, nullptr, 0},
    {"^None is noticeably (faster|smaller)\\.$", check_barely_beaten, nullptr, 0},
    {"^The (fastest|smallest)" PRICE, check_extreme, nullptr, 0},
    {"^None is (faster|smaller)\\.$", check_unbeaten, nullptr, 0},
    {"^It is the only candidate", check_alone, nullptr, 0},
    {"^(?:Also|If the set never changes), " NAME "(?: \\(.*\\))? " MEMORY
     "(?:, for a rate of (\\S+) instead of [^ ;]+)?(?:\\. It takes (\\S+)x|; it was not timed)",
     check_alternative, nullptr, 0},
    {"^The time of " NAME " is unstable", check_unstable, nullptr, 0},
    {"^The time at (.*B) is a rough estimate", check_guess, nullptr, 0},
    {"^Left out, .*: (.*)\\.$", check_left_out, nullptr, 0},
    {"^One filter serves every", check_machines, nullptr, 0},
    {"^The machines differ: .* loses (\\S+)x on (\\S+), where (.*) is best", check_machines,
     nullptr, 0},
    {"(noted: |needs all of its keys|does not ship this|The harness supplied)", check_remark,
     nullptr, 0},
};

static void check_sentence(const reading *r, const char *sentence) {
    enum { MOST_GROUPS = 7 };
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        kinds[i].compiled =
            kinds[i].compiled ? kinds[i].compiled : g_regex_new(kinds[i].pattern, 0, 0, nullptr);
        g_autoptr(GMatchInfo) match = nullptr;
        if (g_regex_match(kinds[i].compiled, sentence, 0, &match)) {
            g_autoptr(GPtrArray) said = g_ptr_array_new_with_free_func(g_free);
            for (int group = 1; group <= MOST_GROUPS; group++) {
                bool there = group < g_match_info_get_match_count(match);
                g_ptr_array_add(said, there ? g_match_info_fetch(match, group) : g_strdup(""));
            }
            kinds[i].check(r, (char **)said->pdata);
            kinds[i].seen++;
            return;
        }
    }
    fail_with("nothing checks this sentence: %s", sentence);
}

static void check_answer(const situation *where, question q) {
    g_auto(answer) w = answer_question(where, q);
    const GPtrArray *parts[] = {w.verdict, w.alternatives, w.doubts};
    for (size_t part = 0; w.tables->len && part < LENGTH(parts); part++) {
        const reading r = {w.tables->pdata[0], w.tables->pdata[w.tables->len - 1], w.doubts};
        for (guint i = 0; i < parts[part]->len; i++) {
            check_sentence(&r, parts[part]->pdata[i]);
        }
    }
}

static void add_subject(results *run, GRand *random, const char *name, int kind, double noise) {
    static const uint64_t sizes[] = {16 * KIB, 256 * KIB, 8 * MIB};
    static const double densities[] = {12, 8, 16};
    size_t measured = (size_t)g_rand_int_range(random, 1, LENGTH(densities) + 1);
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        double ns = g_rand_double_range(random, 1, 1.4) * (double)(i + 1);
        for (size_t j = 0; j < LENGTH(densities) && j < measured; j++) {
            record *r = kind == KIND_RIVAL
                            ? add_fuse_filter(run, sizes[i], densities[j], ns)
                            : add_record(run, made_up(name, kind, sizes[i], densities[j], ns));
            set_time(r, ns, random, noise);
            r->build_ns_per_key = g_rand_double_range(random, 1, 30);
            r->unstable = g_rand_int_range(random, 0, 30) ? "" : "of noise";
        }
    }
}

static results generate(GRand *random, const char *path) {
    static const struct {
        const char *name;
        int kind;
    } others[] = {{"mine", KIND_PLUGIN},
                  {"theirs", KIND_PEER},
                  {"fuse8", KIND_RIVAL},
                  {"naive", KIND_BASELINE}};
    results run = empty_run();
    run.path = path;
    double noise = g_rand_double_range(random, 0.001, 0.3);
    bool every_layout = g_rand_boolean(random);
    EACH_LAYOUT(layout) {
        if (layout == BB_LAYOUT_SECTORIZED ||
            (!is_static_layout(layout) && (every_layout || g_rand_boolean(random)))) {
            add_subject(&run, random, bb_layout_name(layout), KIND_LAYOUT, noise);
        }
    }
    for (size_t i = 0; i < LENGTH(others); i++) {
        if (g_rand_boolean(random)) {
            add_subject(&run, random, others[i].name, others[i].kind, noise);
        }
    }
    return run;
}

static question random_question(GRand *random, double most_keys, double lowest_rate) {
    const uint64_t keys = (uint64_t)exp(g_rand_double_range(random, log(5e3), log(most_keys)));
    return (question){keys, exp(g_rand_double_range(random, log(lowest_rate), log(0.1)))};
}

TEST(every_sentence_is_true_of_the_rows_beside_it) {
    GRand *random = g_rand_new_with_seed(1);
    for (size_t trial = 0; trial < 400; trial++) {
        results runs[] = {generate(random, "a"), generate(random, "b")};
        study s = study_runs(runs, LENGTH(runs), trial % 3 ? 0 : ALL_RUNS);
        check_answer(s.usual, complete_question(&s, (question){0}));
        check_answer(s.usual, random_question(random, 1e7, 1e-4));
        study_free(&s);
        results_free(&runs[0]);
        results_free(&runs[1]);
    }
    results run = reference_run();
    study s = study_runs(&run, 1, 0);
    for (size_t trial = 0; trial < 10 * s.count; trial++) {
        check_answer(trial % 2 ? &s.situations[trial / 10] : s.usual,
                     random_question(random, 1e9, 1e-7));
    }
    study_free(&s);
    results_free(&run);
    g_rand_free(random);
    /* Only some machines give a run a reason for a remark, which is the last kind. */
    for (size_t i = 0; i + 1 < LENGTH(kinds); i++) {
        if (kinds[i].seen == 0) {
            fail_with("no run gave a sentence like %s", kinds[i].pattern);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sentence_is_true_of_the_rows_beside_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
