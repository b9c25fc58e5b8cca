/*
 * A classifier's third model, for whole meshes. It knows nothing of the views: its vector tells how
 * the surface is laid out, inside too, and where it is not symmetric. So it errs on other meshes
 * than the first two models do. It is kernel ridge regression.
 */
#pragma once

#include "encoder/recipe.h"
#include "feature/describe/asymmetry.h"
#include "learn/kernel/ridge.h"

#define GEOMETRY_LENGTH (INSIDE_LENGTH - OUTER_PAIRS_LENGTH + ASYMMETRY_LENGTH)

/* Writes GEOMETRY_LENGTH numbers. If the recipe is upright, they keep the direction of up. */
void describe_geometry(const Recipe *recipe, Bytes mesh, float *out);

/* Revises the other models' probabilities of each class. They then need not sum to 1. */
void geometry_head_revise(const KernelRidge *head, const float *geometry, float *probabilities);
