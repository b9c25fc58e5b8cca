/*
 * Text with a row for each point, as scanners, CloudCompare and spreadsheets save it. Fields are
 * parted by spaces, tabs, commas or semicolons, and may be quoted. Titles may come first. x, y and
 * z are the columns that a header so names, or else the first three after any that numbers the
 * rows.
 */
#pragma once

#include "cloud/cloud.h"

/*
 * Returns scratch memory. Unless a header names the normals, they are the next three columns, and
 * *guessed is set: those may well be colours.
 */
PointRows xyz_read(Bytes text, bool *guessed);
