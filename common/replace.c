#define _GNU_SOURCE /* NOLINT(*-reserved-identifier,cert-dcl*): for statx */
#include "replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

static bool refuse(int cause) {
    errno = cause;
    return false;
}

static int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path + 1) : 0;
}

/* `path` must be shorter than PATH_MAX. */
static const char *directory_of(const char *path, char directory[PATH_MAX]) {
    snprintf(directory, PATH_MAX, "%.*s", directory_length(path), path);
    return *directory ? directory : ".";
}

/* The name that a chain of links ends in. Not realpath, since no such file need exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (kept + strlen(path) >= PATH_MAX) {
            return refuse(ENAMETOOLONG);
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
    return refuse(ELOOP);
}

/* A rename asks nothing of the old file, and root may write any, so the mode is looked at too. */
static bool is_writable_file(const char *path, const struct stat *old) {
    if (!S_ISREG(old->st_mode)) {
        return refuse(S_ISDIR(old->st_mode) ? EISDIR : ESPIPE);
    }
    return old->st_mode & 0222 ? faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 : refuse(EACCES);
}

/* Foresees the refusals of rename, which would come only once all the contents are written. */
static bool may_rename_onto(const char *target, const struct stat *old) {
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx more;
    if (statx(AT_FDCWD, target, 0, 0, &more) == 0 &&
        more.stx_attributes & (STATX_ATTR_MOUNT_ROOT | STATX_ATTR_APPEND)) {
        return refuse(more.stx_attributes & STATX_ATTR_APPEND ? EPERM : EBUSY);
    }
#endif
    /* In a sticky directory, such as /tmp, only an owner may replace a file. */
    char name[PATH_MAX];
    struct stat directory;
    uid_t user = geteuid();
    return user == 0 || user == old->st_uid || stat(directory_of(target, name), &directory) != 0 ||
           !(directory.st_mode & S_ISVTX) || user == directory.st_uid || refuse(EPERM);
}

/* Not mkstemp, whose private mode would ignore the umask. */
static bool create_temporary(bb_replacement *r, mode_t mode) {
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(r->temporary, PATH_MAX, "%.*s.blockbloom-%ld-%u.tmp",
                     directory_length(r->target), r->target, (long)getpid(), attempt) >= PATH_MAX) {
            return refuse(ENAMETOOLONG);
        }
        r->file = open(r->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (r->file >= 0 || errno != EEXIST) {
            return r->file >= 0;
        }
    }
}

#ifdef __linux__
/* With an ACL, the group's bits in the mode are the most that any named user may do, so the mode
 * alone would give the group too much. An ACL that the directory has handed down must go too. */
static bool keep_acl(const bb_replacement *r) {
    static const char name[] = "system.posix_acl_access";
    ssize_t size = getxattr(r->target, name, nullptr, 0);
    if (size <= 0) {
        bool has_none = size == 0 || errno == ENODATA;
        return (has_none && fremovexattr(r->file, name) == 0) || errno == ENODATA ||
               errno == ENOTSUP;
    }
    void *acl = malloc((size_t)size);
    bool kept = acl && (size = getxattr(r->target, name, acl, (size_t)size)) >= 0 &&
                fsetxattr(r->file, name, acl, (size_t)size, 0) == 0;
    int cause = errno;
    free(acl);
    return kept || refuse(cause);
}
#else
static bool keep_acl(const bb_replacement *) {
    return true;
}
#endif

/* Only root may give a file away, but anyone in its group may keep that. Another group gets no
 * rights. Where the file system has no owners or modes, there is nothing to keep. */
static bool keep_access(const bb_replacement *r, const struct stat *old) {
    bool same_group = fchown(r->file, old->st_uid, old->st_gid) == 0 ||
                      fchown(r->file, (uid_t)-1, old->st_gid) == 0;
    if (same_group && !keep_acl(r)) {
        return false;
    }
    (void)fchmod(r->file, old->st_mode & (same_group ? 0777 : 0707));
    return true;
}

bool bb_replacement_begin(const char *path, bb_replacement *r) {
    struct stat old;
    if (stat(path, &old) != 0) {
        return errno == ENOENT && *path && follow_links(path, r->target) &&
               create_temporary(r, 0666);
    }
    if (!is_writable_file(path, &old) || !follow_links(path, r->target) ||
        !may_rename_onto(r->target, &old) || !create_temporary(r, 0600)) {
        return false;
    }
    if (!keep_access(r, &old)) {
        bb_replacement_abandon(r);
        return false;
    }
    return true;
}

static bool sync_file(int file) {
#ifdef F_FULLFSYNC /* on macOS, fsync stops at the drive's cache */
    if (fcntl(file, F_FULLFSYNC) == 0) {
        return true;
    }
#endif
    return fsync(file) == 0;
}

/* Unlike rename, link refuses a name that is taken. Not every file system has it. */
static bool take_name(const bb_replacement *r, bool only_new) {
    if (only_new && link(r->temporary, r->target) == 0) {
        unlink(r->temporary);
        return true;
    }
    return !(only_new && errno == EEXIST) && rename(r->temporary, r->target) == 0;
}

bool bb_replacement_commit(bb_replacement *r, bool only_new) {
    if (!sync_file(r->file) || !take_name(r, only_new)) {
        return false;
    }
    /* Makes the new name durable where the file system can; either file is whole without it. */
    char name[PATH_MAX];
    int directory = open(directory_of(r->target, name), O_RDONLY | O_CLOEXEC);
    if (directory >= 0) {
        (void)sync_file(directory);
        close(directory);
    }
    return true;
}

void bb_replacement_abandon(bb_replacement *r) {
    int cause = errno;
    close(r->file);
    unlink(r->temporary);
    errno = cause;
}
