/* xxHash as a header, so that the library links against libc and libm alone. */
#ifndef BB_XXH_H
#define BB_XXH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
