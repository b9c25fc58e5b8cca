/* The tables of descriptors. */
#pragma once

#include "feature/feature.h"

/* The most descriptors that one recipe can join. */
#define MAX_CHANNELS 4

#define MAX_GLOBAL_DESCRIPTORS 4

extern const MethodTable descriptor_table;

/* No option chooses among these: each is switched on by one of its own. */
extern const MethodTable global_descriptor_table;
