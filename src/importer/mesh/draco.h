/* Draco's compressed meshes, through its own library. C++ includes this too. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct DracoMesh DracoMesh;

typedef struct DracoResult
{
	DracoMesh *mesh; /* NULL if it could not be decoded */
	size_t points, triangles;
	int out_of_memory;
	char error[200];
} DracoResult;

DracoResult draco_decode(const uint8_t *data, size_t size);
void draco_free(DracoMesh *mesh);

#define DRACO_POSITIONS (-1)

/*
 * Writes `width` numbers for each point. Integers are scaled to at most 1 if the data says so, or
 * `normalised` does. Returns 0 if there is no attribute of this id.
 */
int draco_attribute(DracoMesh *mesh, int64_t id, int width, int normalised, float *out);
void draco_triangles(const DracoMesh *mesh, uint32_t *out);
