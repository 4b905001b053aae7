/* Replacing a file atomically. Every failure leaves its cause in errno. */
#include "stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path + 1) : 0;
}

/* Not mkstemp, whose private mode would ignore the umask. */
static int create_beside(const char *path, mode_t mode, char name[PATH_MAX]) {
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.blockbloom-%ld-%u.tmp", directory_length(path), path,
                     (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
}

/* Makes the rename durable where the file system can; either file is whole without it. */
static void sync_directory(char *path) {
    path[directory_length(path)] = '\0';
    int directory = open(*path ? path : ".", O_RDONLY | O_CLOEXEC);
    if (directory >= 0) {
        (void)fsync(directory);
        close(directory);
    }
}

/* The name that a chain of links ends in. Not realpath, since no such file need exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (kept + strlen(path) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + kept, path, strlen(path) + 1);
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        link[length] = '\0';
        path = link;
        kept = *link == '/' ? 0 : (size_t)directory_length(target);
    }
    errno = ELOOP;
    return false;
}

/* A rename asks nothing of the old file, and root may write any, so the mode is looked at too. */
static bool may_replace(const char *path, const struct stat *old) {
    if (!S_ISREG(old->st_mode)) {
        errno = S_ISDIR(old->st_mode) ? EISDIR : ESPIPE;
        return false;
    }
    errno = EACCES;
    return (old->st_mode & 0222) && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

/* Only root may give a file away, but anyone in its group may keep that. Another group gets no
 * rights. Where the file system has no owners or modes, there is nothing to keep. */
static void keep_access(int file, const struct stat *old) {
    bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    (void)fchmod(file, old->st_mode & (same_group ? 0777 : 0707));
}

bb_status bb_save(const bb_filter *filter, const char *path) {
    if (!filter || !path) {
        return BB_ERROR_ARGUMENT;
    }
    char target[PATH_MAX], temporary[PATH_MAX];
    struct stat old;
    bool replacing = stat(path, &old) == 0;
    if (!(replacing ? may_replace(path, &old) : errno == ENOENT) || !follow_links(path, target)) {
        return BB_ERROR_IO;
    }
    int file = create_beside(target, replacing ? 0600 : 0666, temporary);
    if (file < 0) {
        return BB_ERROR_IO;
    }
    if (replacing) {
        keep_access(file, &old);
    }
    bool whole = bb_write_file(filter, file) && fsync(file) == 0;
    bb_close_keeping_errno(file);
    if (!whole || rename(temporary, target) != 0) {
        int cause = errno;
        unlink(temporary);
        errno = cause;
        return BB_ERROR_IO;
    }
    sync_directory(temporary);
    return BB_OK;
}
