#include "journal.h"
#include "base/input.h"
#include "plan/sweep.h"
#include "subjects/registry.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t has_saved;

static void explain_interrupt(int signal_number) {
    const char *message =
        has_saved ? "\ninterrupted; finished points are saved, and the same command with --resume "
                    "goes on\n"
                  : "\ninterrupted before there was anything to save; the old file is as it was\n";
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static char *default_path(unsigned number) {
    return g_strdup_printf(number > 1 ? "blockbloom-results-%u.json" : "blockbloom-results.json",
                           number);
}

/* Creating the file is the test of whether its name is free, so two runs cannot both pass it. */
static bool save_under_free_name(journal *j) {
    g_autofree char *json = results_to_json(&j->saved);
    int cause = EEXIST;
    for (unsigned number = 1; cause == EEXIST; number++) {
        g_free(j->path);
        j->file.path = j->path = default_path(number);
        cause =
            access(j->path, F_OK) == 0 ? EEXIST : try_save_held_file(&j->file, write_text, json);
    }
    has_saved = !cause;
    return check_saved(j->path, cause);
}

static char *last_used_name(void) {
    for (unsigned number = 1;; number++) {
        g_autofree char *next = default_path(number + 1);
        if (access(next, F_OK) != 0) {
            return default_path(number);
        }
    }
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

static void repeat_failures(results *plan, const results *saved) {
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(saved->context, "failed"), i, name) {
        if (json_is_string(name) && registry_at(registry_rank(json_string_value(name)))) {
            mark_failed(json_string_value(name));
        }
    }
    drop_failed_subjects(plan);
}

static bool continues(results *plan, const results *saved) {
    static const char *const machine[] = {"cpu",    "num_cpus", "cores", "caches",
                                          "system", "backend",  nullptr};
    static const char *const build[] = {"commit", "compiler", nullptr};
    static const char *const sweep[] = {"seed", "repetitions", "keys_fingerprint",
                                        "sweep_fingerprint", nullptr};
    g_autofree char *other = g_strdup_printf("another sweep, '%s'", context_text(saved, "command"));
    if (!same_context(plan, saved, machine, "another machine") ||
        !same_context(plan, saved, build, "another build") ||
        !same_context(plan, saved, sweep, other)) {
        return false;
    }
    repeat_failures(plan, saved);
    for (size_t i = 0; i < saved->count; i++) {
        if (i >= plan->count ||
            strcmp(point_name(&saved->records[i].at), point_name(&plan->records[i].at)) != 0) {
            return fail("cannot resume %s: its result %zu is not this sweep's", saved->path, i + 1);
        }
    }
    return true;
}

static bool open_file(journal *j, journal_mode mode, results *plan) {
    if (!hold_file(j->path, false, &j->file)) {
        return false;
    }
    if (j->file.seen.st_size == 0) {
        if (mode == JOURNAL_RESUME) {
            note("%s has nothing to resume, so the run starts from the beginning", j->path);
        }
        return journal_save(j);
    }
    if (mode == JOURNAL_NEW) {
        return fail("%s exists; use --resume to finish it, --force to replace it, or another --out",
                    j->path);
    }
    if (mode == JOURNAL_RESUME) {
        results_free(&j->saved);
        if (!results_read(j->path, &j->saved) || !continues(plan, &j->saved)) {
            return false;
        }
        note("resuming %s after %zu of %zu points", j->path, j->saved.count, plan->count);
        has_saved = true;
    }
    return true;
}

bool journal_open(const char *path, journal_mode mode, results *plan, journal *j) {
    *j = (journal){.saved = {.context = json_incref(plan->context)}, .file.lock = -1};
    if (is_standard_stream(path)) {
        return true;
    }
    j->path = path ? g_strdup(path) : mode == JOURNAL_NEW ? nullptr : last_used_name();
    if (!(j->path ? open_file(j, mode, plan) : save_under_free_name(j))) {
        return false;
    }
    j->saved.path = j->path;
    if (signal(SIGINT, explain_interrupt) == SIG_IGN) {
        signal(SIGINT, SIG_IGN);
    }
    return true;
}

bool journal_save(journal *j) {
    if (!j->path) {
        return true;
    }
    g_autofree char *json = results_to_json(&j->saved);
    bool saved = save_held_file(&j->file, write_text, json);
    has_saved = has_saved || saved;
    return saved;
}

void journal_close(journal *j) {
    release_file(&j->file);
    results_free(&j->saved);
    g_free(j->path);
}
