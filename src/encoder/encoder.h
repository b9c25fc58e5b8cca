/* An encoder turns a mesh, depth image or photo into one vector. This is its stored value. */
#pragma once

#include "base/digest.h"
#include "codebook/whitening.h"
#include "encoder/channel.h"
#include "encoder/shapevec.h"

typedef struct Encoder
{
	uint64_t id; /* the digest that its vectors carry */
	Recipe recipe;
	Channel channels[MAX_CHANNELS];
	int length; /* of the channels' vectors and the global descriptors together */
	int dim;    /* of its vectors: that length, or "dims" after whitening */
	Whitening whitening;
} Encoder;

/* Sets the length and dim from the recipe, or fails if they are past the limit. */
void encoder_measure(Encoder *encoder);

/* The most that encoder_encode() writes. It needs only the recipe and the measures. */
size_t encoder_most_bytes(const Encoder *encoder);

/* Returns a shape_encoder value. */
Bytes encoder_encode(const Encoder *encoder);

/* Validates fully. The result points into the bytes. */
const Encoder *encoder_decode(Bytes bytes);
