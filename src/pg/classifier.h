/* Classifiers as arguments. */
#pragma once

#include "pg/models.h"

#include "learn/classifier.h"

extern const ModelType classifier_type;
