/* Makes a scene of an IGES file: a node for the top level, and one for each subfigure. */
#include "importer/cad/meshing.h"
#include "importer/cad/readers.h"
#include "importer/common/scene.h"

#include <ctype.h>

#define SECTION_COLUMN 72

/*
 * Lines have 80 columns, with their section's letter in the 73rd. The kernel reads on without the
 * last section, T, and would give a part of the shape.
 */
static void
check_ending(Bytes file)
{
	size_t end = file.size;

	while (end > 0 && file.data[end - 1] <= ' ')
		end--;
	while (end > 0 && (isdigit(file.data[end - 1]) || file.data[end - 1] == ' '))
		end--;
	if (end <= SECTION_COLUMN || file.data[end - 1] != 'T' ||
		file.data[end - 1 - SECTION_COLUMN] != 'S')
		fail_hint(BAD_DATA, "Copy or export the file again.",
				  "IGES file is truncated: it lacks its last line");
}

static Node *
node_of(const Meshing *meshing, Figure *figure, bool *has_surface)
{
	if (figure->made)
		return figure->made;

	Node *node = figure->made = new_node();

	node->name = figure->name;
	(void) add_bodies(meshing, figure->bodies, &node->geometry, &node->geometry);
	*has_surface |= node->geometry.triangle_count > 0;
	for (size_t i = 0; i < figure->use_count; i++)
	{
		Affine map;

		memcpy(map.m, figure->uses[i].map, sizeof(map.m));
		add_instance(node, node_of(meshing, figure->uses[i].figure, has_surface), map);
	}
	return node;
}

Reply
import_iges(const Request *request)
{
	Meshing meshing = {request, "IGES"};
	bool has_surface = false;

	check_ending(request->file);

	Figure *top = kernel_read_iges(request->file, &meshing.metres);
	Node *root = node_of(&meshing, top, &has_surface);

	if (!has_surface)
		fail_hint(BAD_DATA, NO_SURFACES_HINT, "IGES file has no solids or surfaces");
	return encode_scene(request, root, "IGES", meshing.metres);
}
