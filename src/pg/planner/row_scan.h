/*
 * A parallel scan that deals out single rows. PostgreSQL's deals out pages, and one page holds the
 * TOAST pointers of over a hundred meshes.
 *
 * Every process reads the whole table with the same snapshot, so all see the same rows in the same
 * order, and a shared counter says which row is the next to be taken.
 */
#pragma once

#include "pg/pg.h"

#include "nodes/pathnodes.h"

void row_scan_init(void);

/* The same scan by rows, or the partial sequential scan itself where that is the better one. */
Path *row_scan_path(Path *by_pages, Oid table);
