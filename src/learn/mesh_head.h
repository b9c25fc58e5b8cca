/*
 * A second linear SVM, for whole meshes. Its vector is the largest and the smallest value of each
 * number over the mesh's views, scaled to unit length. That keeps a detail which only one view
 * shows, where an average of the views' scores drowns it. It has one example for each mesh, so it
 * is trained only where classes have many.
 */
#pragma once

#include "learn/extremes.h"
#include "learn/method/method.h"

/* Its weight in the scores of a mesh, against the views' average. */
#define MESH_HEAD_WEIGHT (2.0F / 3)

/* They belong to the method "svm". */
extern const Option mesh_head_options[];

/* Adds those of them that the classifier's settings lack, for so many meshes and labels. */
void mesh_head_suggest(Settings *settings, size_t meshes, int labels);

/* Whether a classifier's resolved settings ask for one. */
bool mesh_head_wanted(const Settings *settings);

/* These are as a Method's, but take the classifier's resolved settings. */
size_t mesh_head_least_memory(const TrainingSet *set, const Settings *settings,
							  size_t *model_bytes);
void mesh_head_train(const TrainingSet *set, const Settings *settings, size_t memory,
					 Writer *model);
const void *mesh_head_decode(Reader *reader, int dim, int classes);

/* As a method's score. It changes the extremes. */
void mesh_head_score(const void *head, Extremes *extremes, float *probabilities);
