/* The inside of an encoder, for training and inspection. */
#pragma once

#include "codebook/whitening.h"
#include "encoder/channel.h"
#include "encoder/encoder.h"

struct Encoder
{
	uint64_t id;
	Recipe recipe;
	Channel channels[MAX_CHANNELS];
	int length; /* of the channels' vectors and the cues together */
	Whitening whitening;
};

/* Sets encoder->length from the recipe, or fails if it is past the limit. */
void encoder_measure(Encoder *encoder);

/* Writes the encoder->length numbers that whitening starts from. Returns false if all are zero. */
bool encoder_unwhitened(const Encoder *encoder, Input input, float *out);

Bytes encoder_encode(const Encoder *encoder);
