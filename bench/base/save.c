#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's own limit. What is left of a longer chain fails in stat. */
enum { MOST_LINKS = 40 };

static char *follow_links(const char *path) {
    char *name = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *target = g_file_read_link(name, NULL);
        if (!target) {
            break;
        }
        g_autofree char *folder = g_path_get_dirname(name);
        g_free(name);
        name =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return name;
}

/* Why the file cannot be replaced, or NULL. */
static const char *obstacle(const char *path) {
    struct stat old;
    if (stat(path, &old) != 0) {
        if (errno != ENOENT || !*path) {
            return strerror(errno);
        }
    } else if (!S_ISREG(old.st_mode)) {
        return S_ISDIR(old.st_mode) ? strerror(EISDIR) : "it is not a regular file";
    } else if (!(old.st_mode & 0222) || access(path, W_OK) != 0) {
        /* A rename would succeed all the same, and root may write anything. */
        return "it is read-only";
    }
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    return access(folder, W_OK | X_OK) == 0 ? NULL : strerror(errno);
}

bool check_can_save(const char *path) {
    const char *cause = obstacle(path);
    return !cause || fail("cannot write %s: %s", path, cause);
}

static bool write_all(int file, const char *contents, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, contents + done, size - done);
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

/* Only root may give a file away, but anyone in the old group may keep that. */
static bool copy_access(int file, const struct stat *old) {
    bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    return fchmod(file, old->st_mode & (same_group ? 0777 : 0707)) == 0 || errno == EPERM ||
           errno == ENOTSUP; /* a file system without modes */
}

/* A file system without locks must not stop a run, so only another's lock is a failure. */
static bool lock(int file) {
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

int hold_file(const char *path, bool only_new) {
    for (;;) {
        int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (only_new ? O_EXCL : 0), 0666);
        if (file < 0) {
            return -1;
        }
        if (!lock(file)) {
            close(file);
            errno = EWOULDBLOCK;
            return -1;
        }
        /* The holder may have replaced the file, and let go of this one, since it was opened. */
        struct stat held, named;
        if (fstat(file, &held) != 0 || (stat(path, &named) == 0 && held.st_ino == named.st_ino)) {
            return file;
        }
        close(file);
    }
}

/* Returns errno, or 0. Swaps *hold for a hold on the new file, unless `hold` is NULL. */
static int replace(const char *target, const void *contents, size_t size, int *hold) {
    struct stat old;
    bool replacing = stat(target, &old) == 0;
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *temporary = g_build_filename(folder, ".blockbloom-XXXXXX.tmp", NULL);
    int file = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, replacing ? 0600 : 0666);
    if (file < 0) {
        return errno;
    }
    bool whole = (!replacing || copy_access(file, &old)) && write_all(file, contents, size) &&
                 fsync(file) == 0 && lock(file) && rename(temporary, target) == 0;
    int cause = whole ? 0 : errno;
    if (!whole) {
        unlink(temporary);
    }
    if (whole && hold) {
        close(*hold);
        *hold = file;
    } else {
        close(file);
    }
    return cause;
}

bool save_file(const char *path, const void *contents, size_t size) {
    return save_held_file(path, contents, size, NULL);
}

bool save_held_file(const char *path, const void *contents, size_t size, int *hold) {
    if (!check_can_save(path)) {
        return false;
    }
    g_autofree char *target = follow_links(path);
    /* An interrupt waits, so that it leaves no temporary file. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int cause = replace(target, contents, size, hold);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return !cause || fail("cannot write %s: %s", path, strerror(cause));
}
