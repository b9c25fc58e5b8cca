/* AP242's tessellated geometry: triangles, strips and fans over shared lists of points. */
#pragma once

#include "importer/cad/entity.h"
#include "mesh/builder.h"

/* Whether a representation's item is a tessellated solid, shell or face. */
bool is_faceted(const Entity *item);

/* Adds its triangles, which are yet to be welded. */
void add_facets(MeshBuilder *builder, const Entity *item);
