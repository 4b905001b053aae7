/* Copies its input, without repeated lines. Up to 10 million distinct lines, at most one in a
 * million is wrongly dropped. */
#include <blockbloom.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    bb_filter *seen;
    bb_status status = bb_create(&(bb_options){.capacity = 10000000, .fpr = 1e-6}, &seen);
    if (status != BB_OK) {
        fprintf(stderr, "%s\n", bb_status_message(status));
        return 1;
    }
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, stdin)) > 0;) {
        bool was_new = false;
        bb_insert_new(seen, line, (size_t)length - (line[length - 1] == '\n'), &was_new);
        if (was_new) {
            fwrite(line, 1, (size_t)length, stdout);
        }
    }
    free(line);
    bb_destroy(seen);
    return 0;
}
