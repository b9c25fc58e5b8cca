#include "formats/mesh/import.h"

#include "base/importer.h"
#include "formats/mesh/files.h"
#include "mesh/bodies.h"
#include "mesh/unit.h"

#define MAX_WRAPPINGS 2 /* a.stl.gz in a ZIP archive */

/* What a file holds: parts, or if it has none, a mesh. */
typedef struct Contents
{
	Parts parts;
	Mesh mesh;
} Contents;

/* Makes the request one for the file that the importer took out of the last. */
static void
take_unpacked(ImportRequest *request, Bytes body)
{
	if (body.size < MAX_MEMBER_PATH || body.data[MAX_MEMBER_PATH - 1] != '\0')
		reject_reply();
	if (request->packed_size == 0)
		request->packed_size = request->file.size;
	if (body.data[0] != '\0')
	{
		request->archive = request->file;
		request->path = (const char *) body.data;
	}
	request->file = (Bytes){body.data + MAX_MEMBER_PATH, body.size - MAX_MEMBER_PATH};
}

static Contents
read_content(Bytes file, const char *name, const MeshOptions *options, bool parts)
{
	ImportRequest request = {
		.file = file,
		.options = {parts, options->tolerance, options->unit ? unit_metres(options->unit) : 0},
		.path = options->main};

	for (int wrappings = 0; wrappings <= MAX_WRAPPINGS; wrappings++)
	{
		MeshFile identified = identify_mesh(request.file, name);

		if (identified.read)
			return (Contents){.mesh = identified.read(identified.bytes)};
		request.job = identified.job;
		request.file = identified.bytes;

		Reply reply = ask_importer(&request);

		if (reply.kind == REPLY_VALUE)
			return (Contents){.mesh = mesh_decode(reply.body)};
		if (reply.kind == REPLY_PARTS && parts)
			return (Contents){.parts = parts_decode(reply.body)};
		if (reply.kind != REPLY_UNPACKED)
			reject_reply();
		take_unpacked(&request, reply.body);

		/* With a slash, a member that has no extension does not pass for the name of a format. */
		name = request.archive.data ? text_printf("/%s", request.path) : NULL;
	}
	fail_hint(UNSUPPORTED, "Unpack it first.", "file is packed more than %d times over",
			  MAX_WRAPPINGS);
}

static Mesh
with_default_unit(Mesh mesh, const MeshOptions *options)
{
	if (!mesh.unit[0] && options->unit)
		mesh.unit = options->unit;
	return mesh;
}

Mesh
mesh_import(Bytes file, const char *name, const MeshOptions *options)
{
	return with_default_unit(read_content(file, name, options, false).mesh, options);
}

Mesh
mesh_read(Bytes file, const char *name)
{
	return mesh_import(file, name, &(MeshOptions){0});
}

static Parts
bodies_as_parts(const Mesh *mesh)
{
	Bodies bodies = mesh_bodies(mesh);
	Parts parts = {bodies.count, mem_alloc(bodies.count, sizeof(Part))};
	Affine *in_place = mem_copy(&IDENTITY_AFFINE, 1, sizeof(Affine));

	for (uint32_t i = 0; i < bodies.count; i++)
	{
		parts.items[i] = (Part){"", body_mesh(&bodies, i), 1, in_place};
		check_interrupts();
	}
	return parts;
}

Parts
mesh_import_parts(Bytes file, const char *name, const MeshOptions *options)
{
	Contents content = read_content(file, name, options, true);
	Parts parts = content.parts.count > 0 ? content.parts : bodies_as_parts(&content.mesh);

	for (size_t i = 0; i < parts.count; i++)
		parts.items[i].mesh = with_default_unit(parts.items[i].mesh, options);
	return parts;
}
