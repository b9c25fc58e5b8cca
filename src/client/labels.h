/* The label that --labels gives a file. */
#pragma once

#define DEFAULT_LABEL_DEPTH 1

/*
 * A folder of the path, from malloc(); or NULL if it has none. Depth 1 is the first and -1 the
 * last, and a path with too few gives the nearest that it has. Names such as "train" do not count.
 */
char *label_of(const char *path, int depth);
