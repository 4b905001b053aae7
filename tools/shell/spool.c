#include "spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { PIECE = 8192 };

static bool explain_failure(void) {
    return fail("cannot keep the keys' hashes in %s: %s; give --count, or set TMPDIR",
                g_get_tmp_dir(), strerror(errno));
}

bool spool_open(spool *s, const bb_filter *hasher) {
    *s = (spool){.hasher = hasher};
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "blockbloom-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
        s->file = fdopen(descriptor, "w+b");
    }
    return s->file || explain_failure();
}

bool spool_add(spool *s, bb_keys keys) {
    s->count += keys.count;
    if (!s->hasher) {
        return fwrite(keys.items, sizeof(uint64_t), keys.count, s->file) == keys.count ||
               explain_failure();
    }
    uint64_t hashes[PIECE];
    for (size_t done = 0; done < keys.count; done += PIECE) {
        const bb_bytes *strings = (const bb_bytes *)keys.items + done;
        size_t count = smaller(PIECE, keys.count - done);
        for (size_t i = 0; i < count; i++) {
            hashes[i] = bb_hash(s->hasher, strings[i].data, strings[i].len);
        }
        if (fwrite(hashes, sizeof *hashes, count, s->file) != count) {
            return explain_failure();
        }
    }
    return true;
}

bool spool_insert_into(spool *s, bb_filter *filter) {
    if (s->hasher && bb_hash(s->hasher, "key", 3) != bb_hash(filter, "key", 3)) {
        return fail("the layout that suits these keys hashes them differently; give --layout");
    }
    if (fseek(s->file, 0, SEEK_SET) != 0) {
        return explain_failure();
    }
    uint64_t words[PIECE];
    for (uint64_t done = 0; done < s->count; done += PIECE) {
        size_t count = smaller(PIECE, s->count - done);
        if (fread(words, sizeof *words, count, s->file) != count) {
            return explain_failure();
        }
        bb_insert_batch(filter, (s->hasher ? bb_keys_hashes : bb_keys_u64)(words, count));
    }
    return true;
}

void spool_close(spool *s) {
    if (s->file) {
        fclose(s->file);
    }
}
