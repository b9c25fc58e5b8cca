#include "formats/image/depth_file.h"

#include "formats/image/npy.h"
#include "formats/image/png.h"
#include "formats/table.h"
#include "image/depth_kernels.h"

/* A nearer scene would lose too much to millimetres. */
#define MIN_MILLIMETRE_RANGE 0.1F

/* Likewise a rendered view that is narrower, since it would have under 256 steps of depth. */
#define MIN_MILLIMETRE_VIEW 0.256F

static const char *
make_note(const DepthImage *depth, float scale)
{
	Projection projection = depth_assumed_projection(depth);
	const char *camera = "";

	if (projection == PROJECTION_ORTHOGRAPHIC)
		camera = text_printf(" pixel_size=%.9g", depth->pixel_size);
	else if (projection == PROJECTION_PERSPECTIVE)
		camera = text_printf(" fx=%.9g fy=%.9g cx=%.9g cy=%.9g", depth->fx, depth->fy, depth->cx,
							 depth->cy);
	return text_printf("scale=%.9g%s%s%s", scale, depth->isolated ? " isolated=true" : "", camera,
					   projection != depth->projection ? " guessed=true" : "");
}

/* The scale that loses nothing, or else millimetres if they suit, or else the finest that fits. */
static float
integer_scale(const DepthImage *depth, float farthest)
{
	if (depth_is_quantised(depth))
		return depth->scale;
	if (depth->projection != PROJECTION_ORTHOGRAPHIC && farthest >= MIN_MILLIMETRE_RANGE &&
		farthest * MILLIMETRES <= UINT16_MAX)
		return MILLIMETRES;
	return finest_scale(farthest);
}

/* A scale of 0 is chosen here. */
static Raster
to_units(const DepthImage *depth, float scale)
{
	const Image *image = &depth->distance;
	float farthest = Kernel(farthest_distance)(image->pixels, image_area(image));
	uint16_t *units = scratch_alloc(image_area(image), sizeof(uint16_t));

	if (scale == 0)
		scale = integer_scale(depth, farthest);
	if (farthest * scale >= UINT16_MAX + 0.5F)
		fail_hint(BAD_ARGUMENT, "Use a smaller scale, or a format with floats.",
				  "a distance of %g does not fit 16 bits at a scale of %g", farthest, scale);
	Kernel(distances_to_units)(image->pixels, image_area(image), scale, units);
	return (Raster){image->width, image->height, 1, 16, units, make_note(depth, scale)};
}

static Samples
to_floats(const DepthImage *depth, float scale)
{
	const Image *image = &depth->distance;
	float *values = scratch_alloc(image_area(image), sizeof(float));
	Samples samples = dense_samples(values, image->width, image->height, 1, (SampleType){'f', 4});

	scale = scale > 0 ? scale : 1;
	for (size_t i = 0; i < image_area(image); i++)
		values[i] = image->pixels[i] * scale;
	samples.note = make_note(depth, scale);
	return samples;
}

static Bytes
write_png(const DepthImage *depth, float scale)
{
	Raster raster = to_units(depth, scale);

	return png_write(&raster);
}

static Bytes
write_npy(const DepthImage *depth, float scale)
{
	Samples samples = to_floats(depth, scale);

	return npy_write(&samples);
}

static Bytes
write_pgm(const DepthImage *depth, float scale)
{
	Raster raster = to_units(depth, scale);
	const uint16_t *units = raster.samples;
	size_t area = image_area(&depth->distance);
	const char *header = text_printf("P5\n# " NOTE_KEYWORD " %s\n%d %d\n65535\n", raster.note,
									 raster.width, raster.height);
	Writer writer = {0};

	write_raw(&writer, header, strlen(header));

	uint8_t *data = write_space(&writer, 2 * area);

	for (size_t i = 0; i < area; i++)
	{
		data[2 * i] = (uint8_t) (units[i] >> 8);
		data[2 * i + 1] = (uint8_t) units[i];
	}
	return writer_bytes(&writer);
}

static Bytes
write_pfm(const DepthImage *depth, float scale)
{
	Samples samples = to_floats(depth, scale);
	const char *header = text_printf("Pf\n%d %d\n-1.0\n", samples.width, samples.height);
	Writer writer = {0};

	write_raw(&writer, header, strlen(header));
	for (int y = samples.height - 1; y >= 0; y--)
		write_raw(&writer, samples.first + y * samples.y_step, (size_t) samples.y_step);
	return writer_bytes(&writer);
}

static void
require_millimetres_to_suit(const DepthImage *depth)
{
	const Image *image = &depth->distance;
	float farthest = Kernel(farthest_distance)(image->pixels, image_area(image));
	bool small =
		depth->projection == PROJECTION_ORTHOGRAPHIC
			? depth->pixel_size * (float) MAX(image->width, image->height) < MIN_MILLIMETRE_VIEW
			: farthest < MIN_MILLIMETRE_RANGE;

	if (small && !Kernel(distances_quantised)(image->pixels, image_area(image), MILLIMETRES))
		fail_hint(BAD_ARGUMENT,
				  text_printf("Pass scale => %.0f here and to depth_read(), or write a PNG file, "
							  "which keeps its scale.",
							  finest_scale(farthest)),
				  "the depth image is too small for z16's millimetres, and would lose its shape");
}

/* With no header to hold another scale, it is in millimetres unless the caller names one. */
static Bytes
write_z16(const DepthImage *depth, float scale)
{
	if (scale == 0)
		require_millimetres_to_suit(depth);

	Raster raster = to_units(depth, scale > 0 ? scale : MILLIMETRES);
	size_t area = image_area(&depth->distance);

	return (Bytes){mem_copy(raster.samples, area, sizeof(uint16_t)), area * sizeof(uint16_t)};
}

Bytes
depth_write(const DepthImage *depth, const char *format, double scale)
{
	static const struct
	{
		const char *name;
		Bytes (*write)(const DepthImage *depth, float scale);
	} writers[] = {
		{"png", write_png}, {"npy", write_npy}, {"pgm", write_pgm},
		{"pfm", write_pfm}, {"z16", write_z16},
	};
	const char *writer = format_to_write(HOLDS_DEPTH, format);
	ScratchMark mark = scratch_mark();
	Bytes file = {0};

	for (size_t i = 0; i < COUNT_OF(writers); i++)
		if (strcmp(writer, writers[i].name) == 0)
			file = writers[i].write(depth, (float) scale);
	scratch_release(mark);
	return file;
}
