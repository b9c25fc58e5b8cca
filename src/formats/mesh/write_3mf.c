/* A 3MF file is a ZIP archive of three XML files: the types of its parts, a link, and the model. */
#include "formats/mesh/writers.h"

#include "formats/mesh/zip_writer.h"
#include "mesh/measure.h"
#include "mesh/unit.h"

#define XML_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define MODEL_PATH "3D/3dmodel.model"

static const char content_types[] =
	XML_START "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\n"
			  "<Default Extension=\"rels\" "
			  "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\n"
			  "<Default Extension=\"model\" "
			  "ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>\n"
			  "</Types>\n";

static const char relationships[] = XML_START
	"<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\n"
	"<Relationship Target=\"/" MODEL_PATH "\" Id=\"rel0\" "
	"Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/>\n"
	"</Relationships>\n";

static Mesh
in_3mf_unit(const Mesh *mesh)
{
	static const char *const units[] = {"micron", "millimeter", "centimeter",
										"inch",   "foot",       "meter"};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strcmp(mesh->unit, units[i]) == 0)
			return *mesh;
	if (mesh->unit[0])
		return mesh_to_unit(mesh, "millimeter");
	notice("the mesh has no unit, and a 3MF file's coordinates are then millimetres: use "
		   "mesh_with_unit() if they are not");
	return mesh_with_unit(mesh, "millimeter");
}

/* Readers keep vertices in floats, so the origin of a far-off mesh becomes its item's transform. */
static void
put_model(Output *out, const Mesh *mesh)
{
	static const char *const coordinates[] = {"<vertex x=\"", "\" y=\"", "\" z=\""};
	static const char *const corners[] = {"<triangle v1=\"", "\" v2=\"", "\" v3=\""};

	output_expect(out,
				  1000 + 64 * (size_t) mesh->vertex_count + 52 * (size_t) mesh->triangle_count);
	put_text(out,
			 text_printf(XML_START
						 "<model unit=\"%s\" "
						 "xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\">\n"
						 "<resources><object id=\"1\" type=\"model\"><mesh>\n<vertices>\n",
						 mesh->unit));
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		allow_cancel(v);
		for (size_t axis = 0; axis < 3; axis++)
		{
			put_text(out, coordinates[axis]);
			put_coordinate(out, 0, mesh->vertices[3 * v + axis]);
		}
		put_text(out, "\"/>\n");
	}
	put_text(out, "</vertices>\n<triangles>\n");
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *index = mesh->triangles + 3 * t;

		allow_cancel(t);

		/* 3MF forbids a triangle that names a vertex twice. */
		if (index[0] == index[1] || index[1] == index[2] || index[0] == index[2])
			continue;
		for (size_t k = 0; k < 3; k++)
		{
			put_text(out, corners[k]);
			put_count(out, index[k]);
		}
		put_text(out, "\"/>\n");
	}
	put_text(out, text_printf("</triangles>\n</mesh></object></resources>\n<build>"
							  "<item objectid=\"1\" transform=\"1 0 0 0 1 0 0 0 1 %.17g %.17g "
							  "%.17g\"/></build>\n</model>\n",
							  mesh->origin[0], mesh->origin[1], mesh->origin[2]));
}

void
write_3mf(Output *out, const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	Mesh converted = in_3mf_unit(mesh);
	Output model = {0};

	put_model(&model, &converted);

	ZipMember members[] = {
		{"[Content_Types].xml", {(const uint8_t *) content_types, strlen(content_types)}},
		{"_rels/.rels", {(const uint8_t *) relationships, strlen(relationships)}},
		{MODEL_PATH, output_bytes(&model)},
	};

	write_zip(out, members, COUNT_OF(members));
	mem_free(model.data);
	scratch_release(mark);
}
