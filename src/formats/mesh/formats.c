/* Hands a mesh file to its format's reader. */
#include "formats/mesh/files.h"

#include "formats/mesh/readers.h"

static const struct
{
	const char *name;
	Mesh (*read)(Bytes file);
} readers[] = {{"stl", read_stl}, {"ply", read_ply}, {"off", read_off}, {"obj", read_obj}};

MeshFile
identify_mesh(Bytes file, const char *name)
{
	if (!is_whole_binary_stl(file))
		file = text_in_utf8(file);

	Scanner scanner = scanner_open(file, "mesh");

	/* Blank lines and comments alone make an empty file. */
	if (!scan_next_line(&scanner) && is_text(file))
		file.size = 0;

	const Format *format = format_to_read(HOLDS_MESH, file, name);
	MeshFile found = {file, .job = format->job};

	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (strcmp(format->name, readers[i].name) == 0)
			found.read = readers[i].read;
	return found;
}
