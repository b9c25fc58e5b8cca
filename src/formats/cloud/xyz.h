/*
 * Text with a row for each point, as scanners, CloudCompare and spreadsheets save it. Fields are
 * parted by spaces, tabs, commas or semicolons, and may be quoted. Titles may come first. x, y and
 * z are the columns that a header so names, or else the first three after any that numbers the
 * rows.
 */
#pragma once

#include "cloud/cloud.h"

/* Returns scratch memory. With no header, the next three columns may be the normals. */
PointRows xyz_read(Bytes text);

/* Three columns with no names are normals if they have their length. Else they may be colours. */
PointRows without_false_normals(PointRows rows);
