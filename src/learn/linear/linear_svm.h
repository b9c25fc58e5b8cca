/*
 * The method "svm": linear SVMs, one for each class against the rest, or one for each pair of
 * classes. Two classes need only one. A class's margin is the least that any of its SVMs gives it.
 *
 * One sigmoid turns the margins of every class into probabilities. It is fitted on the held-out
 * rows, by SVMs that have not seen them; those SVMs then go on to learn from all rows.
 */
#pragma once

#include "learn/linear/hinge.h"

extern const Method linear_svm_method;

int linear_svm_plane_count(const void *model);

/* Its weights are from mem_alloc(). */
Plane linear_svm_plane(const void *model, int index);
