#include <blockbloom.h>
#include <stdio.h>

int main(void) {
    bb_filter *filter;
    bb_status status = bb_create(&(bb_options){.capacity = 1000000, .fpr = 0.01}, &filter);
    if (status != BB_OK) {
        fprintf(stderr, "%s\n", bb_status_message(status));
        return 1;
    }

    bb_insert(filter, "apple", 5);
    printf("apple %d, pear %d\n", bb_may_contain(filter, "apple", 5),
           bb_may_contain(filter, "pear", 4));

    const uint64_t keys[] = {10, 20, 30, 40};
    uint8_t bitmap[1]; /* a bit a key */
    bb_insert_u64_batch(filter, keys, 2);
    printf("%zu of 4 may be present\n", bb_may_contain_u64_batch(filter, keys, 4, bitmap));

    bb_destroy(filter);
    return 0;
}
