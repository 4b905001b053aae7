/* A semi-join: build from one column, save, load, and select the rows of another that may match. */
#include <blockbloom.h>
#include <stdio.h>

enum { CUSTOMERS = 1000, ORDERS = 4096 };

int main(void) {
    static uint64_t customers[CUSTOMERS], orders[ORDERS], rows[ORDERS];
    for (uint64_t i = 0; i < ORDERS; i++) {
        customers[i % CUSTOMERS] = i % CUSTOMERS;
        orders[i] = 10 * i;
    }

    bb_filter *built, *loaded = NULL;
    bb_status status = bb_create(&(bb_options){.capacity = CUSTOMERS, .fpr = 1e-6}, &built);
    if (status == BB_OK) {
        bb_insert_u64_batch(built, customers, CUSTOMERS);
        status = bb_save(built, "customers.bb");
    }
    if (status == BB_OK) {
        status = bb_load("customers.bb", &loaded);
    }
    if (status == BB_OK) {
        size_t count = bb_select_batch(loaded, bb_keys_u64(orders, ORDERS), rows);
        printf("%zu of %d orders may match\n", count, ORDERS);
    } else {
        fprintf(stderr, "%s\n", bb_status_message(status));
    }
    bb_destroy(built);
    bb_destroy(loaded);
    return status != BB_OK;
}
