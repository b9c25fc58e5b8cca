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
	size_t spent;   /* see gltf_spend() */

	/* For gltf_mesh.c. */
	uint32_t vertices; /* in all meshes so far */
	uint32_t *taken;   /* for each row of positions, what `vertices` became when last it was used */
	size_t taken_capacity;
} Gltf;

/* The item of a top-level array, such as "nodes", that a JSON value gives the index of. */
json_t *gltf_item(const Gltf *gltf, const char *array, const json_t *index);

/* A member that is a whole number from 0 up. */
size_t gltf_count(const json_t *object, const char *key, size_t fallback);
size_t gltf_whole(const json_t *value, const char *name);

/* These are NULL if there is no such member. */
const json_t *gltf_array(const json_t *object, const char *key);
const json_t *gltf_extension(const json_t *object, const char *name);

/* Counts triangles or rows before they are made, since many items can name one accessor. */
void gltf_spend(Gltf *gltf, size_t count);

/* Fails unless an extension leaves the geometry readable. */
void gltf_check_extension(const char *name);

Bytes gltf_view(Gltf *gltf, const json_t *index);

enum
{
	GL_BYTE = 5120,
	GL_UNSIGNED_BYTE,
	GL_SHORT,
	GL_UNSIGNED_SHORT,
	GL_INT,
	GL_UNSIGNED_INT,
	GL_FLOAT,
};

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
