#include "stream.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

/* Up to here, a filter stays in the first cache whatever is probed. */
enum { ALWAYS_CACHED_LINES = 512 };

uint64_t absent_keys(const key_source *source) {
    if (source->file) {
        return source->file->count - source->members;
    }
    uint64_t distinct =
        source->at->keys == KEYS_STRIDES ? UINT64_MAX / source->at->stride : UINT64_MAX;
    return smaller(UINT64_C(1) << 40, distinct - source->members);
}

/* Numbers beyond a file's keys stand for variants of its absent ones. */
static uint64_t place_in_file(const key_source *source, uint64_t number) {
    return number < source->file->count ? number : source->members + number % absent_keys(source);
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

static size_t length_of(const key_source *source, uint64_t number) {
    const key_file *file = source->file;
    return file ? file->strings[place_in_file(source, number)].len : source->at->key_bytes;
}

static void write_string(const key_source *source, uint64_t number, char *string, size_t length) {
    const key_file *file = source->file;
    if (!file) {
        spell(scramble(number, source->seed), string, length);
        return;
    }
    memcpy(string, file->strings[place_in_file(source, number)].data, length);
    if (number >= file->count) {
        uint64_t variant = scramble(number, source->seed);
        memcpy(string, &variant, smaller(length, sizeof variant));
    }
}

/* Strings are copied end to end, as a column or a request buffer has them. */
static void make_strings(stream *s, const key_source *source, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += length_of(source, s->words[i]);
    }
    s->text = g_renew(char, s->text, total + 1);
    s->strings = g_renew(bb_bytes, s->strings, count);
    char *next = s->text;
    for (size_t i = 0; i < count; i++) {
        s->strings[i] = (bb_bytes){next, length_of(source, s->words[i])};
        write_string(source, s->words[i], next, s->strings[i].len);
        next += s->strings[i].len;
    }
    s->keys = bb_keys_bytes(s->strings, count);
}

static uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t integer_key(const key_source *source, uint64_t number) {
    switch (source->at->keys) {
    case KEYS_SEQUENTIAL:
        return number;
    case KEYS_STRIDES:
        return number * source->at->stride;
    case KEYS_TIMESTAMPS: /* Unix time in nanoseconds, at every millisecond */
        return UINT64_C(1700000000000000000) + number * 1000000;
    case KEYS_PAIRS:
        return number / 1024 << 32 | number % 1024;
    case KEYS_DOUBLES:
        return bits_of_double((double)number);
    default:
        return source->file && number < source->file->count ? source->file->integers[number]
                                                            : scramble(number, source->seed);
    }
}

/* Turns the key numbers in s->words into keys. */
static void make_keys(stream *s, const key_source *source, size_t count) {
    uint64_t *words = s->words;
    uint64_t filters = source->at->filters, seed = source->seed;
    if (filters > 1) {
        s->filter_of = g_renew(uint32_t, s->filter_of, count);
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
    for (size_t i = 0; i < count; i++) {
        words[i] = integer_key(source, words[i]);
    }
    s->keys = (source->at->keys == KEYS_HASHES ? bb_keys_hashes : bb_keys_u64)(words, count);
}

void stream_range(stream *s, const key_source *source, uint64_t first, size_t count) {
    s->words = g_renew(uint64_t, s->words, count);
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

/* A few absent keys would touch the same few lines again and again, and keep them in cache. */
static uint64_t absent_keys_to_time(const key_source *source, size_t count) {
    uint64_t absent = absent_keys(source), lines = source->at->size_bytes / 64;
    if (!source->file || lines <= ALWAYS_CACHED_LINES || absent >= smaller(2 * lines, count)) {
        return absent;
    }
    note("%s absent keys would keep their part of the filter in cache, so variants of them are "
         "timed too; the rate is counted on the keys themselves",
         as_count((double)absent).text);
    return larger(source->members, 4 * count);
}

void stream_probes(stream *s, const key_source *source, double hit_rate, int probes, size_t count) {
    uint64_t members = source->members,
             absent = hit_rate < 1 ? absent_keys_to_time(source, count) : 1;
    if (probes == PROBES_ZIPF) {
        absent = smaller(absent, members);
    }
    s->words = g_renew(uint64_t, s->words, count);
    for (size_t i = 0; i < count; i++) {
        bool hit = (double)(scramble(i, source->seed + 1) >> 11) * 0x1p-53 < hit_rate;
        uint64_t random = scramble(i, source->seed + 2);
        s->words[i] = hit ? draw(random, members, probes) : members + draw(random, absent, probes);
    }
    make_keys(s, source, count);
}

void stream_free(stream *s) {
    g_free(s->words);
    g_free(s->strings);
    g_free(s->text);
    g_free(s->filter_of);
    *s = (stream){0};
}
