/* The escapes in a STEP file's strings (ISO 10303-21, section 6.4.3). The client links this too. */
#pragma once

/*
 * Decodes a string, less its quotes and line breaks, to UTF-8 and trims its ends. Other bytes pass
 * as they are. The text is never longer than what was written.
 */
void decode_step_string(const char *written, char *text);
