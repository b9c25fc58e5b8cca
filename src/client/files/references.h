/*
 * The names of the files that a model needs beside its own: the buffers of glTF, and the parts of a
 * STEP assembly. This only finds the names. Reading a model, and judging it, is the server's job.
 */
#pragma once

#include "client/common/text.h"

/* Goes by the content. The names are as the file spells them, less its format's escapes. */
Strings find_references(Bytes file);

/*
 * The path that a reference in the file `from` stands for, from malloc(). Either kind of slash
 * parts it. It starts with ".." if it leads above the folder that `from` is relative to.
 */
char *referred_path(const char *from, const char *reference);

void free_strings(Strings strings);
