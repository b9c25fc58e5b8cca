/* The escapes in a string of a STEP file (ISO 10303-21). */
#pragma once

#include "base/base.h"

/* Writes UTF-8 without the spaces around it, which is never longer than what was written. */
void decode_step_string(const char *written, char *text);
