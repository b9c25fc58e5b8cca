/* The regular grid that the dense detector lists, and that dense SIFT describes in one go. */
#pragma once

#include "feature/cells.h"

/* Gradient histograms for each of the "octaves", with a patch every "step". In scratch memory. */
Level *dense_grids(const View *view, const Settings *settings);
