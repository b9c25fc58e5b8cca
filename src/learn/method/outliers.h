/*
 * Gross outliers among plain vectors, such as rows with 9999 for a missing number. If they set a
 * unit of length, all other rows would look alike, and a few can outweigh the rest in a linear SVM.
 */
#pragma once

#include "learn/method/training_set.h"

/*
 * The set with another row of the same class in place of each outlier, so that rows keep their
 * numbers. It may point into scratch memory.
 */
TrainingSet without_outliers(const TrainingSet *set);
