/* The textbook filters' hashes, so that they can be checked against published vectors. */
#ifndef BENCH_TEXTBOOK_H
#define BENCH_TEXTBOOK_H

#include <blockbloom.h>

void textbook_poly6_hashes(bb_bytes key, uint64_t hashes[6]);
void textbook_bytes3_hashes(bb_bytes key, uint64_t hashes[3]);

#endif
