/* Users' keys, one a line. */
#ifndef BENCH_KEY_FILE_H
#define BENCH_KEY_FILE_H

#include "base/support.h"

#include <blockbloom.h>

typedef struct {
    /* Distinct keys in a seeded random order: those of the key file, then any probes that are
     * not among them. Exactly one of the two arrays is set. */
    bb_bytes *strings;
    uint64_t *integers;
    size_t count;
    size_t distinct;       /* in the key file */
    size_t usable;         /* how many may be inserted; the rest serve as absent keys */
    double probe_hit_rate; /* the share of the probe file's lines that are keys, or NaN */
    size_t longest, mean_length;
    uint64_t fingerprint;
    char *contents[2];
} key_file;

/* `probe_path` may be NULL, and one of the paths "-". Failures name the file, line and cause. */
bool key_file_load(const char *key_path, const char *probe_path, bool integers, uint64_t seed,
                   key_file *file);
void key_file_free(key_file *file);

#endif
