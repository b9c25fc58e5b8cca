/* Our own readers. Each has a test of whether a file's first bytes are in its format. */
#pragma once

#include "formats/text/scanner.h"
#include "mesh/builder.h"

bool is_off(Bytes head);
bool is_ply(Bytes head);
bool is_obj(Bytes head);
bool is_text_stl(Bytes head);

/* These two need the whole file. The first goes by its size, the second by its first facets. */
bool is_whole_binary_stl(Bytes file);
bool resembles_binary_stl(Bytes file);

/* These return scratch memory. */
Mesh read_off(Bytes text);
Mesh read_ply(Bytes file);
Mesh read_obj(Bytes text);
Mesh read_stl(Bytes file);

/* Whether bytes after the end of binary data are mere filling: text, or one byte repeated. */
bool is_padding(Bytes tail);
