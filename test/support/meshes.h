/* What the tests and fuzz targets of mesh files share. */
#pragma once

#include "formats/mesh/files.h"

#define TEXT_BYTES(text) ((Bytes){(const uint8_t *) (text), strlen(text)})

/* From mem_alloc(). */
char *formatted(const char *format, ...) PRINTF_LIKE(1);
void append_text(Writer *writer, const char *format, ...) PRINTF_LIKE(2);

Bytes file_contents(const char *path);

/* A torus of 2 * rings * rings triangles, with radii 2 and 0.7. */
Mesh torus_mesh(uint32_t rings);

/* The same, with so many sides to its tube. */
Mesh long_torus_mesh(uint32_t rings, uint32_t sides);

/* For fuzz targets: a few triangles, each coordinate a small whole number and a power of two. */
Mesh mesh_from_bytes(Bytes bytes, size_t most_corners);

/*
 * The body of a fuzz target. If the reader accepts the input, its mesh must be a valid value, have
 * finite measures, and come back from each writer with as many triangles.
 */
int fuzz_mesh_reader(Mesh (*read)(Bytes file), const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
