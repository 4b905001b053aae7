#include "plugin.h"
#include "registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Names go into lists, labels, CSV and plots, so they keep clear of those formats' syntax. */
static bool is_valid_name(const char *name) {
    return name && strlen(name) <= 40 && g_ascii_isalpha(*name) &&
           name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")] == '\0';
}

static const char *fault_of(const bb_subject *s) {
    bool inserts = s->insert || s->insert_loop || s->insert_batch;
    if (registry_rank(s->name) != SIZE_MAX || strcmp(s->name, "all") == 0) {
        return "has a name that is taken";
    }
    if (!s->create) {
        return "has no 'create'";
    }
    if (!s->may_contain && !s->lookup_loop) {
        return "has no 'may_contain'";
    }
    if (!s->insert && !s->insert_loop && !s->build) {
        return "has neither 'insert' nor 'build'";
    }
    if (s->build && (inserts || s->flags & BB_SUBJECT_DELETES)) {
        return "has 'build', which is for filters that never change, but also inserts or deletes";
    }
    if (s->flags & BB_SUBJECT_STRINGS && !(s->lookup_loop && s->insert_loop)) {
        return "takes strings, which needs 'lookup_loop' and 'insert_loop'";
    }
    if (s->data && !s->bytes_used) {
        return "has 'data' without 'bytes_used'";
    }
    return s->flags & BB_SUBJECT_SIZES_ITSELF && !s->plan ? "sizes itself, which needs 'plan'"
                                                          : nullptr;
}

static bool register_subjects(const char *path, const bb_plugin *plugin) {
    if (!plugin) {
        return fail("--plugin: %s has no symbol 'blockbloom_plugin'; end its source with "
                    "BB_PLUGIN(subjects) from blockbloom_subject.h",
                    path);
    }
    if (plugin->version != BB_SUBJECT_VERSION) {
        return fail("--plugin: %s was built for version %u of blockbloom_subject.h, and this "
                    "blockbloom has version %d; rebuild it",
                    path, plugin->version, BB_SUBJECT_VERSION);
    }
    if (!plugin->count || !plugin->subjects) {
        return fail("--plugin: %s has no subjects", path);
    }
    for (size_t i = 0; i < plugin->count; i++) {
        const bb_subject *s = &plugin->subjects[i];
        if (!is_valid_name(s->name)) {
            return fail("--plugin: subject %zu of %s needs a name of up to 40 letters, digits and "
                        "'-_.' that starts with a letter",
                        i + 1, path);
        }
        if (fault_of(s)) {
            return fail("--plugin: '%s' of %s %s", s->name, path, fault_of(s));
        }
        register_plugin_subject(s);
    }
    return true;
}

static char *last_words;

static void explain_crash(int signal_number) {
    ssize_t written = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)written;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void watch_for_crashes(const char *const *paths) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    g_autofree char *list = g_strjoinv(", ", (char **)paths);
    g_free(last_words);
    last_words = g_strdup_printf(
        "\nblockbloom: crashed with the plug-in %s loaded; any results that were saved are whole\n",
        list);
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        signal(crashes[i], explain_crash);
    }
}

static bool load_plugin(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) {
        return fail("--plugin: cannot read %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(info.st_mode)) {
        return fail("--plugin: %s is not a regular file", path);
    }
    /* Given a bare name, dlopen would search the system's folders instead of this one. */
    g_autofree char *located = g_strconcat(strchr(path, '/') ? "" : "./", path, nullptr);
    void *library = dlopen(located, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return fail("--plugin: cannot load %s as a shared object: %s", path, dlerror());
    }
    return register_subjects(path, dlsym(library, "blockbloom_plugin"));
}

bool load_plugins(const char *const *paths) {
    if (*paths) {
        watch_for_crashes(paths);
    }
    while (*paths && load_plugin(*paths)) {
        paths++;
    }
    return !*paths;
}
