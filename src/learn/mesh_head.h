/*
 * A second linear SVM, for whole meshes. Its vector is the largest and the smallest value of each
 * number over the mesh's views, scaled to unit length. That keeps a detail which only one view
 * shows, where an average of the views' scores drowns it. It has one example for each mesh, so it
 * is trained only where classes have many.
 */
#pragma once

#include "learn/embedding.h"
#include "learn/extremes.h"

/* Its weight in the scores of a mesh, against the views' average. */
#define MESH_HEAD_WEIGHT (2.0F / 3)

/* These take the classifier's resolved settings. */
size_t mesh_head_memory(const Corpus *corpus, int labels, int dim, const Settings *settings);

/*
 * Appends a head for the labels that have examples, or a mark that there is none. The rows' labels
 * index the examples.
 */
void mesh_head_train(Embedding embedding, Embedder *embed, int labels, const uint32_t *examples,
					 const Settings *settings, size_t memory, Writer *model);

/* NULL if there is none. */
const void *mesh_head_decode(Reader *reader, int dim, int classes);

/* As a method's score. It changes the extremes. */
void mesh_head_score(const void *head, Extremes *extremes, float *probabilities);
