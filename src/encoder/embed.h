/* From inputs to vectors. A view in which the detector finds nothing gets all zeros. */
#pragma once

#include "encoder/encoder.h"
#include "encoder/viewing.h"

/* Of a mesh, all its views pooled. The values are in scratch memory, here and below. */
ShapeVec encoder_embed(const Encoder *encoder, Input input);

/* The same, and from the same rendering its set of views. Fails unless the encoder makes those. */
ShapeVec encoder_embed_with_views(const Encoder *encoder, Input input, ShapeVec *views);

/* Of one of the views that the encoder's recipe takes. */
ShapeVec encoder_embed_view(const Encoder *encoder, View *view);

/* Writes the encoder->full_length numbers that "dims" shortens. Returns false if it found none. */
bool encoder_unwhitened(const Encoder *encoder, Input input, float *out);

/* The same for one view, which has encoder->length numbers. */
void encoder_unwhitened_view(const Encoder *encoder, View *view, float *out);

/* From a vector of the adapter's base encoder. Both have unit length. */
void adapter_apply(const Adapter *adapter, const float *vector, float *out);
