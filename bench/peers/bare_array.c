#include "peers.h"

void *attach_bare_array(uint8_t *bits, const point *one) {
    bare_array *array = allocate(1, sizeof *array);
    array->bits = bits;
    array->size = one->size_bytes;
    array->k = (unsigned)one->k;
    return array;
}
