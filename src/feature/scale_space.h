/*
 * A Gaussian pyramid (Lowe 2004). Pixel (x, y) of octave o lies at 2^o (x, y) in the view, and the
 * octave's level l is blurred to initial_scale 2^(l / levels) of its own pixels. The view is taken
 * to have a blur of half a pixel already.
 */
#pragma once

#include "feature/feature.h"

/* Set the first three members, and the rest to zero. */
typedef struct ScaleSpace
{
	int first_octave; /* -1 doubles the view */
	int levels;
	float initial_scale;
	int octaves;
	Image images[MAX_OCTAVES][MAX_LEVELS + 1]; /* levels 0 to `levels` */
} ScaleSpace;

/* Adds an octave, in scratch memory. Returns false if the last is too small to be halved. */
bool scale_space_grow(ScaleSpace *space, const Image *grey);

/* Any level from 1 up, made from the one below it. In scratch memory. */
Image scale_space_level(const ScaleSpace *space, const Image *below, int level);

/* The index of the octave that suits a scale, whether or not it has been added. */
int scale_space_octave(const ScaleSpace *space, float scale);

/* The image whose blur is nearest to the keypoint's scale. Restates the keypoint in its pixels. */
const Image *scale_space_enter(const ScaleSpace *space, Keypoint *point);
