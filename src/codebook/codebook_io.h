/* The stored form of a codebook. */
#pragma once

#include "codebook/codebook.h"

void write_codebook(Writer *writer, const Codebook *codebook);

/* Returns it ready for use. */
Codebook read_codebook(Reader *reader, int words, int dim, bool mixture);
