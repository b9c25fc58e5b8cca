/* An encoder turns a mesh, depth image or photo into one vector. This is its stored value. */
#pragma once

#include "base/digest.h"
#include "codebook/byte_map.h"
#include "codebook/prototypes.h"
#include "codebook/whitening.h"
#include "encoder/channel.h"
#include "encoder/view_set.h"

/* What fits a built-in encoder's vectors to a library; see adapt.h. */
typedef struct Adapter
{
	Whitening map;
	Matrix prototypes;
	Pull pull;
} Adapter;

typedef struct Encoder
{
	uint64_t id; /* the digest that its vectors carry */
	Recipe recipe;
	Channel channels[MAX_CHANNELS];
	int length; /* of the channels' vectors and the global descriptors together */
	int dim;    /* of its vectors: that length, or "dims" after whitening */

	/* With "inside", a mesh's INSIDE_LENGTH numbers follow that length. A view takes the usual. */
	int full_length;
	const float *usual_inside;

	/* With "dims", one of these shortens the full length: the second if it learned from labels. */
	bool labelled;
	Whitening whitening;
	ByteMap discriminant;
	Matrix prototypes; /* follow the discriminant */

	ByteMap view_map; /* with "view_pairs": from `length` numbers to VIEW_DIMS */

	/* An adapted encoder is the built-in one of this name, and then the adapter. */
	const char *base;
	Adapter adapter;
} Encoder;

/* A built-in encoder that lacks only its adapter. Fails if there is none of that name. */
Encoder *encoder_from_base(const char *name);

/* Sets the length and dim from the recipe, or fails if they are past the limit. */
void encoder_measure(Encoder *encoder);

/* The most that encoder_encode() writes. It needs only the recipe and the measures. */
size_t encoder_most_bytes(const Encoder *encoder);

/* Returns a shape_encoder value. */
Bytes encoder_encode(const Encoder *encoder);

/* Validates fully. The result points into the bytes. */
const Encoder *encoder_decode(Bytes bytes);
