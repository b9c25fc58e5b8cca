#include "pg/classifier.h"

#include "pg/label.h"

static const void *
decode(Bytes bytes)
{
	const Classifier *classifier = classifier_decode(bytes);

	verify_labels(&classifier->labels);
	return classifier;
}

const ModelType classifier_type = {"classifier", "shape_classifiers", decode};
