/* The mesh type. */
#include "pg/mesh.h"

VALUE_INPUT_FUNCTIONS(mesh, mesh_decode)
