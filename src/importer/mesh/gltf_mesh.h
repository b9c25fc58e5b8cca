/* The triangles of a glTF mesh. */
#pragma once

#include "importer/mesh/gltf_data.h"
#include "mesh/affine.h"

/* Each joint's map from the mesh's coordinates to the scene's. */
typedef struct Skin
{
	Affine *joints;
	size_t count;
} Skin;

/* Adds all its primitives. Unless the skin is NULL, vertices go where their joints put them. */
void gltf_read_mesh(Gltf *gltf, const json_t *mesh, const Skin *skin, MeshBuilder *builder);
