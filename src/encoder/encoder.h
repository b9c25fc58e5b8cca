/* An encoder turns a mesh, depth image or photo into one vector. */
#pragma once

#include "base/digest.h"
#include "base/settings.h"
#include "encoder/corpus.h"
#include "encoder/shapevec.h"

typedef struct Encoder Encoder;

/* The option of that name, of a recipe or of any method, or NULL. */
const Option *encoder_option(const char *name);

/* Fails if the options name a detector, descriptor or encoding that does not exist. */
void encoder_check_methods(const Settings *options);

/* Returns a shape_encoder value. The corpus is sorted; the options are as the user gave them. */
Bytes encoder_train(const Corpus *corpus, const Settings *options, size_t memory);

/* Validates fully. The result points into the bytes. */
const Encoder *encoder_decode(Bytes bytes);

/* The digest that its vectors carry, their length, and every option that applies, resolved. */
uint64_t encoder_id(const Encoder *encoder);
int encoder_dim(const Encoder *encoder);
const Settings *encoder_settings(const Encoder *encoder);

/* Of a mesh, all its views pooled. The values are in scratch memory. */
ShapeVec encoder_embed(const Encoder *encoder, Input input);

/* The vector lasts until the function returns. */
typedef void VectorSink(const ShapeVec *vec, void *arg);

/* The separate vectors that encoder_embed() pools: one for an image, several for a mesh. */
void encoder_each_view(const Encoder *encoder, Input input, VectorSink *sink, void *arg);

/*
 * Vectors to train a classifier on: `views` views of a mesh, or the image itself, each followed by
 * the recipe's distorted variants of it. The seed should differ between inputs.
 */
void encoder_each_example(const Encoder *encoder, Input input, int views, uint64_t seed,
						  VectorSink *sink, void *arg);
