/* Assimp reads these formats as far as a file goes, and does not say that it was cut short. */
#pragma once

#include "base/base.h"

bool ac3d_is_truncated(Bytes file);
bool ase_is_truncated(Bytes file);
bool lightwave_is_truncated(Bytes file);
