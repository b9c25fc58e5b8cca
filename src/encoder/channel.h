/* One descriptor's way from a view to a vector: describe, project, append position, encode. */
#pragma once

#include "encoder/recipe.h"

/* x, y and scale. */
#define POSITION_DIMS 3

typedef struct Channel
{
	const Recipe *recipe;
	int number;
	Selection selection;
	Matrix axes; /* of the PCA; no rows if there is none */
	const float *mean;
	Panel projection;
	Codebook codebook;
} Channel;

/* The length of a descriptor after PCA, which is 0 if there is none. */
int channel_pca_dims(const Channel *channel);
int channel_position_dims(const Channel *channel);

/* Sets up the projection from the axes and the mean. */
void channel_prepare(Channel *channel);

/* Writes where a keypoint lies in the view, weighted by the "position" option. */
void channel_positions(const Channel *channel, const View *view, const Keypoint *points,
					   size_t count, Matrix *out);

/*
 * The rows that meet the codebook: descriptors after PCA, each followed by its row of positions,
 * which may have no columns. In scratch memory.
 */
Matrix channel_project(const Channel *channel, const Matrix *descriptors, const Matrix *positions);

/* Both together, from a view. */
Matrix channel_rows(const Channel *channel, View *view, Keypoints *keypoints);

/* The length of those rows, and of the vector that they are encoded as. */
int channel_dim(const Channel *channel);
size_t channel_length(const Channel *channel);

/* Returns false, and writes zeros, if the view has no keypoints. */
bool channel_encode(const Channel *channel, View *view, float *out);

/* The most that write_channel() appends. It needs only the recipe and the number. */
size_t channel_most_bytes(const Channel *channel);

void write_channel(Writer *writer, const Channel *channel);
Channel read_channel(Reader *reader, const Recipe *recipe, int number);
