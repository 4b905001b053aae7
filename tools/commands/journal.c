#include "journal.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_STEM "blockbloom-results"

static void explain_interrupt(int signal_number) {
    static const char message[] =
        "\ninterrupted; finished points are saved, and the same command with --resume goes on\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* The first unused default name, or to resume or overwrite, the last used one. */
static const char *default_path(journal_mode mode) {
    const char *last = DEFAULT_STEM ".json", *next = last;
    for (unsigned number = 2; access(next, F_OK) == 0; number++) {
        last = next;
        next = text(DEFAULT_STEM "-%u.json", number);
    }
    return mode == JOURNAL_NEW ? next : last;
}

static bool same_context(const results *plan, const results *saved, const char *const *keys,
                         const char *whose) {
    for (; *keys; keys++) {
        if (!json_equal(json_object_get(plan->context, *keys),
                        json_object_get(saved->context, *keys))) {
            return fail("cannot resume %s: it is from %s (\"%s\" differs)", saved->path, whose,
                        *keys);
        }
    }
    return true;
}

static bool continues(const results *plan, const results *saved) {
    static const char *const machine[] = {"cpu",    "num_cpus", "cores", "caches",
                                          "system", "backend",  NULL};
    static const char *const build[] = {"commit", "compiler", NULL};
    static const char *const sweep[] = {"seed", "repetitions", "keys_fingerprint",
                                        "sweep_fingerprint", NULL};
    if (!same_context(plan, saved, machine, "another machine") ||
        !same_context(plan, saved, build, "another build") ||
        !same_context(plan, saved, sweep,
                      text("another sweep, '%s'", context_text(saved, "command")))) {
        return false;
    }
    for (size_t i = 0; i < saved->count; i++) {
        if (i >= plan->count ||
            strcmp(point_name(&saved->records[i].at), point_name(&plan->records[i].at)) != 0) {
            return fail("cannot resume %s: its result %zu is not this sweep's", saved->path, i + 1);
        }
    }
    return true;
}

bool journal_open(const char *path, journal_mode mode, const results *plan, results *saved) {
    path = path ? path : default_path(mode);
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode)) {
        return fail("cannot write %s: it is not a regular file", path);
    }
    bool has_results = exists && info.st_size > 0;
    if (has_results && mode == JOURNAL_NEW) {
        return fail("%s exists; use --resume to finish it, --force to replace it, or another --out",
                    path);
    }
    if (has_results && mode == JOURNAL_RESUME) {
        if (!results_read(path, saved) || !continues(plan, saved)) {
            return false;
        }
        note("resuming %s after %zu of %zu points", path, saved->count, plan->count);
    } else {
        *saved = (results){.path = path, .context = json_incref(plan->context)};
    }
    if (signal(SIGINT, explain_interrupt) == SIG_IGN) {
        signal(SIGINT, SIG_IGN);
    }
    return results_save(saved);
}
