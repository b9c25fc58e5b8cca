/* The JSON of a glTF 2 file, and the numbers that its accessors stand for. */
#pragma once

#include "importer/common/request.h"

#include <jansson.h>

typedef struct Gltf
{
	const Request *request;
	json_t *root;
	Bytes chunk;    /* a GLB file's binary part */
	Bytes *buffers; /* each is decoded when it is first needed */
} Gltf;

/* The item of a top-level array, such as "nodes", that a JSON value gives the index of. */
json_t *gltf_item(const Gltf *gltf, const char *array, const json_t *index);

/* A member that is a whole number from 0 up. */
size_t gltf_count(const json_t *object, const char *key, size_t fallback);

/* Fails, and names the compression, unless an extension leaves the geometry readable. */
void gltf_check_extension(const char *name);

/* Fails unless a buffer's URI holds its data, as Assimp needs for version 1. */
void gltf_check_uri(const char *uri);

/* Rows of numbers. Where a sparse accessor changed them, they are a copy in scratch memory. */
typedef struct Accessor
{
	const uint8_t *data;
	size_t count, stride;
	int type; /* an OpenGL constant */
	bool normalised;
} Accessor;

/* Fails unless its rows have this many numbers, and lie within its buffer. */
Accessor gltf_accessor(Gltf *gltf, const json_t *index, int width);

double accessor_value(const Accessor *accessor, size_t row, int column);
void accessor_row(const Accessor *accessor, size_t row, int width, double *out);
