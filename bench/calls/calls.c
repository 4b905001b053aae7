#include "calls.h"
#include "base/support.h"

void register_call(const char *part, const char *call, size_t size,
                   void (*body)(timed_loop *, const void *, size_t), const void *what) {
    g_autofree char *name = size >= MIB ? g_strdup_printf("%s/%s/%zuMiB", part, call, size >> 20)
                            : size      ? g_strdup_printf("%s/%s/%zuKiB", part, call, size >> 10)
                                        : g_strdup_printf("%s/%s", part, call);
    loop_register(name, body, what, size);
}

bb_status make_filled(size_t size, size_t bits_per_key, bb_filter **out) {
    bb_status status = bb_create(&(bb_options){.size_bytes = size}, out);
    const size_t count = 8 * size / bits_per_key;
    uint64_t keys[1024];
    for (size_t first = 0; status == BB_OK && first < count; first += COUNT_OF(keys)) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            keys[i] = first + i;
        }
        status = bb_insert_u64_batch(*out, keys, smaller(COUNT_OF(keys), count - first));
    }
    return status;
}
