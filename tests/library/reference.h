/* The layouts one bit at a time, written from docs/formats.md and sharing no library code. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include <blockbloom.h>

uint64_t reference_hash_bytes(const bb_options *filter, const void *data, size_t len);
uint64_t reference_hash_u64(const bb_options *filter, uint64_t key);
uint64_t reference_hash_u32(const bb_options *filter, uint32_t key);

/* Writes the numbers of the hash's filter->k bits. */
void reference_positions(const bb_options *filter, uint64_t hash, uint64_t *positions);

/* Returns whether all of the hash's bits were set, and with `insert`, sets them. */
bool reference_probe(const bb_options *filter, uint8_t *bits, uint64_t hash, bool insert);

#endif
