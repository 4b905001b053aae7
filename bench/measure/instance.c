#include "instance.h"

#include <stdlib.h>

#define GOLDEN_RATIO 0x9e3779b97f4a7c15

bool instance_open(instance *in, const point *p, uint64_t seed, bool concurrent) {
    const subject *s = subject_of(p);
    size_t again = smaller(p->filters, MAX_FAN_OUT);
    *in = (instance){s, spec_of(s, p, seed, concurrent), pool_new(p->pages == PAGES_SMALL),
                     .handles = g_new(void *, p->filters + again)};
    in->spec.memory = &in->memory->calls;
    for (; in->count < p->filters; in->count++) {
        in->handles[in->count] = s->calls.create(&in->spec);
        if (!in->handles[in->count]) {
            return fail("%s: cannot create the filter: out of memory", point_name(p));
        }
    }
    for (size_t i = 0; i < again; i++) {
        in->handles[in->count + i] = in->handles[i];
    }
    return true;
}

void instance_close(instance *in) {
    for (size_t i = in->count; i-- > 0 && in->subject->calls.destroy;) {
        in->subject->calls.destroy(in->handles[i]);
    }
    pool_free(in->memory);
    g_free(in->handles);
    *in = (instance){0};
}

static void create_anew(const instance *in) {
    const bb_subject *calls = &in->subject->calls;
    if (calls->destroy) {
        calls->destroy(in->handles[0]);
    }
    pool_empty(in->memory);
    in->handles[0] = in->handles[1] = calls->create(&in->spec);
    if (!in->handles[0]) { /* other threads may be waiting for this one, so it cannot return */
        complain("%s: cannot create the filter again: out of memory", calls->name);
        _Exit(EXIT_FAILURE);
    }
}

void instance_reset(const instance *in, const instance *source) {
    if (in->subject->calls.reset) {
        in->subject->calls.reset(in->handles[0]);
    } else {
        create_anew(in);
    }
    if (source) {
        instance_merge(in, source);
    }
}

void instance_merge(const instance *in, const instance *source) {
    in->subject->calls.merge(in->handles[0], source->handles[0]);
}

uint64_t instance_bytes(const instance *in) {
    if (!in->subject->calls.bytes_used) {
        return in->memory->bytes;
    }
    uint64_t bytes = 0;
    for (size_t i = 0; i < in->count; i++) {
        bytes += in->subject->calls.bytes_used(in->handles[i]);
    }
    return bytes;
}

/* The pieces of memory that the filters are known to lie in. Empty past the last. */
static bb_bytes piece(const instance *in, size_t i) {
    const bb_subject *calls = &in->subject->calls;
    if (calls->data) {
        return i < in->count
                   ? (bb_bytes){calls->data(in->handles[i]), calls->bytes_used(in->handles[i])}
                   : (bb_bytes){0};
    }
    const bb_filter *block = i < in->memory->blocks->len ? in->memory->blocks->pdata[i] : nullptr;
    return block ? (bb_bytes){bb_data(block), bb_size_bytes(block)} : (bb_bytes){0};
}

const void *instance_data(const instance *in) {
    bb_bytes largest = {0};
    for (size_t i = 0; piece(in, i).data; i++) {
        largest = piece(in, i).len > largest.len ? piece(in, i) : largest;
    }
    return largest.data;
}

static void warm_by_lookups(const instance *in, uint64_t reads) {
    uint64_t words[1024];
    for (uint64_t done = 0; done < reads; done += COUNT_OF(words)) {
        uint32_t filter_of[COUNT_OF(words)];
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            words[i] = (done + i) * GOLDEN_RATIO;
            filter_of[i] = (uint32_t)((done + i) % in->count);
        }
        stream keys = {.keys =
                           (in->spec.hashed ? bb_keys_hashes : bb_keys_u64)(words, COUNT_OF(words)),
                       .filter_of = in->count > 1 ? filter_of : nullptr};
        instance_run(in, ACTION_LOOKUP, &keys, 0, COUNT_OF(words));
    }
}

void instance_warm(const instance *in, uint64_t reads) {
    if (!piece(in, 0).data) {
        warm_by_lookups(in, reads);
        return;
    }
    double reads_a_byte = (double)reads / (double)instance_bytes(in);
    for (size_t i = 0; reads && piece(in, i).data; i++) {
        bb_bytes bits = piece(in, i);
        uint64_t own_reads = (uint64_t)(reads_a_byte * (double)bits.len);
        for (uint64_t read = 0; read < own_reads; read++) {
            (void)((const volatile uint8_t *)bits.data)[scale_to(read * GOLDEN_RATIO, bits.len)];
        }
    }
}

size_t instance_run(const instance *in, action what, const stream *keys, size_t first,
                    size_t count) {
    uint8_t bitmap[1024];
    request r = {.keys = keys_slice(keys->keys, first, count),
                 .filter_of = keys->filter_of ? keys->filter_of + first : nullptr,
                 .access = keys->filter_of ? ACCESS_SINGLE : ACCESS_BATCH,
                 .batch = 8 * sizeof bitmap,
                 .bitmap = bitmap};
    return run_subject(in->subject, what, in->handles, &r);
}
