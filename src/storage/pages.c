/* Memory for bit arrays. The page-size advice is the library's only call outside POSIX. */
#include "pages.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

static size_t whole_pages(size_t size) {
    return bb_round_up(size, (size_t)sysconf(_SC_PAGESIZE));
}

static void advise_pages(void *start, size_t size, bool small_pages) {
#ifdef MADV_HUGEPAGE
    /* Only advice: a kernel without huge pages refuses it, and the filter still works. */
    (void)madvise(start, size, small_pages ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
#else
    (void)start, (void)size, (void)small_pages;
#endif
}

uint8_t *bb_allocate_bits(size_t size, bool small_pages) {
    if (size < HUGE_PAGE) {
        uint8_t *bits = aligned_alloc(BB_LINE_BYTES, bb_round_up(size, BB_LINE_BYTES));
        return bits ? memset(bits, 0, size) : nullptr;
    }
    /* Trimmed to start on a huge page and end on a small one, so nothing is wasted. */
    size_t kept = whole_pages(size);
    uint8_t *mapping =
        mmap(nullptr, kept + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return nullptr;
    }
    size_t head = -(uintptr_t)mapping % HUGE_PAGE;
    if (head) {
        munmap(mapping, head);
    }
    munmap(mapping + head + kept, HUGE_PAGE - head);
    advise_pages(mapping + head, kept, small_pages);
    return mapping + head;
}

void bb_free_bits(uint8_t *bits, size_t size) {
    if (size < HUGE_PAGE) {
        free(bits);
    } else {
        munmap(bits, size);
    }
}

bool bb_can_trim_bits(size_t size) {
    return size >= HUGE_PAGE;
}

void bb_trim_bits(uint8_t *bits, size_t old_size, size_t size) {
    munmap(bits + whole_pages(size), whole_pages(old_size) - whole_pages(size));
}
