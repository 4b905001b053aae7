#include "key_options.h"
#include "pick/candidates.h"
#include "pick/impossible.h"
#include "pick/output.h"
#include "pick/sources.h"
#include "pick_need.h"
#include "runs.h"
#include "subjects/plugin.h"

#include <stdio.h>
#include <string.h>

static const option_spec options[] = {
    {"count", "N", "distinct keys in all, such as 100M or 1e8 (default: the key file's)"},
    {"scenario", "NAME", "join, lsm or dedup: defaults for the options below"},
    {"fpr", "RATE", "the highest false-positive rate, such as 0.1% or 1e-3"},
    {"memory", "SIZE", "the most memory, such as 256MiB; the fastest within it wins"},
    {"miss-cost", "TIME", "the work that a false positive wastes, such as 2us"},
    {"hit-rate", "SHARE", "the share of probes that are present (default 10%)"},
    {"probes", "N", "probes for each build, to spread its cost (default: leave it out)"},
    {"threads", "N", "threads that probe at once (default 1)"},
    {"op", "NAME", "lookup (default) or insert-new"},
    {"access", "NAME", "batch (default), single, dependent, or each (one call, many filters)"},
    {"batch-size", "N", "keys a batch call (default 4096)"},
    {"filters", "N", "how many filters share the keys (default 1)"},
    {"fan-out", "N", "how many of those filters a read probes (default 1)"},
    {"backend", "NAME", "time an instruction set such as avx2, if production has no better"},
    {"static", nullptr, "the set never changes once it is built, so ribbon competes"},
    {"deletes", nullptr, "keys must be removable"},
    {"plugin", "FILE.so...", "let the filters of a shared object compete; may repeat"},
    {"keys", "NAME", "random (default), strings, hashes, or another of bench's shapes"},
    {"key-bytes", "N", "the length of generated strings (default 16)"},
    KEY_FILE_OPTIONS,
    {"from", "FILE.json...",
     "answer from a bench run instead of measuring here; repeat it for a fleet"},
    {"exhaustive", nullptr, "measure every candidate, not a shortlist"},
    {"code", nullptr, "end the answer with a whole C program that makes and uses the winner"},
    {"json", nullptr, "print JSON"},
    {0}};

/* How `blockbloom build` is to read the keys: as pick did, or from a file that the user names. */
static char *key_options_for_build(const arguments *args, const need *n) {
    static const char *const shared[] = {"column", "delimiter", "quoting"};
    GString *words = g_string_new(has_string_keys(&n->workload) ? "" : "--key-type integers ");
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if (applies_to_key_file(args, shared[i])) {
            g_autofree char *quoted = g_shell_quote(option(args, shared[i]));
            g_string_append_printf(words, "--%s %s ", shared[i], quoted);
        }
    }
    const char *path = n->workload.filters == 1 ? option(args, "key-file") : nullptr;
    g_autofree char *quoted = path ? g_shell_quote(path) : g_strdup("keys.txt");
    g_string_append_printf(words, "%s%s", path && path[0] == '-' && path[1] ? "./" : "", quoted);
    return g_string_free(words, false);
}

static bool give_advice(const arguments *args, const need *n, const evidence *e,
                        const char *assumed) {
    g_auto(advice) a = advise(n, e);
    if (!a.best && probes_to_reject(n) > 0) {
        if (a.others->len > 0 && n->updates == UPDATES_INSERTS) {
            const candidate *named = candidate_at(a.others, 0);
            EACH_CANDIDATE(c, a.others) {
                named = is_ours(&c->at) ? c : named;
            }
            note("%s would do if the set never changes; say so with --static", named->at.subject);
        }
        explain_impossible(n);
        return false;
    }
    g_autofree char *key_options = key_options_for_build(args, n);
    if (option(args, "json")) {
        json_t *object = advice_to_json(&a, key_options);
        json_object_set_new(object, "assumed", json_string(assumed + (*assumed == ' ')));
        print_json(object);
        return true;
    }
    if (*assumed) {
        printf("Assuming%s\n\n", assumed);
    }
    print_advice(&a, key_options, option(args, "code") != nullptr);
    return true;
}

static bool pick_from_files(const arguments *args, const session *s, const need *n,
                            const char *assumed) {
    const char *const *paths = option_values(args, "from");
    g_autoptr(GArray) runs = read_runs(paths, g_strv_length((char **)paths));
    g_autoptr(GPtrArray) machines = runs ? consult_runs((results *)(void *)runs->data, runs->len, n,
                                                        option(args, "backend"), s->file)
                                         : nullptr;
    if (!machines) {
        return false;
    }
    g_auto(evidence) e = estimate(machines, n);
    if (is_fleet(&e) && !any_candidate(can_serve, n, e.timed) && e.untimed->len > 0) {
        return fail("the files cannot answer together: no filter that meets the request was timed "
                    "in all of them");
    }
    return give_advice(args, n, &e, assumed);
}

static bool pick(const arguments *args, session *s, const need *n, const char *assumed) {
    bool worth_a_filter = probes_to_reject(n) > 0;
    if (worth_a_filter && option(args, "from")) {
        return pick_from_files(args, s, n, assumed);
    }
    g_auto(evidence) e = evidence_start(worth_a_filter ? list_candidates(n) : new_candidates());
    g_autoptr(GArray) listed = g_array_copy(e.timed);
    if (any_candidate(can_serve, n, listed)) {
        json_decref(session_warn(s));
        if (!measure_candidates(s, n, option(args, "exhaustive") != nullptr, &e)) {
            return false;
        }
    }
    EACH_CANDIDATE(c, listed) {
        note_if_left_out(n, &c->at, e.timed, "it does not keep within the ceilings");
    }
    return give_advice(args, n, &e, assumed);
}

static int run(const arguments *given) {
    arguments args = *given;
    if (!check_not_both(&args, "static", "deletes") ||
        !check_not_both(&args, "from", "exhaustive") || !check_not_both(&args, "from", "plugin")) {
        return EXIT_USAGE;
    }
    if (!load_plugins(option_values(&args, "plugin"))) {
        return EXIT_FAILED;
    }
    g_autoptr(GString) assumed = g_string_new("");
    session s;
    need n;
    int status = session_start(&s) ? load_key_options(&args, &s) : EXIT_FAILED;
    if (status == EXIT_OK && !read_need(&args, &s, &n, assumed)) {
        status = EXIT_USAGE;
    } else if (status == EXIT_OK && !pick(&args, &s, &n, assumed->str)) {
        status = EXIT_FAILED;
    }
    session_end(&s);
    return status;
}

const command pick_command = {
    .name = "pick",
    .summary = "Choose the layout, k and size to ship, by measuring them here",
    .operands = "--count N [OPTIONS]",
    .example = "blockbloom pick --count 10M --miss-cost 2us --memory 64MiB",
    .options = options,
    .run = run,
};
