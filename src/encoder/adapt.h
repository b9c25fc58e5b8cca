/*
 * Fitting the built-in encoder to a library of meshes. The result refers to it by name, and adds
 * one square matrix. The fewer the meshes, the nearer that stays to the identity.
 *
 * Without labels it moves the origin towards the library's mean, and damps a little the directions
 * in which the library varies most. With labels it damps those in which each class varies, and
 * then draws a vector towards the mean of a class that it is clearly like, as in prototypes.h.
 */
#pragma once

#include "encoder/encoder.h"

#define ADAPTED_ENCODER "v2"

/* Returns a shape_encoder value. The corpus is sorted, and its labels are classes. */
Bytes encoder_adapt(const Corpus *corpus, size_t memory);
