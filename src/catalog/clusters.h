/*
 * Groups of like shapes, with no threshold and no count to choose. Each shape is linked to its
 * nearest neighbours, strongly where each is near the top of the other's list. The Louvain method
 * (Blondel et al. 2008) then looks for the groups with the greatest modularity: the weight of the
 * links within them, less `resolution` times what chance would put there.
 */
#pragma once

#include "base/settings.h"
#include "catalog/nearest_rows.h"

extern const Option cluster_options[];

/* The cluster of each shape, from mem_alloc(). They are numbered from 0, the largest first. */
uint32_t *find_clusters(const Shape *shapes, size_t count, const Settings *settings);
