#include "pages.h"
#include "machine.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LINE_BYTES = 64 };

void *allocate_on_pages(size_t bytes, bool huge) {
    size_t page = huge_page_bytes(), alignment = bytes >= page ? page : LINE_BYTES;
    size_t rounded = (larger(bytes, 1) + alignment - 1) / alignment * alignment;
    void *memory = aligned_alloc(alignment, rounded);
#ifdef MADV_HUGEPAGE
    if (memory && bytes >= page) {
        madvise(memory, rounded, MADV_DONTNEED); /* pages that it has already would stay */
        madvise(memory, rounded, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    }
#else
    (void)huge;
#endif
    return memory;
}
