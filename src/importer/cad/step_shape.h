/* Which of the items in a product's representations are its shape, and their mesh. */
#pragma once

#include "importer/cad/meshing.h"
#include "importer/cad/step_links.h"
#include "importer/cad/step_space.h"

typedef struct StepReading
{
	Meshing meshing;
	bool with_hidden; /* hidden bodies are read too */

	/* What was left out. */
	size_t hidden_count, patch_count, copy_count;
} StepReading;

/* What the representation's lengths are multiplied by. */
double scale_in(const StepReading *reading, const Entity *representation);

/*
 * Adds the solids and surfaces of some representations to a part. Those of `features` add only
 * solids that no representation has given before. Mapped items are left to the caller.
 */
void add_shape(StepReading *reading, const Entities *representations, const Entities *features,
			   bool has_components, MeshBuilder *part);

/* These give notices. The latter is for solids of a file that no shape has taken. */
void tell_what_is_left_out(const StepReading *reading);
void tell_of_stray_solids(const StepFile *file);
