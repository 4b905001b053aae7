/* Copies its input, without repeated lines. Up to 10 million distinct lines, at most one in a
 * million is wrongly dropped. More would raise that rate, so it stops there. */
#include <blockbloom.h>
#include <stdio.h>
#include <stdlib.h>

enum { CAPACITY = 10000000 };

int main(void) {
    bb_filter *seen;
    bb_status status = bb_create(&(bb_options){.capacity = CAPACITY, .fpr = 1e-6}, &seen);
    if (status != BB_OK) {
        fprintf(stderr, "%s\n", bb_status_message(status));
        return 1;
    }
    char *line = NULL;
    size_t room = 0, distinct = 0;
    for (ssize_t length; (length = getline(&line, &room, stdin)) > 0;) {
        bool was_new = false;
        bb_insert_new(seen, line, (size_t)length - (line[length - 1] == '\n'), &was_new);
        if (was_new && ++distinct > CAPACITY) {
            fprintf(stderr, "stopped: the filter is full after %d distinct lines\n", CAPACITY);
            break;
        }
        if (was_new) {
            fwrite(line, 1, (size_t)length, stdout);
        }
    }
    free(line);
    bb_destroy(seen);
    if (ferror(stdin) || fflush(stdout) != 0 || ferror(stdout)) {
        perror("dedup");
        return 1;
    }
    return distinct > CAPACITY;
}
