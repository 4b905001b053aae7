#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_stream(const char *path) {
    return g_strcmp0(path, "-") == 0;
}

const char *input_name(const char *path) {
    return is_standard_stream(path) ? "standard input" : path;
}

bool input_open(const char *path, input *in) {
    *in = (input){.name = input_name(path)};
    in->descriptor = is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat info;
    if (in->descriptor < 0 || fstat(in->descriptor, &info) != 0) {
        return fail("cannot read %s: %s", in->name, strerror(errno));
    }
    if (S_ISDIR(info.st_mode)) {
        input_close(in);
        return fail("cannot read %s: %s", in->name, strerror(EISDIR));
    }
    in->size = S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
    return true;
}

bool input_read(input *in, void *buffer, size_t room, size_t *count) {
    ssize_t result;
    do {
        if (!may_go_on(in->watch)) {
            return false;
        }
        result = read(in->descriptor, buffer, room);
    } while (result < 0 && errno == EINTR);
    *count = result > 0 ? (size_t)result : 0;
    in->done += *count;
    return result >= 0 || fail("cannot read %s: %s", in->name, strerror(errno));
}

void input_close(input *in) {
    if (in->descriptor >= 0) {
        close(in->descriptor);
    }
    in->descriptor = -1;
}

bool check_can_read(const char *path) {
    return is_standard_stream(path) || access(path, R_OK) == 0 ||
           fail("cannot read %s: %s", path, strerror(errno));
}

#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1
#define COMPRESSED(tool) "is compressed with " tool "; pipe it through '" tool " -dc' and name '-'"

const char *foreign_format(const void *start, size_t size) {
    static const struct {
        size_t offset;
        const char *bytes;
        size_t length;
        const char *description;
    } formats[] = {
        {SIGNATURE(0, "\x1f\x8b"), COMPRESSED("gzip")},
        {SIGNATURE(0, "\x28\xb5\x2f\xfd"), COMPRESSED("zstd")},
        {SIGNATURE(0, "\xfd\x37zXZ"), COMPRESSED("xz")},
        {SIGNATURE(0, "\x04\x22\x4d\x18"), COMPRESSED("lz4")},
        {SIGNATURE(4, "1AY&SY"), COMPRESSED("bzip2")},
        {SIGNATURE(0, "PK\x03\x04"), "is compressed as a zip archive or a spreadsheet; extract it, "
                                     "or save it as text"},
        {SIGNATURE(0, "PAR1\x15"), "is Parquet; export the column as text"},
        {SIGNATURE(0, "BLKBLOOM"), "is a filter, and not text"},
        {SIGNATURE(0, "\xff\xfe"), "is UTF-16; save it as UTF-8"},
        {SIGNATURE(0, "\xfe\xff"), "is UTF-16; save it as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (size >= formats[i].offset + formats[i].length &&
            memcmp((const char *)start + formats[i].offset, formats[i].bytes, formats[i].length) ==
                0) {
            return formats[i].description;
        }
    }
    return nullptr;
}

bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

bool is_unchanged(const struct stat *now, const struct stat *before) {
    return is_same_file(now, before) && now->st_size == before->st_size &&
           now->st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

static bool find_regular_file(const char *path, int stream, struct stat *info) {
    return path && (is_standard_stream(path) ? fstat(stream, info) : stat(path, info)) == 0 &&
           S_ISREG(info->st_mode);
}

bool check_not_input(const char *output, const char *input_path) {
    struct stat out, in;
    if (!find_regular_file(output, STDOUT_FILENO, &out) ||
        !find_regular_file(input_path, STDIN_FILENO, &in) || !is_same_file(&out, &in)) {
        return true;
    }
    return is_standard_stream(output)
               ? fail("%s is also the output", input_name(input_path))
               : fail("--out %s would replace the keys that it is made from", output);
}
