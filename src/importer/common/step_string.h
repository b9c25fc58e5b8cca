/* A STEP file's strings (ISO 10303-21, section 6.4.3). The client links this too. */
#pragma once

#include <stddef.h>

/*
 * Decodes a string, less its quotes and line breaks, to UTF-8 and trims its ends. Other bytes pass
 * as they are. The text is never longer than what was written, and may take its place.
 */
void decode_step_string(const char *written, char *text);

/*
 * Finds the next name of another file, without parsing the text: the first attribute of a document,
 * or of its location. Decodes as much as fits, and returns where to go on, or NULL at the end.
 */
const char *next_step_reference(const char *at, const char *end, char *name, size_t room);
