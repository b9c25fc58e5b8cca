#pragma once

#include "importer/mesh/readers.h"
#include "support/meshes.h"

/*
 * The body of a fuzz target for one of the importer's jobs. It asks for a mesh or for parts, by
 * turns with the input's size, and checks the reply as fuzz_mesh_reader() does. `wrap`, unless it
 * is NULL, makes the file from the input.
 */
int fuzz_job(Job *job, Bytes (*wrap)(Bytes input), const uint8_t *data, size_t size);
