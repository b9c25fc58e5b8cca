/*
 * Numbers about a whole depth view that follow the channels' vectors, and need no training: the
 * histogram of point pairs, and the object's metric size.
 */
#pragma once

#include "encoder/recipe.h"

int cues_length(const Recipe *recipe);

/* Their part of the vector's squared length. */
float cues_share(const Recipe *recipe);

void cues_encode(const Recipe *recipe, const View *view, float size, float *out);
