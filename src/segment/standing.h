/* From a frame and its support to the sets of pieces that are one object each. */
#pragma once

#include "base/settings.h"
#include "segment/grouping.h"

/* 0 means that the frame decides. The settings below are resolved from these. */
extern const Option object_options[];

/* The scene has its frame, lens, noise and support. The rest is set, in scratch memory. */
void group_standing(Tabletop *scene, const Settings *settings);
