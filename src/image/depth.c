#include "image/depth.h"

#include <float.h>

#include "image/depth_kernels.h"
#include "image/filter.h"

/* Format 2 adds GUESSED_FLAG. A value without it is written in format 1, so its bytes stay the
 * same. */
#define DEPTH_FORMAT 2

/* These share a word with the projection. */
#define ISOLATED_FLAG 0x100
#define GUESSED_FLAG 0x200

typedef struct Run
{
	uint16_t empty, filled;
} Run;

bool
depth_is_quantised(const DepthImage *depth)
{
	return depth->scale > 0 &&
		   Kernel(distances_quantised)(depth->distance.pixels, image_area(&depth->distance),
									   depth->scale);
}

float
finest_scale(float farthest)
{
	int exponent;

	(void) frexpf(farthest * (65536.0F / UINT16_MAX), &exponent);
	return ldexpf(1, MIN(16 - exponent, 29));
}

/* Writes the runs and returns their count. Packs their data together, in place if need be. */
static size_t
find_runs(const Image *image, Run *runs, float *packed, size_t *filled)
{
	size_t area = image_area(image);
	size_t count = 0;

	*filled = 0;
	for (size_t at = 0; at < area; count++)
	{
		size_t empty = Kernel(run_length)(image->pixels + at, MIN(area - at, UINT16_MAX), false);

		at += empty;

		size_t length = Kernel(run_length)(image->pixels + at, MIN(area - at, UINT16_MAX), true);

		runs[count] = (Run){(uint16_t) empty, (uint16_t) length};
		memmove(packed + *filled, image->pixels + at, length * sizeof(float));
		*filled += length;
		at += length;
		if (count % 65536 == 65535 || length > 4096)
			check_interrupts();
	}
	return count;
}

void
write_depth_header(Writer *writer, const DepthImage *depth, float scale)
{
	Projection projection = depth_assumed_projection(depth);
	bool guessed = projection != depth->projection,
		 perspective = projection == PROJECTION_PERSPECTIVE;

	write_u32(writer, guessed ? DEPTH_FORMAT : 1);
	write_u32(writer, (uint32_t) depth->distance.width);
	write_u32(writer, (uint32_t) depth->distance.height);
	write_u32(writer,
			  projection | (depth->isolated ? ISOLATED_FLAG : 0) | (guessed ? GUESSED_FLAG : 0));
	write_f32(writer, projection == PROJECTION_ORTHOGRAPHIC ? depth->pixel_size : 0);
	write_f32(writer, perspective ? depth->fx : 0);
	write_f32(writer, perspective ? depth->fy : 0);
	write_f32(writer, perspective ? depth->cx : 0);
	write_f32(writer, perspective ? depth->cy : 0);
	write_f32(writer, scale);
}

/* With `round`, the distances go to the finest scale. They are packed together in `packed`. */
static Bytes
encode(const DepthImage *depth, float *packed, bool round)
{
	ScratchMark mark = scratch_mark();
	Run *runs = scratch_alloc(image_area(&depth->distance) / 2 + 2, sizeof(Run));
	size_t filled;
	size_t count = find_runs(&depth->distance, runs, packed, &filled);
	float scale = round ? finest_scale(Kernel(farthest_distance)(packed, filled)) : depth->scale;
	bool narrow =
		scale > 0 && filled > 0 && (round || Kernel(distances_quantised)(packed, filled, scale));
	Writer writer = {0};

	check_interrupts();
	write_depth_header(&writer, depth, narrow ? scale : 0);
	write_u32(&writer, (uint32_t) count);
	write_array(&writer, runs, count, sizeof(Run));
	if (narrow)
	{
		uint16_t *units = write_space(&writer, ROUND_UP(filled, 2) * sizeof(uint16_t));

		units[ROUND_UP(filled, 2) - 1] = 0;
		Kernel(distances_to_units)(packed, filled, scale, units);
	}
	else
		write_array(&writer, packed, filled, sizeof(float));
	scratch_release(mark);
	return writer_bytes(&writer);
}

Bytes
depth_encode(const DepthImage *depth)
{
	ScratchMark mark = scratch_mark();
	Bytes bytes = encode(depth, scratch_alloc(image_area(&depth->distance), sizeof(float)), false);

	scratch_release(mark);
	return bytes;
}

Bytes
depth_encode_rounded(DepthImage *depth)
{
	return encode(depth, depth->distance.pixels, true);
}

/* A field that applies is between low and MAX_DISTANCE, and any other is 0. */
static float
read_camera_field(Reader *reader, bool applies, float low)
{
	float value = read_f32(reader);

	if (applies ? value < low || value > MAX_DISTANCE : value != 0)
		reader_reject(reader, "its camera is out of range");
	return value;
}

static DepthImage
read_header(Reader *reader)
{
	DepthImage depth = {0};

	depth.distance.width = read_int(reader, 1, MAX_IMAGE_SIDE);
	depth.distance.height = read_int(reader, 1, MAX_IMAGE_SIDE);
	image_check_size("depth image", depth.distance.width, depth.distance.height);

	uint32_t kind = read_u32(reader);
	uint32_t projection = kind & ~(ISOLATED_FLAG | GUESSED_FLAG);
	bool guessed = kind & GUESSED_FLAG, perspective = projection == PROJECTION_PERSPECTIVE;

	if (projection > PROJECTION_PERSPECTIVE || guessed != (reader->version > 1) ||
		(guessed && projection == PROJECTION_UNKNOWN))
		reader_reject(reader, "its projection is unknown");
	*(guessed ? &depth.guess : &depth.projection) = projection;
	depth.isolated = kind & ISOLATED_FLAG;
	depth.pixel_size =
		read_camera_field(reader, projection == PROJECTION_ORTHOGRAPHIC, MIN_DISTANCE);
	depth.fx = read_camera_field(reader, perspective, 1);
	depth.fy = read_camera_field(reader, perspective, 1);
	depth.cx = read_camera_field(reader, perspective, -MAX_DISTANCE);
	depth.cy = read_camera_field(reader, perspective, -MAX_DISTANCE);
	depth.scale = read_f32(reader);
	if (depth.scale < 0)
		reader_reject(reader, "its scale is negative");
	return depth;
}

DepthImage
depth_decode_header(Bytes bytes)
{
	Reader reader = reader_open(bytes, "depth_image", DEPTH_FORMAT);

	return read_header(&reader);
}

static const float *
read_distances(Reader *reader, size_t count, float scale)
{
	const float *distances;

	if (scale > 0)
	{
		const uint16_t *units = read_array(reader, count, sizeof(uint16_t));
		float *scaled = scratch_alloc(count, sizeof(float));

		Kernel(units_to_distances)(units, count, scale, scaled);
		distances = scaled;
	}
	else
		distances = read_array(reader, count, sizeof(float));
	if (!Kernel(distances_valid)(distances, count))
		reader_reject(reader, "a distance is out of range");
	return distances;
}

DepthImage
depth_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "depth_image", DEPTH_FORMAT);
	DepthImage depth = read_header(&reader);
	size_t count = read_u32(&reader);
	const Run *runs = read_array(&reader, count, sizeof(Run));
	size_t empty = 0;
	size_t filled = 0;

	for (size_t i = 0; i < count; i++)
	{
		empty += runs[i].empty;
		filled += runs[i].filled;
	}
	if (empty + filled != image_area(&depth.distance))
		reader_reject(&reader, "its runs do not cover its pixels");
	depth.distance = scratch_image(depth.distance.width, depth.distance.height);

	ScratchMark mark = scratch_mark();
	const float *packed = read_distances(&reader, filled, depth.scale);
	float *pixel = depth.distance.pixels;

	reader_close(&reader);
	memset(pixel, 0, (empty + filled) * sizeof(float));
	for (size_t i = 0; i < count; i++)
	{
		pixel += runs[i].empty;
		memcpy(pixel, packed, runs[i].filled * sizeof(float));
		pixel += runs[i].filled;
		packed += runs[i].filled;
		if (i % 65536 == 65535 || runs[i].filled > 4096)
			check_interrupts();
	}
	scratch_release(mark);
	return depth;
}

PixelBox
depth_data_box(const DepthImage *depth)
{
	int width = depth->distance.width;
	PixelBox box = {width, depth->distance.height, 0, 0};

	for (int y = 0; y < depth->distance.height; y++)
	{
		const float *row = image_row(&depth->distance, y);
		int x = (int) Kernel(run_length)(row, (size_t) width, false);

		if (x == width)
			continue;
		box.left = MIN(box.left, x);
		box.top = MIN(box.top, y);
		box.bottom = y + 1;
		for (x = MAX(x, box.right); x < width;)
		{
			int filled = (int) Kernel(run_length)(row + x, (size_t) (width - x), true);

			x += filled;
			box.right = filled > 0 ? x : box.right;
			x += (int) Kernel(run_length)(row + x, (size_t) (width - x), false);
		}
	}
	return box.right > 0 ? box : (PixelBox){0};
}

DepthImage
depth_crop(const DepthImage *depth, PixelBox box)
{
	DepthImage crop = *depth;

	crop.distance =
		image_crop(&depth->distance, box.left, box.top, box.right - box.left, box.bottom - box.top);
	crop.cx -= (float) box.left;
	crop.cy -= (float) box.top;
	return crop;
}

DepthImage
depth_clip(const DepthImage *depth, double near, double far)
{
	if (!(near >= 0 && near < far))
		fail(BAD_ARGUMENT, "near must be at least 0 and less than far, but they are %g and %g",
			 near, far);

	DepthImage clipped =
		depth_crop(depth, (PixelBox){0, 0, depth->distance.width, depth->distance.height});
	float *z = clipped.distance.pixels;

	/* As floats, so that a distance that is stored as 0.9 is within a limit of 0.9. */
	float least = (float) fmin(near, FLT_MAX), most = (float) fmin(far, FLT_MAX);

	for (size_t i = 0, area = image_area(&clipped.distance); i < area; i++)
		z[i] = z[i] >= least && z[i] <= most ? z[i] : 0;
	return clipped;
}
