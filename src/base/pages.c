#include "base/pages.h"

#include <sys/mman.h>

/* A smaller block is likely to reuse pages that the process already has. */
#define LEAST_TO_FETCH ((size_t) 256 << 10)

/* Fetching cannot be interrupted, so the rest of a larger block is left to fault. */
#define MOST_TO_FETCH ((size_t) 8 << 20)

/* A multiple of the usual sizes of a small page. */
#define SMALL_PAGES ((size_t) 64 << 10)

/* Applies to the whole units within the block. */
static void
advise(void *block, size_t size, size_t unit, int advice)
{
	size_t skipped = -(uintptr_t) block % unit;

	if (size >= skipped + unit)
		(void) madvise((char *) block + skipped, (size - skipped) / unit * unit, advice);
}

void
prefer_huge_pages(void *block, size_t size)
{
	advise(block, size, HUGE_PAGE, MADV_HUGEPAGE);
}

void
prepare_to_fill(void *block, size_t size)
{
	prefer_huge_pages(block, size);
#ifdef MADV_POPULATE_WRITE
	if (size >= LEAST_TO_FETCH)
		advise(block, MIN(size, MOST_TO_FETCH), SMALL_PAGES, MADV_POPULATE_WRITE);
#endif
}
