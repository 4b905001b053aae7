#include "peers.h"

void *attach_bare_array(bb_filter *storage, const point *one) {
    bare_array *array = allocate(1, sizeof *array);
    array->bits = bits_of(storage);
    array->size = one->size_bytes;
    array->k = (unsigned)one->k;
    return array;
}
