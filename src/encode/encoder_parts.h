/* The inside of an encoder, for training and inspection. */
#pragma once

#include "encode/channel.h"
#include "encode/encoder.h"
#include "encode/whitening.h"

struct Encoder
{
	uint64_t id;
	Recipe recipe;
	Channel channels[MAX_CHANNELS];
	int length; /* of the channels' vectors together */
	Whitening whitening;
};

/* Sets encoder->length from the channels, or fails if it is past the limit. */
void encoder_measure(Encoder *encoder);

/* Writes encoder->length numbers: the input's vector before whitening. False if it is all zero. */
bool encoder_long_vector(const Encoder *encoder, Input input, float *out);

/* The same for one view. */
bool encoder_view_vector(const Encoder *encoder, View *view, float *out);

Bytes encoder_encode(const Encoder *encoder);
