/* Prints the row groups of a Parquet file that may hold a value, by probing the file's own filters
 * where they lie. VALUE is the physical one, so a date is its number of days.
 *
 *     cc prune.c -lblockbloom -o prune && ./prune FILE.parquet COLUMN VALUE */
#include "thrift.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INT32 = 1, INT64 = 2, FLOAT = 4, DOUBLE = 5, BYTE_ARRAY = 6 };

/* One column of one row group. */
typedef struct {
    bool is_wanted, is_encrypted;
    uint64_t type, filter_offset; /* the offset is 0 if it has no filter */
} chunk;

static void require(bool holds, const char *or_else) {
    if (!holds) {
        fprintf(stderr, "prune: %s\n", or_else);
        exit(1);
    }
}

/* ---- The filter ---- */

/* Reads the BloomFilterHeader. NULL for a filter that cannot be used, which rules nothing out. */
static const bb_filter *wrap_filter(reader file, uint64_t offset, bb_handle *handle) {
    read_bytes(&file, offset);
    uint64_t size = 0;
    int known = 0;
    for (field f = {0}; next_field(&file, &f);) {
        if (f.id == 1) {
            size = read_integer(&file);
            continue;
        }
        /* Fields 2 to 4 are unions. Member 1 of each is the split block, XXH64 and no compression.
         */
        reader in_union = file;
        field member = {0};
        known += f.id <= 4 && next_field(&in_union, &member) && member.id == 1;
        skip(&file, f.type, 0);
    }
    const bb_options parquet = {.layout = BB_LAYOUT_PARQUET};
    bb_bytes bits = read_bytes(&file, size);
    const bb_filter *filter = NULL;
    require(!file.damaged, "a filter is damaged");
    require(known != 3 ||
                bb_wrap_read_only(&parquet, bits.data, bits.len, handle, &filter) == BB_OK,
            "a filter has an impossible size");
    return filter;
}

/* Unsigned columns store the same bits as signed ones, so both ranges are taken. */
static bool may_hold_integer(const bb_filter *filter, const char *text, size_t width) {
    char *end;
    errno = 0;
    bool negative = strchr(text, '-');
    uint64_t value = negative ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
    require(end > text && !*end && !errno, "the column holds integers, and the value is none");
    require(width == 8 || (negative ? (int64_t)value >= INT32_MIN : value <= UINT32_MAX),
            "the value does not fit the column's 32 bits");
    return bb_may_contain(filter, &value, width); /* its low bytes come first */
}

/* The two zeros are different keys, and so are the millions of NaNs. */
static bool may_hold_real(const bb_filter *filter, const char *text, size_t width) {
    char *end;
    const float narrow[] = {strtof(text, &end), -strtof(text, &end)};
    const double wide[] = {strtod(text, &end), -strtod(text, &end)};
    require(end > text && !*end, "the column holds numbers, and the value is none");
    const char *values = width == 4 ? (const char *)narrow : (const char *)wide;
    bool is_zero = width == 4 ? narrow[0] == 0 : wide[0] == 0;
    return isnan(wide[0]) || bb_may_contain(filter, values, width) ||
           (is_zero && bb_may_contain(filter, values + width, width));
}

static bool may_hold(reader file, chunk column, const char *value) {
    bb_handle handle;
    const bb_filter *filter = column.filter_offset && !column.is_encrypted
                                  ? wrap_filter(file, column.filter_offset, &handle)
                                  : NULL;
    if (!filter) {
        return true;
    }
    if (column.type == INT32 || column.type == INT64) {
        return may_hold_integer(filter, value, column.type == INT32 ? 4 : 8);
    }
    if (column.type == FLOAT || column.type == DOUBLE) {
        return may_hold_real(filter, value, column.type == FLOAT ? 4 : 8);
    }
    require(column.type == BYTE_ARRAY, "this example reads only numbers and strings");
    return bb_may_contain(filter, value, strlen(value));
}

/* ---- The footer. The numbers of the fields are those of parquet.thrift. ---- */

/* Whether the path's parts, joined by dots, are the name. */
static bool read_path(reader *r, const char *name) {
    unsigned type;
    bool same = true;
    for (uint64_t left = begin_list(r, &type); left > 0; left--) {
        bb_bytes part = read_binary(r);
        same = same && strlen(name) >= part.len && memcmp(name, part.data, part.len) == 0 &&
               name[part.len] == (left > 1 ? '.' : '\0');
        name += same && left > 1 ? part.len + 1 : 0;
    }
    return same;
}

static void read_column_metadata(reader *r, const char *name, chunk *column) {
    for (field f = {0}; next_field(r, &f);) {
        if (f.id == 1) {
            column->type = read_integer(r);
        } else if (f.id == 3) {
            column->is_wanted = read_path(r, name);
        } else if (f.id == 14) {
            column->filter_offset = read_integer(r);
        } else {
            skip(r, f.type, 0);
        }
    }
}

static chunk read_column_chunk(reader *r, const char *name) {
    chunk column = {0};
    for (field f = {0}; next_field(r, &f);) {
        column.is_encrypted |= f.id == 8;
        if (f.id == 3) {
            read_column_metadata(r, name, &column);
        } else {
            skip(r, f.type, 0);
        }
    }
    return column;
}

/* Skips to that field of a struct, and returns the length of its list. */
static uint64_t find_list(reader *r, field *f, uint64_t id) {
    unsigned type;
    while (next_field(r, f)) {
        if (f->id == id) {
            return begin_list(r, &type);
        }
        skip(r, f->type, 0);
    }
    r->damaged = true;
    return 0;
}

static chunk read_row_group(reader *r, const char *name) {
    chunk wanted = {0};
    field f = {0};
    for (uint64_t left = find_list(r, &f, 1); left > 0; left--) {
        chunk column = read_column_chunk(r, name);
        require(!column.is_wanted || !wanted.is_wanted, "two columns have that name");
        wanted = column.is_wanted ? column : wanted;
    }
    while (next_field(r, &f)) {
        skip(r, f.type, 0);
    }
    return wanted;
}

/* A file ends with its footer, the footer's length, and "PAR1". */
static reader find_footer(reader file) {
    require(memcmp(file.end - 4, "PARE", 4) != 0, "the file's footer is encrypted");
    require(memcmp(file.end - 4, "PAR1", 4) == 0, "this is not a whole Parquet file");
    uint32_t length;
    memcpy(&length, file.end - 8, sizeof length);
    require(length <= (size_t)(file.end - file.at) - 8, "the footer is damaged");
    return (reader){file.end - 8 - length, file.end - 8, false};
}

static reader map_file(const char *path) {
    struct stat about;
    int descriptor = open(path, O_RDONLY);
    bool opened = descriptor >= 0 && fstat(descriptor, &about) == 0;
    require(opened, strerror(errno));
    require(S_ISREG(about.st_mode) && about.st_size >= 12, "this is not a whole Parquet file");
    const uint8_t *start = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    require(start != MAP_FAILED, strerror(errno));
    close(descriptor);
    return (reader){start, start + about.st_size, false};
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: prune FILE.parquet COLUMN VALUE");
    const reader file = map_file(argv[1]);
    reader footer = find_footer(file);
    const uint64_t groups = find_list(&footer, &(field){0}, 4);
    require(!footer.damaged, "the footer is damaged");
    for (size_t group = 0; group < groups; group++) {
        chunk column = read_row_group(&footer, argv[2]);
        require(!footer.damaged, "the footer is damaged");
        require(column.is_wanted, "no column has that name");
        if (may_hold(file, column, argv[3])) {
            printf("%zu\n", group);
        }
    }
    return 0;
}
