/* Inputs and encoders made from generated shapes. */
#pragma once

#include "encoder/embed.h"

/* A view, from a random side, of the shape with that seed. In scratch memory. */
DepthImage generated_view(uint64_t seed, int size);

Input depth_input(const DepthImage *depth);

/* Trained on the first `meshes` generated shapes, with options such as "words=8 pca=16". */
const Encoder *generated_encoder(const char *options, int meshes);

/* The input's vector, as floats. */
float *embedded(const Encoder *encoder, Input input);
