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

/* Writes `width` numbers for each point. Returns 0 if there is no attribute of this id. */
int draco_attribute(const DracoMesh *mesh, int64_t id, int width, float *out);
void draco_triangles(const DracoMesh *mesh, uint32_t *out);
