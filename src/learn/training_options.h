/* From a user's options to every choice that training a classifier makes before it starts. */
#pragma once

#include "learn/training_memory.h"

/* Adds every option that training a classifier takes: its own, and those of encoders. */
void list_training_options(OptionList *list);

/* Checks a user's options as far as can be done without the rows. */
void check_training_options(Settings *given);

/* Those to pass on to an encoder that the classifier trains. */
void options_for_encoder(const Settings *given, Settings *out);

/* With an encoder that is already trained, or with none, these may only say what is true of it. */
void require_encoder_options_met(const LabelledRows *rows, const Settings *given,
								 const Encoder *encoder);

/*
 * Adds to the classifier's settings the options whose defaults depend on the rows, and refuses any
 * that do not apply to them. The classifier is as memory_need() takes it.
 */
ExamplePlan plan_examples(const LabelledRows *rows, const Settings *given, Classifier *classifier);
