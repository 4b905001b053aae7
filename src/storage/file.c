/* Filters in files. Every failure leaves its cause in errno. */
#include "format.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Few system calls, yet still in cache when the checksum reads it. */
enum { TRANSFER_BYTES = 16 * BB_PIECE_BYTES };

static bool write_at(int file, const void *data, size_t size, size_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(file, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bb_status read_exactly(int file, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, (char *)data + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return count == 0 ? BB_ERROR_TRUNCATED : BB_ERROR_IO;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return BB_OK;
}

static void close_keeping_errno(int file) {
    int cause = errno;
    close(file);
    errno = cause;
}

static bool is_regular(const struct stat *info) {
    errno = S_ISDIR(info->st_mode) ? EISDIR : ESPIPE;
    return S_ISREG(info->st_mode);
}

static bool write_filter(int file, const bb_filter *filter) {
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    size_t written = 0;
    bb_reader piece;
    for (bb_reader_start(&piece, filter); bb_reader_next(&piece);) {
        filter->backend->bulk->checksum(&checksum, piece.bits, piece.size);
        /* A snapshot is gone with the next piece; other pieces adjoin and go out together. */
        size_t end = piece.offset + piece.size;
        if (filter->concurrent || end - written >= TRANSFER_BYTES || end == filter->size) {
            if (!write_at(file, piece.bits - (piece.offset - written), end - written,
                          sizeof(bb_header) + written)) {
                return false;
            }
            written = end;
        }
    }
    bb_header header = bb_make_header(filter, &checksum);
    return write_at(file, &header, sizeof header, 0);
}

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
    if (!is_regular(old)) {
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
    bool whole = write_filter(file, filter) && fsync(file) == 0;
    close_keeping_errno(file);
    if (!whole || rename(temporary, target) != 0) {
        int cause = errno;
        unlink(temporary);
        errno = cause;
        return BB_ERROR_IO;
    }
    sync_directory(temporary);
    return BB_OK;
}

static bb_status read_filter(int file, bb_filter **out) {
    struct stat info;
    if (fstat(file, &info) != 0 || !is_regular(&info)) {
        return BB_ERROR_IO;
    }
    uint64_t file_size = (uint64_t)info.st_size;
    bb_header stored, header;
    bb_status status = read_exactly(file, &stored, bb_min(file_size, sizeof stored));
    if (status == BB_OK) {
        status = bb_open_header(&stored, file_size, NULL, &header, out);
    }
    if (status != BB_OK) {
        return status;
    }
    if (file_size != bb_serialized_size(*out)) {
        status = BB_ERROR_CORRUPT;
    }
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    for (size_t offset = 0; status == BB_OK && offset < header.size; offset += TRANSFER_BYTES) {
        size_t size = bb_min(header.size - offset, TRANSFER_BYTES);
        status = read_exactly(file, (*out)->bits + offset, size);
        (*out)->backend->bulk->checksum(&checksum, (*out)->bits + offset, size);
    }
    return bb_finish_load(status, &header, &checksum, out);
}

bb_status bb_load(const char *path, bb_filter **out) {
    if (out) {
        *out = NULL;
    }
    if (!path || !out) {
        return BB_ERROR_ARGUMENT;
    }
    /* Non-blocking, so that a FIFO is refused instead of awaited. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return BB_ERROR_IO;
    }
    bb_status status = read_filter(file, out);
    close_keeping_errno(file);
    return status;
}
