/* A filter of your own, measured beside the built-in ones:
 *
 *     cc -O2 -shared -fPIC plugin.c -o example.so
 *     blockbloom bench --plugin example.so
 *
 * This one sets one bit in each quarter of a 64-bit word. */
#include <blockbloom_subject.h>

typedef struct {
    uint64_t count;
    uint64_t words[];
} filter;

static const char *plan(bb_subject_spec *spec) {
    spec->k = 4;
    return spec->size_bytes < 16 || spec->size_bytes >> 35 ? "it takes 16 bytes to 32 GiB" : NULL;
}

static void *create(const bb_subject_spec *spec) {
    filter *f = spec->memory->allocate(spec->memory, spec->size_bytes);
    if (f) {
        f->count = (spec->size_bytes - sizeof *f) / sizeof f->words[0];
    }
    return f;
}

static uint64_t place(const filter *f, uint64_t hash) {
    return (hash >> 32) * f->count >> 32;
}

static uint64_t mask(uint64_t hash) {
    uint64_t bits = 0;
    for (unsigned i = 0; i < 4; i++) {
        bits |= UINT64_C(1) << (16 * i + (hash >> 4 * i & 15));
    }
    return bits;
}

static bool insert(void *handle, uint64_t hash) {
    filter *f = handle;
    f->words[place(f, hash)] |= mask(hash);
    return true;
}

static bool may_contain(const void *handle, uint64_t hash) {
    const filter *f = handle;
    return (~f->words[place(f, hash)] & mask(hash)) == 0;
}

static const bb_subject subjects[] = {{.name = "example",
                                       .plan = plan,
                                       .create = create,
                                       .insert = insert,
                                       .may_contain = may_contain}};
BB_PLUGIN(subjects);
