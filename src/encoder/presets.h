/* Whole recipes, as defaults for the options that a user leaves out. */
#pragma once

#include "base/settings.h"

#define PRESET_NAMES "default|kayim2014|muralidharan2012"

/* Adds the defaults of the preset that the options name. */
void suggest_preset(Settings *options, bool photo);
