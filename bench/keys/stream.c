#include "stream.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t absent_keys(const key_source *source) {
    return source->file ? source->file->count - source->members : UINT64_C(1) << 40;
}

uint64_t stream_bytes_per_key(const point *at, const key_file *file) {
    uint64_t length = file ? file->mean_length : at->key_bytes;
    return sizeof(uint64_t) + (has_string_keys(at) ? sizeof(bb_bytes) + length : 0) +
           (at->filters > 1 ? sizeof(uint32_t) : 0);
}

/* Sixteen hexadecimal digits, repeated up to the length. */
static void spell(uint64_t value, char *string, size_t length) {
    for (size_t i = 0; i < 16; i++) {
        string[i] = "0123456789abcdef"[value >> 4 * i & 15];
    }
    for (size_t i = 16; i < length; i += 16) {
        memcpy(string + i, string, smaller(16, length - i));
    }
}

/* Strings are copied end to end, as a column or a request buffer has them. */
static void make_strings(stream *s, const key_source *source, size_t count) {
    const bb_bytes *pool = source->file ? source->file->strings : NULL;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += pool ? pool[s->words[i]].len : source->at->key_bytes;
    }
    s->text = reallocate(s->text, total, 1);
    s->strings = reallocate(s->strings, count, sizeof *s->strings);
    char *next = s->text;
    for (size_t i = 0; i < count; i++) {
        size_t length = pool ? pool[s->words[i]].len : source->at->key_bytes;
        if (pool) {
            memcpy(next, pool[s->words[i]].data, length);
        } else {
            spell(scramble(s->words[i], source->seed), next, length);
        }
        s->strings[i] = (bb_bytes){next, length};
        next += length;
    }
    s->keys = bb_keys_bytes(s->strings, count);
}

/* Turns the key numbers in s->words into keys. */
static void make_keys(stream *s, const key_source *source, size_t count) {
    uint64_t *words = s->words;
    uint64_t filters = source->at->filters, seed = source->seed;
    if (filters > 1) {
        s->filter_of = reallocate(s->filter_of, count, sizeof *s->filter_of);
        for (size_t i = 0; i < count; i++) {
            s->filter_of[i] = (uint32_t)(words[i] < source->members
                                             ? words[i] / (source->members / filters)
                                             : scale_to(scramble(words[i], ~seed), filters));
        }
    }
    if (has_string_keys(source->at)) {
        make_strings(s, source, count);
        return;
    }
    if (source->at->keys != KEYS_SEQUENTIAL) {
        const uint64_t *pool = source->file ? source->file->integers : NULL;
        for (size_t i = 0; i < count; i++) {
            words[i] = pool ? pool[words[i]] : scramble(words[i], seed);
        }
    }
    s->keys = (source->at->keys == KEYS_HASHES ? bb_keys_hashes : bb_keys_u64)(words, count);
}

void stream_range(stream *s, const key_source *source, uint64_t first, size_t count) {
    s->words = reallocate(s->words, count, sizeof *s->words);
    for (size_t i = 0; i < count; i++) {
        s->words[i] = first + i;
    }
    make_keys(s, source, count);
}

static uint64_t draw(uint64_t random, uint64_t range, int probes) {
    if (probes == PROBES_UNIFORM) {
        return scale_to(random, range);
    }
    /* A uniform logarithm gives rank r a chance that falls as 1 / r. */
    double rank = exp((double)random * 0x1p-64 * log1p((double)range));
    return smaller((uint64_t)rank - 1, range - 1);
}

void stream_probes(stream *s, const key_source *source, double hit_rate, int probes, size_t count) {
    uint64_t members = source->members, absent = absent_keys(source);
    if (probes == PROBES_ZIPF) {
        absent = smaller(absent, members);
    }
    s->words = reallocate(s->words, count, sizeof *s->words);
    for (size_t i = 0; i < count; i++) {
        bool hit = (double)(scramble(i, source->seed + 1) >> 11) * 0x1p-53 < hit_rate;
        uint64_t random = scramble(i, source->seed + 2);
        s->words[i] = hit ? draw(random, members, probes) : members + draw(random, absent, probes);
    }
    make_keys(s, source, count);
}

void stream_free(stream *s) {
    free(s->words);
    free(s->strings);
    free(s->text);
    free(s->filter_of);
    *s = (stream){0};
}
