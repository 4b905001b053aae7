/* Users' keys, held in memory to be measured. */
#ifndef BENCH_KEY_FILE_H
#define BENCH_KEY_FILE_H

#include "key_reader.h"

typedef struct {
    /* Distinct keys in a seeded random order: those of the key file, then any probes that are
     * not among them. Exactly one of the two arrays is set. */
    bb_bytes *strings;
    uint64_t *integers;
    size_t count;
    size_t distinct; /* in the key file */
    size_t usable;   /* how many may be inserted; the rest serve as absent keys */
    /* Of the probe file: NaN and 0 without one. */
    double probe_hit_rate; /* the share of its lines that are keys */
    size_t probe_lines, distinct_probes, distinct_hits;
    size_t longest, mean_length;
    uint64_t fingerprint;
    GPtrArray *blocks; /* that the strings point into */
} key_file;

/* `probes` may be NULL. Failures name the file, line and cause. */
bool key_file_load(const key_input *keys, const key_input *probes, uint64_t seed, key_file *file);
void key_file_free(key_file *file);

#endif
