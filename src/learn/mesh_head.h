/*
 * A second linear SVM, for whole meshes. Its vector is the largest and the smallest value of each
 * number over the mesh's views, scaled to unit length. That keeps a detail which only one view
 * shows, where an average of the views' scores drowns it. It has one example for each mesh, so it
 * is trained only where classes have many. A geometry head may go with it, and its numbers then
 * follow in the same example.
 */
#pragma once

#include "learn/extremes.h"
#include "learn/geometry_head.h"

/* Its weight in the scores of a mesh, against the views' average. */
#define MESH_HEAD_WEIGHT (2.0F / 3)

typedef struct MeshHead
{
	const void *svm;
	KernelRidge geometry; /* of no classes if there is none */
} MeshHead;

/* They belong to the method "svm". */
extern const Option mesh_head_options[];

/* Adds those of them that the classifier's settings lack, for so many meshes and labels. */
void mesh_head_suggest(Settings *settings, const Recipe *recipe, size_t meshes, int labels);

/* Whether a classifier's resolved settings ask for one. */
bool mesh_head_wanted(const Settings *settings);
bool geometry_head_wanted(const Settings *settings);

/* The numbers in an example, for views of `dim`. */
static inline int
mesh_example_length(int dim, bool geometry)
{
	return 2 * dim + (geometry ? GEOMETRY_LENGTH : 0);
}

/* These are as a Method's, but take the classifier's resolved settings. */
size_t mesh_head_least_memory(const TrainingSet *set, const Settings *settings,
							  size_t *model_bytes);
void mesh_head_train(const TrainingSet *set, const Settings *settings, size_t memory,
					 Writer *model);
const MeshHead *mesh_head_decode(Reader *reader, const Settings *settings, int dim, int classes);

/* The SVM's part, as a method's score. It changes the extremes. */
void mesh_head_score(const MeshHead *head, Extremes *extremes, float *probabilities);
