/*
 * Three words at once, which is what nearly all of a text mesh consists of. One comparison finds
 * all their ends, so no word waits for the one before. Anything unusual is left to the scanner.
 */
#pragma once

#include "base/cpu.h"
#include "formats/text/scanner.h"

#define TRIPLE_WINDOW 96 /* bytes that may be read from `at` on */

/* These return the number of bytes taken, or 0. The portable ones always return 0. */
DECLARE_KERNEL(int, parse_point, (const uint8_t *at, double point[3]));
DECLARE_KERNEL(int, parse_triangle, (const uint8_t *at, uint32_t corners[3]));

/*
 * These take whole lines for as long as they are plainly written, move *at past them, and return
 * their number. A row holds three numbers and no more; a facet is STL's usual seven lines.
 */
DECLARE_KERNEL(size_t, parse_point_rows,
			   (const uint8_t **at, const uint8_t *end, size_t most, double *points));
DECLARE_KERNEL(size_t, parse_triangle_rows,
			   (const uint8_t **at, const uint8_t *end, size_t most, uint32_t *corners));
DECLARE_KERNEL(size_t, parse_facets,
			   (const uint8_t **at, const uint8_t *end, size_t most, double *points));

/* The next three words of the line as numbers. */
static inline void
scan_point(Scanner *scanner, double point[3])
{
	int size =
		scanner->end - scanner->at >= TRIPLE_WINDOW ? Kernel(parse_point)(scanner->at, point) : 0;

	scanner->at += size;
	if (size == 0)
		for (int axis = 0; axis < 3; axis++)
			point[axis] = scan_number(scanner);
}

/* Takes "3 a b c", if that is at hand and plainly written. */
static inline bool
scan_triangle(Scanner *scanner, uint32_t corners[3])
{
	int size = scanner->end - scanner->at >= TRIPLE_WINDOW
				   ? Kernel(parse_triangle)(scanner->at, corners)
				   : 0;

	scanner->at += size;
	return size > 0;
}
