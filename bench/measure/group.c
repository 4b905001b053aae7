#include "group.h"
#include "workload.h"

#include <string.h>

bool same_filters(const point *a, const point *b) {
    return strcmp(a->layout, b->layout) == 0 && strcmp(a->backend, b->backend) == 0 &&
           strcmp(a->compiler, b->compiler) == 0 && a->k == b->k &&
           point_bytes(a) == point_bytes(b);
}

bool same_probes(const point *a, const point *b) {
    return looks_up(a) && looks_up(b) && a->hit_rate == b->hit_rate && a->probes == b->probes;
}

bool same_contest(const point *a, const point *b) {
    axis i = 0;
    while (i < AXIS_BACKEND && field_number(&fields[i], a) == field_number(&fields[i], b)) {
        i++;
    }
    return i == AXIS_BACKEND;
}

size_t first_alike(const record *records, size_t i, bool (*alike)(const point *, const point *)) {
    size_t first = 0;
    while (first < i && !alike(&records[first].at, &records[i].at)) {
        first++;
    }
    return first;
}

stream_lengths lengths_for(const session *s, const record *records, size_t count) {
    stream_lengths lengths = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const point *p = &records[i].at;
        lengths.probes = larger(lengths.probes, stream_length(s, p));
        if (p->op != OP_LOOKUP) {
            lengths.fresh = larger(lengths.fresh, larger(keys_written(s, p), stream_length(s, p)));
        }
    }
    lengths.fresh = s->file ? smaller(lengths.fresh, s->file->count) : lengths.fresh;
    return lengths;
}
