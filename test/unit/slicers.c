/* Slicers' projects, in 3MF and AMF: helpers are left out, and negative volumes subtracted. */
#include "support/scene_checks.h"

#include "geometry/space.h"
#include "importer/zip_of.h"
#include "mesh/measure.h"
#include "mesh/volume.h"

#define CELLS 6 /* along each side of the space that random boxes stand in */

typedef struct Volume
{
	const char *type; /* in PrusaSlicer's words */
	Mesh mesh;
} Volume;

static Mesh
box(double x0, double y0, double z0, double x1, double y1, double z1)
{
	static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
										 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
	double vertices[8][3];

	for (int i = 0; i < 8; i++)
		memcpy(vertices[i], (double[]){i & 1 ? x1 : x0, i & 2 ? y1 : y0, i & 4 ? z1 : z0},
			   sizeof(Vec3));
	return mesh_from_arrays(vertices[0], 8, triangles, 12);
}

static char *
finished(Writer *text)
{
	write_raw(text, "", 1);
	return (char *) text->data;
}

static char *
mesh_xml(const Volume *volumes, size_t count)
{
	Writer text = {0};
	uint32_t first = 0;

	append_text(&text, "<mesh><vertices>");
	for (const Volume *volume = volumes; volume < volumes + count; volume++)
		for (size_t v = 0; v < volume->mesh.vertex_count; v++)
			append_text(&text, "<vertex x='%.9g' y='%.9g' z='%.9g'/>",
						mesh_coordinate(&volume->mesh, v, 0), mesh_coordinate(&volume->mesh, v, 1),
						mesh_coordinate(&volume->mesh, v, 2));
	append_text(&text, "</vertices><triangles>");
	for (const Volume *volume = volumes; volume < volumes + count;
		 first += volume++->mesh.vertex_count)
		for (size_t i = 0; i < volume->mesh.triangle_count; i++)
		{
			const uint32_t *t = volume->mesh.triangles + 3 * i;

			append_text(&text, "<triangle v1='%u' v2='%u' v3='%u'/>", first + t[0], first + t[1],
						first + t[2]);
		}
	append_text(&text, "</triangles></mesh>");
	return finished(&text);
}

static Bytes
package(const char *objects, const char *items, const char *settings_path, const char *settings)
{
	char *model =
		formatted("<model><resources>%s</resources><build>%s</build></model>", objects, items);

	return zip_of(
		2, (const char *[]){"3D/3dmodel.model", settings_path},
		(Bytes[]){TEXT_BYTES(model),
				  TEXT_BYTES(settings[0] == '{' ? settings
												: formatted("<config>%s</config>", settings))});
}

static Bytes
prusa(const Volume *volumes, size_t count)
{
	Writer settings = {0};

	append_text(&settings, "<object id='1'><metadata type='object' key='name' value='whole'/>");
	for (uint32_t i = 0, first = 0; i < count; first += volumes[i++].mesh.triangle_count)
		append_text(&settings,
					"<volume firstid='%u' lastid='%u'><metadata key='name' value='v%u'/>"
					"<metadata key='volume_type' value='%s'/></volume>",
					first, first + volumes[i].mesh.triangle_count - 1, i, volumes[i].type);
	append_text(&settings, "</object>");
	return package(formatted("<object id='1'>%s</object>", mesh_xml(volumes, count)),
				   "<item objectid='1'/>", "Metadata/Slic3r_PE_model.config", finished(&settings));
}

static Mesh
difference(Mesh solid, Mesh cutter)
{
	return mesh_read(prusa((Volume[]){{"ModelPart", solid}, {"NegativeVolume", cutter}}, 2), NULL);
}

static void
assert_solid(Mesh mesh, double volume, double area)
{
	assert_near(mesh_volume(&mesh), volume, 2e-5 * volume);
	assert_near(mesh_area(&mesh), area, 2e-5 * area);
}

static void
prusa_volumes(void **state)
{
	Volume volumes[] = {{"ModelPart", box(0, 0, 0, 1, 2, 3)},
						{"ParameterModifier", box(0, 0, 0, 9, 9, 9)},
						{"SupportBlocker", box(0, 0, 0, 8, 9, 9)},
						{"SupportEnforcer", box(0, 0, 0, 7, 9, 9)},
						{"ModelPart", box(5, 0, 0, 6, 1, 1)}};

	assert_reads(prusa(volumes, 4), 12, 22, (double[]){0, 0, 0, 1, 2, 3}, "millimeter");
	assert_reads(prusa(volumes, 5), 24, 28, (double[]){0, 0, 0, 6, 2, 3}, "millimeter");
	assert_parts(prusa(volumes, 1), "whole x1");
	assert_parts(prusa(volumes, 4), "whole x1");
	assert_parts(prusa(volumes, 5), "v0 x1, v4 x1");
	assert_refused(
		package(formatted("<object id='1'>%s</object>", mesh_xml(volumes, 1)),
				"<item objectid='1'/>", "Metadata/Slic3r_PE_model.config",
				"<object id='1'><volume firstid='0' lastid='12'><metadata key='modifier' "
				"value='1'/></volume></object>"),
		NULL, "reaches past");
}

/* One cube serves as the part, as a modifier, and scaled down and moved, as a negative volume. */
static void
bambu_volumes(void **state)
{
	char *cube = mesh_xml(&(Volume){"", box(0, 0, 0, 10, 10, 10)}, 1);

	for (int other = 0; other < 2; other++)
	{
		Bytes file = package(
			formatted(
				"<object id='1'>%s</object><object id='2' type='%s'>%s</object><object id='3'>"
				"<components><component objectid='1' transform='0 1 0 -1 0 0 0 0 1 110 0 0'/>"
				"<component objectid='2' transform='.4 0 0 0 .2 0 0 0 2 101 1 -5'/>"
				"<component objectid='2'/><component objectid='1'/></components></object>",
				cube, other ? "other" : "model", cube),
			"<item objectid='3'/><item objectid='3' transform='1 0 0 0 1 0 0 0 1 0 50 0'/>",
			"Metadata/model_settings.config",
			"<object id='3'><metadata key='name' value='W\xc3\xbcrfel'/><part id='1' "
			"subtype='normal_part'>"
			"<metadata key='name' value='a.stl'/></part><part id='2' subtype='negative_part'/>"
			"<part id='2' subtype='modifier_part'/><part id='1' "
			"subtype='support_blocker'/></object>");

		assert_solid(mesh_read(file, NULL), 2 * 920, 2 * (600 - 16 + 120));
		assert_solid(assert_parts(file, "W\xc3\xbcrfel x2").items[0].mesh, 920, 600 - 16 + 120);
	}
}

/* Each volume is an object of its own, which holds a mesh that it may share. */
static void
prusa_3_volumes(void **state)
{
	Bytes file = package(
		formatted(
			"<object id='1'>%s</object>"
			"<object id='2' name='cube'><components><component objectid='1'/></components></object>"
			"<object id='3'><components><component objectid='1'/></components></object>"
			"<object id='4'><components><component objectid='1'/></components></object>"
			"<object id='5'><components><component objectid='2'/><component objectid='4'/>"
			"<component objectid='3' transform='1 0 0 0 1 0 0 0 1 1 1 1'/></components></object>",
			mesh_xml(&(Volume){"", box(0, 0, 0, 2, 2, 2)}, 1)),
		"<item objectid='5'/>", "Metadata/PrusaSlicer3_project.json",
		"{\"objects\": [{\"id\": 5, \"volumes\": [{\"id\": 2, \"type\": \"ModelPart\"},"
		"{\"id\": 3, \"type\": \"NegativeVolume\"}, {\"id\": 4, \"type\": "
		"\"SupportEnforcer\"}]}]}");

	assert_solid(assert_parts(file, "cube x1").items[0].mesh, 7, 24);
}

static void
cura_helpers(void **state)
{
	char *cube = mesh_xml(&(Volume){"", box(0, 0, 0, 1, 1, 1)}, 1);
	const char *object = "<metadatagroup><metadata name='cura:anti_overhang_mesh'>";

	assert_parts(
		package(formatted("<object id='1' name='a'>%sFalse</metadata></metadatagroup>%s</object>"
						  "<object id='2' name='b'>%sTrue</metadata></metadatagroup>%s</object>"
						  "<object id='3' name='a'>%s</object>",
						  object, cube, object, cube, cube),
				"<item objectid='1'/><item objectid='2'/><item objectid='3'/>", "none", ""),
		"a x2");
}

static char *
amf_volume(const Mesh *mesh, uint32_t first, const char *metadata)
{
	Writer text = {0};

	append_text(&text, "<volume>%s", metadata);
	for (const uint32_t *t = mesh->triangles; t < mesh->triangles + 36; t += 3)
		append_text(&text, "<triangle><v1>%u</v1><v2> %u\n</v2><v3>%u</v3></triangle>",
					first + t[0], first + t[1], first + t[2]);
	append_text(&text, "</volume>");
	return finished(&text);
}

/* A box of 2 x 4 x 6, and a second volume that overlaps its lowest unit cube. */
static Bytes
amf(const char *head, const char *second_type, const char *constellations)
{
	Mesh boxes[] = {box(0, 0, 0, 2, 4, 6), box(-1, -1, -1, 1, 1, 1)};
	Writer text = {0};

	append_text(
		&text,
		"<amf unit='inch'>%s<object id='1'><metadata type='name'>a</metadata><mesh><vertices>",
		head);
	for (size_t v = 0; v < 16; v++)
		append_text(
			&text, "<vertex><coordinates><x>%g</x><y>%g</y><z>%g</z></coordinates></vertex>",
			mesh_coordinate(&boxes[v / 8], v % 8, 0), mesh_coordinate(&boxes[v / 8], v % 8, 1),
			mesh_coordinate(&boxes[v / 8], v % 8, 2));
	append_text(
		&text, "</vertices>%s%s</mesh></object>%s</amf>", amf_volume(&boxes[0], 0, ""),
		amf_volume(&boxes[1], 8,
				   formatted("<metadata type='slic3r.volume_type'>%s</metadata>", second_type)),
		constellations);
	return writer_bytes(&text);
}

static void
amf_volumes_and_constellations(void **state)
{
	Bytes nested =
		amf("", "SupportBlocker",
			"<constellation id='3'><instance objectid='2'/><instance objectid='2'>"
			"<deltaz>10</deltaz></instance></constellation><constellation id='2'>"
			"<instance "
			"objectid='1'><deltax>1</deltax><rz>90</rz><rx>90</rx></instance></constellation>");

	assert_reads(amf("", "ModelPart", ""), 24, 112, (double[]){-1, -1, -1, 2, 4, 6}, "inch");
	assert_solid(mesh_read(amf("", "NegativeVolume", ""), NULL), 47, 88);
	assert_reads(nested, 24, 176, (double[]){1, 0, 0, 7, 2, 14}, "inch");
	assert_parts(nested, "a x2");
	assert_parts(zip_of(1, (const char *[]){"a.amf"}, &nested), "a x2");
	assert_reads(
		amf("<metadata type='cad'>Slic3r 2.4</metadata>", "ParameterModifier",
			"<constellation id='1'><instance objectid='1'><rz>1.5707963</rz><scalex>2</scalex>"
			"<mirrorz>-1</mirrorz></instance></constellation>"),
		12, 128, (double[]){-4, 0, -6, 0, 4, 0}, "inch");
	assert_refused(replaced(nested, "objectid='1'", "objectid='9'"), NULL, "no object \"9\"");
	assert_refused(replaced(nested, "<v3>1</v3>", ""), NULL, "<v3>");
	assert_refused((Bytes){nested.data, nested.size - 6}, NULL, "truncated");
}

static void
cuts_of_a_cube(void **state)
{
	Mesh cube = box(0, 0, 0, 10, 10, 10), through = difference(cube, box(3, 3, -5, 7, 7, 15));
	Mesh inside_out = box(7, 3, 0, 3, 7, 10), gaping = cube, open_at_cut = cube;

	assert_true(mesh_volume(&through) == 840);
	assert_solid(difference(cube, box(3, 3, 0, 7, 7, 10)), 840, 728);
	assert_solid(difference(cube, inside_out), 840, 728);
	assert_solid(difference(cube, box(4, 4, 4, 6, 6, 6)), 992, 624);
	assert_solid(difference(cube, box(4, -1, -1, 6, 11, 11)), 800, 720);
	assert_solid(difference(cube, box(10, 0, 0, 20, 10, 10)), 1000, 600);
	assert_refused(prusa((Volume[]){{"ModelPart", cube}, {"NegativeVolume", cube}}, 2), NULL,
				   "no faces");

	gaping.triangle_count -= 1;
	gaping = difference(gaping, box(3, 3, -5, 7, 7, 15));
	assert_near(mesh_area(&gaping), 728 - 50, 1e-3);
	open_at_cut.triangle_count -= 2;
	assert_refused(
		prusa((Volume[]){{"ModelPart", open_at_cut}, {"NegativeVolume", box(-5, 3, 3, 15, 7, 7)}},
			  2),
		NULL, "not closed where they meet");
}

/* Makes a random box of whole cells, and fills or empties them. The outermost cells stay empty. */
static Mesh
random_box(Rng *rng, bool cells[CELLS + 2][CELLS + 2][CELLS + 2], bool fill)
{
	int low[3], high[3];

	for (int axis = 0; axis < 3; axis++)
	{
		low[axis] = 1 + (int) rng_below(rng, fill ? 2 : CELLS);
		high[axis] = fill ? CELLS + 1 - (int) rng_below(rng, 2)
						  : low[axis] + 1 + (int) rng_below(rng, CELLS + 1 - low[axis]);
	}
	for (int x = low[0]; x < high[0]; x++)
		for (int y = low[1]; y < high[1]; y++)
			for (int z = low[2]; z < high[2]; z++)
				cells[x][y][z] = fill;
	return box(low[0], low[1], low[2], high[0], high[1], high[2]);
}

static Affine
random_motion(Rng *rng, double reach)
{
	return affine_from_parts(
		(double[]){reach * rng_normal(rng), reach * rng_normal(rng), reach * rng_normal(rng)},
		(double[]){rng_normal(rng), rng_normal(rng), rng_normal(rng), rng_normal(rng)},
		(double[]){1, 1, 1});
}

/* Such boxes share planes, edges and corners, and once they are turned, do so only nearly. */
static void
boxes_agree_with_a_count_of_cells(void **state)
{
	Rng rng = {1};

	for (int trial = 0; trial < 100; trial++)
	{
		bool cells[CELLS + 2][CELLS + 2][CELLS + 2] = {0};
		Affine motion = trial % 2 ? random_motion(&rng, 1) : IDENTITY_AFFINE;
		Volume volumes[5];
		int volume = 0, area = 0;

		for (size_t i = 0; i < COUNT_OF(volumes); i++)
		{
			Mesh mesh = random_box(&rng, cells, i == 0);

			volumes[i] =
				(Volume){i ? "NegativeVolume" : "ModelPart", mesh_transform(&mesh, &motion)};
		}
		for (int x = 0; x <= CELLS; x++)
			for (int y = 0; y <= CELLS; y++)
				for (int z = 0; z <= CELLS; z++)
				{
					bool full = cells[x][y][z];

					volume += full;
					area += (full != cells[x + 1][y][z]) + (full != cells[x][y + 1][z]) +
							(full != cells[x][y][z + 1]);
				}
		if (volume > 0)
			assert_solid(mesh_read(prusa(volumes, COUNT_OF(volumes)), NULL), volume, area);
	}
}

/* A - B and B - A lack the same volume, and between them have all of both surfaces. */
static void
curved_solids_lose_the_same_volume(void **state)
{
	Mesh a = torus_mesh(24), plain = torus_mesh(17);
	Rng rng = {2};

	for (int trial = 0; trial < 10; trial++)
	{
		Affine motion = random_motion(&rng, 0.5);
		Mesh b = mesh_transform(&plain, &motion), a_less = difference(a, b),
			 b_less = difference(b, a);

		assert_between(mesh_volume(&a) - mesh_volume(&a_less), 0.01, mesh_volume(&b));
		assert_near(mesh_volume(&a) - mesh_volume(&a_less), mesh_volume(&b) - mesh_volume(&b_less),
					1e-4);
		assert_near(mesh_area(&a_less) + mesh_area(&b_less), mesh_area(&a) + mesh_area(&b), 1e-3);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(prusa_volumes),
		cmocka_unit_test(bambu_volumes),
		cmocka_unit_test(prusa_3_volumes),
		cmocka_unit_test(cura_helpers),
		cmocka_unit_test(amf_volumes_and_constellations),
		cmocka_unit_test(cuts_of_a_cube),
		cmocka_unit_test(boxes_agree_with_a_count_of_cells),
		cmocka_unit_test(curved_solids_lose_the_same_volume),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
