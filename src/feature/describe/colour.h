/*
 * The colours that a view has, whatever their layout, which a turn of the object changes little.
 * With brightness v = (r + g + b) / 3, a row for every second pixel holds
 *
 *		v,   (r - g) / (v + 0.1),   ((r + g) / 2 - b) / (v + 0.1)
 *
 * then the same three averaged over its surroundings, and then sqrt|dv/dx| and sqrt|dv/dy|.
 * Dividing by brightness discounts shading.
 */
#pragma once

#include "feature/feature.h"

extern const Descriptor colour_descriptor;
