/* Which backends this CPU can run. */
#ifndef BB_CPU_H
#define BB_CPU_H

enum { BB_ANY_CPU = 1, BB_HAS_AVX2 = 2, BB_HAS_AVX512 = 4 };

unsigned bb_cpu_features(void);

#endif
