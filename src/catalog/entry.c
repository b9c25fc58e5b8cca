#include "catalog/entry.h"

#include "base/sort_keys.h"
#include "catalog/likeness.h"
#include "cloud/skin.h"
#include "geometry/tight_box.h"
#include "linalg/stored.h"
#include "mesh/strays.h"
#include "mesh/unit.h"

#define ENTRY_VERSION 1

/* Bodies whose lengths agree to this share are listed once. */
#define SAME_BODY 0.005

double
unit_millimetres(const char *unit, double assumed)
{
	double metres = unit_find(unit);

	if (metres > 0 && !(metres >= 1e-15 && metres <= 1e15))
		fail(BAD_DATA, "the unit \"%s\" is too large or too small to compute with", unit);
	return metres > 0 ? 1000 * metres : assumed;
}

void
size_in_millimetres(const Mesh *mesh, double assumed, double size[3])
{
	ScratchMark mark = scratch_mark();
	Mesh shape = mesh_without_strays(mesh);

	tight_box_sides(shape.vertices, shape.vertex_count, size);
	for (int i = 0; i < 3; i++)
		size[i] *= unit_millimetres(mesh->unit, assumed);
	scratch_release(mark);
}

void
cloud_size_in_millimetres(const Cloud *cloud, double assumed, double size[3])
{
	ScratchMark mark = scratch_mark();
	Mesh skin = cloud_skin(cloud);

	skin.unit = cloud->unit;
	size_in_millimetres(&skin, assumed, size);
	scratch_release(mark);
}

Digest
mesh_digest(Bytes mesh)
{
	return (Digest){hash64(mesh.data, mesh.size, 0), hash64(mesh.data, mesh.size, 1)};
}

static void
write_bodies(Writer *writer, const Mesh *mesh, double millimetres)
{
	Bodies bodies = mesh_bodies(mesh);
	uint32_t count = bodies.count > 1 ? bodies.count : 0, listed = 0;
	Extent *extents = scratch_alloc(count + 1, sizeof(Extent)), list[MAX_BODIES];
	uint64_t *largest_first = scratch_alloc(count + 1, sizeof(uint64_t));

	for (uint32_t body = 0; body < count; body++)
	{
		extents[body] = body_extent(&bodies, body, millimetres);
		largest_first[body] = falling_key(extents[body].logs[0]) << 32 | body;
	}
	sort_keys(largest_first, count);
	for (uint32_t i = 0; i < count && listed < MAX_BODIES; i++)
	{
		bool is_new = true;

		check_interrupts();
		list[listed] = extents[(uint32_t) largest_first[i]];
		for (uint32_t k = 0; k < listed; k++)
			is_new &= extent_gap(list[k], list[listed]) > SAME_BODY;
		listed += is_new;
	}
	write_u32(writer, bodies.count);
	write_u32(writer, listed);
	write_array(writer, list, listed, sizeof(Extent));
}

Entry
entry_of_mesh(const Encoder *encoder, Bytes value, double assumed)
{
	ScratchMark mark = scratch_mark();
	Mesh mesh = mesh_decode(value), shape = mesh_without_strays(&mesh);
	double millimetres = unit_millimetres(mesh.unit, assumed);
	Likeness likeness = likeness_of(encoder, (Input){INPUT_MESH, value});
	Extent extent = mesh_extent(&shape, millimetres);
	Invariants invariants = mesh_invariants(&shape, millimetres);
	Digest digest = mesh_digest(value);
	PairCounts counts[GRAINS];
	Writer sketch = {0}, details = {0};

	count_whole(&shape, millimetres, counts);

	write_u32(&sketch, ENTRY_VERSION);
	write_u64(&sketch, digest.low);
	write_u64(&sketch, digest.high);
	write_f64(&sketch, millimetres);
	write_array(&sketch, &extent, 1, sizeof(Extent));
	write_array(&sketch, &invariants, 1, sizeof(Invariants));
	write_bodies(&sketch, &shape, millimetres);
	write_pair_counts(&sketch, &counts[COARSE], COARSE);

	write_u32(&details, ENTRY_VERSION);
	write_pair_counts(&details, &counts[FINE], FINE);
	write_bytes(&details, shapevec_encode(&likeness.views));

	Entry entry = {
		{0}, shapevec_encode(&likeness.vec), writer_bytes(&sketch), writer_bytes(&details)};

	size_in_millimetres(&mesh, assumed, entry.size);
	scratch_release(mark);
	return entry;
}

Sketch
sketch_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "shape_sketch", ENTRY_VERSION);
	Sketch sketch = {{read_u64(&reader)}};

	sketch.digest.high = read_u64(&reader);
	sketch.millimetres = read_f64(&reader);
	if (!(sketch.millimetres >= 1e-13 && sketch.millimetres <= 1e19))
		reader_reject(&reader, "its unit is out of range");
	sketch.extent = *(const Extent *) read_array(&reader, 1, sizeof(Extent));
	sketch.invariants =
		(const Invariants *) read_floats(&reader, sizeof(Invariants) / sizeof(float));
	sketch.all_bodies = read_u32(&reader);
	sketch.body_count = read_int(&reader, 0, MAX_BODIES);
	sketch.bodies = read_array(&reader, (size_t) sketch.body_count, sizeof(Extent));
	sketch.counts = read_pair_counts(&reader, COARSE);
	reader_close(&reader);
	return sketch;
}

Details
details_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "shape_data", ENTRY_VERSION);
	Details details = {read_pair_counts(&reader, FINE)};

	details.views = shapevec_decode(read_bytes(&reader));
	reader_close(&reader);
	return details;
}
