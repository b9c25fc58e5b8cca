/* From inputs to vectors. A view in which the detector finds nothing gets all zeros. */
#pragma once

#include "encoder/encoder.h"
#include "encoder/viewing.h"

/* Of a mesh, all its views pooled. The values are in scratch memory, here and below. */
ShapeVec encoder_embed(const Encoder *encoder, Input input);

/* Of one of the views that the encoder's recipe takes. */
ShapeVec encoder_embed_view(const Encoder *encoder, View *view);

/* Writes the encoder->length numbers that whitening starts from. Returns false if all are zero. */
bool encoder_unwhitened(const Encoder *encoder, Input input, float *out);
