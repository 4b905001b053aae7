/* Enough of Thrift's compact protocol to walk Parquet's metadata. A reader that has a Parquet or
 * Thrift library needs none of this. */
#ifndef THRIFT_H
#define THRIFT_H

#include <blockbloom.h>

enum {
    T_TRUE = 1,
    T_FALSE,
    T_I8,
    T_I16,
    T_I32,
    T_I64,
    T_DOUBLE,
    T_BINARY,
    T_LIST,
    T_SET,
    T_MAP,
    T_STRUCT
};

/* Once it is damaged, every read gives zero, which also ends every struct and list. */
typedef struct {
    const uint8_t *at, *end;
    bool damaged;
} reader;

typedef struct {
    uint64_t id;
    unsigned type;
} field;

static inline bb_bytes read_bytes(reader *r, uint64_t count) {
    r->damaged |= count > (uint64_t)(r->end - r->at);
    if (r->damaged) {
        return (bb_bytes){"", 0};
    }
    r->at += count;
    return (bb_bytes){r->at - count, count};
}

static inline unsigned read_byte(reader *r) {
    return *(const uint8_t *)read_bytes(r, 1).data;
}

/* Seven bits a byte, lowest first. */
static inline uint64_t read_varint(reader *r) {
    uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
        byte = read_byte(r);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return value;
}

/* An integer's lowest bit is its sign. None that is read here may be negative. */
static inline uint64_t read_integer(reader *r) {
    uint64_t zigzag = read_varint(r);
    r->damaged |= zigzag & 1;
    return zigzag >> 1;
}

static inline bb_bytes read_binary(reader *r) {
    return read_bytes(r, read_varint(r));
}

/* Moves to a struct's next field, or returns false at its end. `f` starts as zeros. */
static inline bool next_field(reader *r, field *f) {
    unsigned byte = read_byte(r);
    f->type = byte & 15;
    if (byte) {
        f->id = byte >> 4 ? f->id + (byte >> 4) : read_integer(r);
    }
    return byte && !r->damaged;
}

/* Returns the length. */
static inline uint64_t begin_list(reader *r, unsigned *type) {
    unsigned byte = read_byte(r);
    *type = byte & 15;
    uint64_t length = byte >> 4 == 15 ? read_varint(r) : byte >> 4;
    r->damaged |= length > (uint64_t)(r->end - r->at);
    return r->damaged ? 0 : length;
}

/* Passes over a field's value. Parquet has no maps. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static inline void skip(reader *r, unsigned type, unsigned depth) {
    r->damaged |= depth > 32;
    if (type == T_I8 || type == T_DOUBLE) {
        read_bytes(r, type == T_I8 ? 1 : 8);
    } else if (type == T_I16 || type == T_I32 || type == T_I64) {
        read_varint(r);
    } else if (type == T_BINARY) {
        read_binary(r);
    } else if (type == T_LIST || type == T_SET) {
        for (uint64_t left = begin_list(r, &type); left > 0 && !r->damaged; left--) {
            skip(r, type <= T_FALSE ? T_I8 : type, depth + 1); /* in a list, a bool takes a byte */
        }
    } else if (type == T_STRUCT) {
        for (field f = {0}; next_field(r, &f);) {
            skip(r, f.type, depth + 1);
        }
    } else {
        r->damaged |= type != T_TRUE && type != T_FALSE;
    }
}

#endif
