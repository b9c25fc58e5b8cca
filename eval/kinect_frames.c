/*
 * kinect_frames VIEWS: turns meshes into simulated frames, for eval/psb_sensor.sql.
 *
 * It reads the binary COPY form of rows (id bigint, mesh) and writes that of (id, depth_image).
 */
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/standalone.h"
#include "support/kinect.h"

#define COPY_HEADER_BYTES 19

static void *
read_exactly(size_t size)
{
	void *data = mem_alloc(size, 1);

	if (fread(data, 1, size, stdin) != size)
		fail(BAD_DATA, "the input is truncated");
	return data;
}

static void
write_exactly(const void *data, size_t size)
{
	if (fwrite(data, 1, size, stdout) != size)
		fail(OUTSIDE_FAULT, "cannot write the output");
}

static Bytes
read_field(void)
{
	size_t size = be32toh(*(uint32_t *) read_exactly(4));

	return (Bytes){read_exactly(size), size};
}

static void
write_field(Bytes field)
{
	write_exactly(&(uint32_t){htobe32((uint32_t) field.size)}, 4);
	write_exactly(field.data, field.size);
}

static void
write_frame(Bytes id, const Mesh *mesh, Rng *rng)
{
	DepthImage ideal = kinect_blank();

	kinect_draw_anywhere(&ideal, mesh, rng);

	DepthImage frame = kinect_measure(&ideal, rng);

	write_exactly("\0\2", 2);
	write_field(id);
	write_field(depth_encode(&frame));
	mem_free(frame.distance.pixels);
	mem_free(ideal.distance.pixels);
}

int
main(int argc, char **argv)
{
	long views = argc > 1 ? strtol(argv[1], NULL, 10) : 1;

	write_exactly(read_exactly(COPY_HEADER_BYTES), COPY_HEADER_BYTES);
	while (memcmp(read_exactly(2), "\0\2", 2) == 0)
	{
		Bytes id = read_field();
		Mesh mesh = mesh_decode(read_field());
		Rng rng = {be64toh(*(const uint64_t *) id.data)};

		for (long view = 0; view < views; view++)
			write_frame(id, &mesh, &rng);
		standalone_reset();
	}
	write_exactly("\xff\xff", 2);
	return 0;
}
