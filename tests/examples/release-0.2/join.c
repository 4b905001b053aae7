/* A hash join's filter, on columns as an engine holds them: 32-bit keys with nulls, and a selection
 * that an earlier predicate left. */
#include <blockbloom.h>
#include <stdio.h>

enum { CUSTOMERS = 1000, ORDERS = 4096 };

int main(void) {
    static uint32_t customers[CUSTOMERS], buyers[ORDERS], rows[ORDERS];
    static uint8_t has_buyer[ORDERS / 8]; /* an Arrow validity bitmap */
    size_t selected = 0;
    for (uint32_t i = 0; i < ORDERS; i++) {
        customers[i % CUSTOMERS] = i % CUSTOMERS;
        buyers[i] = 10 * i;
        has_buyer[i / 8] |= (uint8_t)((i % 5 != 0) << i % 8);
        if (i % 2 == 0) {
            rows[selected++] = i;
        }
    }

    bb_filter *filter;
    bb_status status = bb_create(&(bb_options){.capacity = CUSTOMERS, .fpr = 1e-6}, &filter);
    if (status == BB_OK) {
        status = bb_insert_batch(filter, bb_keys_u32(customers, CUSTOMERS));
    }
    size_t matching = 0;
    if (status == BB_OK) { /* narrows the selection in place; a null never matches */
        bb_keys column = bb_keys_with_validity(bb_keys_u32(buyers, ORDERS), has_buyer, 0);
        status = bb_select_batch_u32(filter, bb_keys_with_selection(column, rows, selected), rows,
                                     &matching);
    }
    if (status == BB_OK) {
        printf("%zu of %zu selected orders may match, from row %u\n", matching, selected, rows[0]);
    } else {
        fprintf(stderr, "%s\n", bb_status_message(status));
    }
    bb_destroy(filter);
    return status != BB_OK;
}
