#include "stream.h"
#include "format.h"
#include "pages.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Few system calls, yet still in cache when the checksum reads it. */
enum { TRANSFER_BYTES = 16 * BB_PIECE_BYTES };

static bool write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, (const char *)data + done, bb_min(size - done, TRANSFER_BYTES));
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool bb_write_file(const bb_filter *filter, int file) {
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    size_t written = 0;
    bool whole = lseek(file, sizeof(bb_header), SEEK_SET) >= 0;
    bb_reader piece;
    for (bb_reader_start(&piece, filter); whole && bb_reader_next(&piece);) {
        filter->backend->arrays->checksum(&checksum, piece.bits, piece.size);
        /* A snapshot is gone with the next piece; other pieces adjoin and go out together. */
        size_t end = piece.offset + piece.size;
        if (filter->concurrent || end - written >= TRANSFER_BYTES || end == filter->size) {
            whole = write_all(file, piece.bits - (piece.offset - written), end - written);
            written = end;
        }
    }
    bb_header header = bb_make_header(filter, XXH3_64bits_digest(&checksum));
    return whole && lseek(file, 0, SEEK_SET) == 0 && write_all(file, &header, sizeof header);
}

bb_status bb_write_fd(const bb_filter *filter, int descriptor) {
    if (!filter) {
        return BB_ERROR_ARGUMENT;
    }
    /* The checksum goes out first, so the bits must hold still from then on. */
    bb_filter *copy = nullptr;
    bb_status status = filter->concurrent ? bb_copy(filter, &copy) : BB_OK;
    if (status != BB_OK) {
        return status;
    }
    const bb_filter *still = copy ? copy : filter;
    bb_header header = bb_make_header(still, bb_checksum_of(still));
    bool whole = write_all(descriptor, &header, sizeof header) &&
                 write_all(descriptor, still->bits, still->size);
    int cause = errno;
    bb_destroy(copy);
    errno = cause;
    return whole ? BB_OK : BB_ERROR_IO;
}

/* The bytes read, which are fewer only at the end of the stream; or -1. */
static ssize_t read_up_to(int file, void *data, size_t size) {
    size_t done = 0;
    for (ssize_t count = 1; count != 0 && done < size;) {
        count = read(file, (char *)data + done, size - done);
        if (count < 0 && errno != EINTR) {
            return -1;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return (ssize_t)done;
}

/* What is left of a regular file. Of any other stream nothing is known. */
static uint64_t bytes_in_store(int file) {
    struct stat info;
    off_t at = fstat(file, &info) == 0 && S_ISREG(info.st_mode) ? lseek(file, 0, SEEK_CUR) : -1;
    return at >= 0 && info.st_size > at ? (uint64_t)(info.st_size - at) : 0;
}

/* Makes room for more of the filter: all of it, or a quarter, a sixteenth and so on, as far as
 * the bytes known to exist warrant. A false size in the header then costs nothing. */
static bool grow(bb_filter *filter, size_t *room, uint64_t known) {
    size_t larger = filter->size;
    while (larger / 4 > known && larger > TRANSFER_BYTES) {
        larger /= 4;
    }
    uint8_t *bits = bb_allocate_bits(larger, filter->small_pages);
    if (!bits) {
        return false;
    }
    if (filter->bits) {
        memcpy(bits, filter->bits, *room);
        bb_free_bits(filter->bits, *room);
    }
    filter->bits = bits;
    *room = larger;
    return true;
}

static bb_status read_bits(int file, bb_filter *filter, size_t *room, uint64_t expected) {
    uint64_t in_store = bytes_in_store(file);
    if (in_store && in_store < filter->size) {
        return BB_ERROR_TRUNCATED;
    }
    bb_checksum checksum;
    bb_checksum_start(&checksum);
    for (size_t done = 0, size; done < filter->size; done += size) {
        if (done == *room && !grow(filter, room, in_store ? in_store : done)) {
            return BB_ERROR_MEMORY;
        }
        size = bb_min(*room - done, TRANSFER_BYTES);
        ssize_t count = read_up_to(file, filter->bits + done, size);
        if (count != (ssize_t)size) {
            return count < 0 ? BB_ERROR_IO : BB_ERROR_TRUNCATED;
        }
        filter->backend->arrays->checksum(&checksum, filter->bits + done, size);
    }
    return XXH3_64bits_digest(&checksum) == expected ? BB_OK : BB_ERROR_CORRUPT;
}

static bb_status read_filter(int file, bool must_end, bb_filter **out) {
    bb_header header;
    ssize_t count = read_up_to(file, &header, sizeof header);
    if (count < 0) {
        return BB_ERROR_IO;
    }
    bb_options options;
    bb_filter filter;
    uint64_t checksum, available = count == sizeof header ? UINT64_MAX : (uint64_t)count;
    bb_status status = bb_read_header(&header, available, &options, &checksum);
    if (status == BB_OK) {
        status = bb_describe(&options, bb_find_backend(nullptr), false, &filter);
    }
    if (status != BB_OK) {
        return status;
    }
    size_t room = 0;
    status = read_bits(file, &filter, &room, checksum);
    if (status == BB_OK && must_end && (count = read_up_to(file, &header, 1)) != 0) {
        status = count < 0 ? BB_ERROR_IO : BB_ERROR_CORRUPT;
    }
    if (status != BB_OK) {
        int cause = errno;
        bb_free_bits(filter.bits, room);
        errno = cause;
        return status;
    }
    filter.owns_bits = true;
    return bb_move_to_heap(&filter, out);
}

bb_status bb_read_fd(int descriptor, bb_filter **out) {
    return bb_clear_out(out) ? read_filter(descriptor, false, out) : BB_ERROR_ARGUMENT;
}

bb_status bb_load(const char *path, bb_filter **out) {
    if (!bb_clear_out(out) || !path) {
        return BB_ERROR_ARGUMENT;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return BB_ERROR_IO;
    }
    bb_status status = read_filter(file, true, out);
    int cause = errno;
    close(file);
    errno = cause;
    return status;
}
