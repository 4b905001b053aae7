#include "replace.h"
#include "stream.h"

#include <unistd.h>

bb_status bb_save(const bb_filter *filter, const char *path) {
    if (!filter || !path) {
        return BB_ERROR_ARGUMENT;
    }
    bb_replacement replacement;
    if (!bb_replacement_begin(path, &replacement)) {
        return BB_ERROR_IO;
    }
    if (!bb_write_file(filter, replacement.file) || !bb_replacement_commit(&replacement, false)) {
        bb_replacement_abandon(&replacement);
        return BB_ERROR_IO;
    }
    close(replacement.file);
    return BB_OK;
}
