#include "formats/mesh/parts.h"

#define FORMAT_VERSION 1

Bytes
parts_encode(const Parts *parts)
{
	Writer writer = {0};

	write_u32(&writer, FORMAT_VERSION);
	write_u32(&writer, (uint32_t) parts->count);
	for (const Part *part = parts->items; part < parts->items + parts->count; part++)
	{
		Bytes mesh = mesh_encode(&part->mesh);

		write_string(&writer, part->name);
		write_bytes(&writer, mesh);
		write_u32(&writer, (uint32_t) part->quantity);
		write_array(&writer, part->placements, part->quantity, sizeof(Affine));
		mem_free(mesh.data);
	}
	return writer_bytes(&writer);
}

static void
read_placements(Reader *reader, Part *part)
{
	const void *numbers = read_array(reader, part->quantity, sizeof(Affine));

	part->placements = mem_copy(numbers, part->quantity, sizeof(Affine));
	for (size_t i = 0; i < part->quantity; i++)
		for (int k = 0; k < 12; k++)
			reader_require_finite(reader, isfinite(part->placements[i].m[k / 4][k % 4]));
}

Parts
parts_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "list of parts", FORMAT_VERSION);
	size_t count = (size_t) read_int(&reader, 1, MAX_PARTS), capacity = 0;
	int placements_left = MAX_PLACEMENTS;
	Parts parts = {0};

	while (parts.count < count)
	{
		parts.items = mem_grow(parts.items, &capacity, parts.count + 1, sizeof(Part));

		Part *part = &parts.items[parts.count++];

		part->name = read_string(&reader);
		part->mesh = mesh_decode(read_bytes(&reader));
		part->quantity = (size_t) read_int(&reader, 1, placements_left);
		placements_left -= (int) part->quantity;
		read_placements(&reader, part);
		check_interrupts();
	}
	reader_close(&reader);
	return parts;
}
