/*
 * What BRISK and FREAK share. A pattern of fields is scaled and turned to a keypoint, and each bit
 * of the descriptor says which of two fields is brighter. A field's brightness is the mean of a
 * square with fractional edges, which stands in for the papers' Gaussian.
 *
 * A keypoint with no angle takes that of the sum, over some pairs of fields at p and q, of
 * (q - p) (I(q) - I(p)) / |q - p|^2. That is linear in I, so each field has one weight per axis.
 */
#pragma once

#include "feature/feature.h"
#include "image/integral.h"

#define MAX_FIELDS 60
#define MAX_PAIRS 928 /* a multiple of 32 */
#define PATTERN_BITS 512

/* Lengths are in keypoint scales. */
typedef struct Field
{
	float x, y;
	float half_side;
	float gradient_x, gradient_y;
} Field;

/* Its bit is set if the first field is the brighter. */
typedef struct Pair
{
	uint8_t first, second;
} Pair;

/* Start one with {0}. */
typedef struct Pattern
{
	int field_count, pair_count;
	Field fields[MAX_FIELDS];
	Pair pairs[MAX_PAIRS];
} Pattern;

extern const Option pattern_options[];

/* Adds evenly spaced fields on a circle, the first at the given angle. */
void pattern_add_ring(Pattern *pattern, int count, double radius, double half_side, double angle);

/* Makes two fields count towards the orientation. */
void pattern_orient_by(Pattern *pattern, int first, int second);

/* Rows of 0 and 1, in scratch memory. Drops the keypoints where all fields are equally bright. */
Matrix pattern_describe(const Pattern *pattern, const Image *grey, const Settings *settings,
						Keypoints *keypoints);

typedef struct PatternSampler
{
	const Pattern *pattern;
	float magnification;
	int width, height;
	Integral integral; /* with a margin of 1 */
} PatternSampler;

/* Writes the keypoints that it keeps, and their rows, and counts them. kept may trail points. */
DECLARE_KERNEL(size_t, compare_fields,
			   (const PatternSampler *sampler, const Keypoint *points, size_t count, Keypoint *kept,
				float *rows));
