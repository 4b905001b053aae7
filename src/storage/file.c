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

bb_status bb_save(const bb_filter *filter, const char *path) {
    if (!filter || !path) {
        return BB_ERROR_ARGUMENT;
    }
    /* Replace what a link points to, and keep its permissions. */
    char resolved[PATH_MAX], temporary[PATH_MAX];
    struct stat old;
    bool replacing = stat(path, &old) == 0;
    if (replacing && !(is_regular(&old) && realpath(path, resolved))) {
        return BB_ERROR_IO;
    }
    const char *target = replacing ? resolved : path;
    mode_t mode = replacing ? old.st_mode & 0777 : 0666;
    int file = create_beside(target, mode, temporary);
    if (file < 0) {
        return BB_ERROR_IO;
    }
    if (replacing) {
        (void)fchmod(file, mode);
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
