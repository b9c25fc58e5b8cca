/*
 * A classifier: labels, the encoder whose vectors it takes, and a method's model of them.
 *
 * Stored as the model header; the resolved options; the labels and the number of examples of each;
 * the vectors' encoder id, length and subject; the encoder, or no bytes; the method's model; the
 * prototypes; and the mesh head. The last three know only the labels that have examples.
 */
#pragma once

#include "encoder/encoder.h"
#include "learn/familiarity.h"
#include "learn/method/labels.h"

typedef struct Classifier
{
	Settings settings;
	Labels labels;
	const uint32_t *examples; /* for each label */
	ShapeVec vectors;         /* what it takes; no values */
	Bytes encoder_bytes;
	const Encoder *encoder; /* NULL if it takes only vectors */
	int classes;
	Familiarity familiarity;
	const Method *method;
	const void *model;
	const void *mesh_head; /* or NULL */
} Classifier;

/* The option of that name, of classifiers, of any method or of encoders, or NULL. */
const Option *classifier_option(const char *name);

/* The given options that apply to the classifier itself, checked, with defaults for the rest. */
void classifier_resolve(Settings *resolved, const Settings *given);

/* Writes all that precedes the method's model. model_seal() ends it. */
Writer classifier_begin(const Classifier *classifier);

/* Validates fully. The result points into the bytes. */
const Classifier *classifier_decode(Bytes bytes);
