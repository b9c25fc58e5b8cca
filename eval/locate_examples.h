/* The files that locate_scenes writes and locate_weights reads are arrays of these. */
#pragma once

#include "locate/locate.h"

typedef struct Example
{
	int32_t stage, right;
	float clues[CLUE_COUNT];
} Example;
