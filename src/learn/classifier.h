/*
 * A classifier: labels, the encoder whose vectors it takes, and a method's model of them.
 *
 * Stored as the model header; the resolved options; the labels and the number of examples of each;
 * the vectors' encoder id, length and subject; the encoder, or no bytes; the name of a built-in
 * encoder in its place, or ""; the scaling; the method's model; the prototypes; which of the
 * optional parts follow; a mesh head; a gallery; and the range of sizes. The model, the prototypes
 * and the head know only the labels that have examples.
 *
 * Version 1 has no name, scaling, gallery or sizes.
 */
#pragma once

#include "confirm/gallery.h"
#include "confirm/sizes.h"
#include "encoder/encoder.h"
#include "learn/familiarity.h"
#include "learn/mesh_head.h"
#include "learn/scaling.h"

/* The optional parts, as bits. */
enum
{
	HAS_MESH_HEAD = 1,
	HAS_GALLERY = 2,
	HAS_SIZES = 4,
};

typedef struct Classifier
{
	Settings settings;
	Labels labels;
	const uint32_t *examples; /* for each label */
	ShapeVec vectors;         /* what it takes; no values */
	Bytes encoder_bytes;
	const Encoder *encoder; /* NULL if it takes only vectors */
	Scaling scaling;
	int classes;
	Familiarity familiarity;
	const Method *method;
	const void *model;
	const MeshHead *mesh_head; /* or NULL */
	Gallery gallery;           /* may be empty */
	SizeRange sizes;           /* of the training rows, if the vectors hold sizes; or zeros */
} Classifier;

/* Adds the options of classifiers and their methods, but not those that pass on to an encoder. */
void list_classifier_options(OptionList *list);

/* Sets the method, and the settings: those given that a classifier stores, and the defaults. */
void classifier_resolve(Classifier *classifier, const Settings *given);

bool classifier_has_metric_size(const Classifier *classifier);

/* Writes all that precedes the method's model. model_seal() ends it. */
Writer classifier_begin(const Classifier *classifier);

/* Validates fully. The result points into the bytes. */
const Classifier *classifier_decode(Bytes bytes);
