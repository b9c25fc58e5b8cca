#include "formats/image/depth_formats.h"

#include "base/importer.h"
#include "formats/image/imported.h"
#include "formats/image/npy.h"
#include "formats/image/pcd.h"
#include "formats/image/png.h"
#include "formats/image/pnm.h"
#include "formats/table.h"
#include "image/limits.h"

static Samples
read_png(Bytes file)
{
	Raster raster = png_read(file);

	return raster_samples(&raster);
}

static Samples
read_pnm(Bytes file)
{
	Raster raster = pnm_read(file);

	return raster_samples(&raster);
}

static Samples
read_z16(Bytes file, FormatChoice choice)
{
	if (choice.width == 0)
		fail_hint(BAD_ARGUMENT, "Pass width, and height if you want it checked.",
				  "a raw z16 frame does not hold its own size");

	size_t stride = 2 * (size_t) choice.width;
	size_t height = choice.height > 0 ? (size_t) choice.height : file.size / stride;

	if (height * stride != file.size)
		fail(BAD_DATA, "raw z16 frame has %zu bytes, but %d x %zu pixels take %zu", file.size,
			 choice.width, height, height * stride);
	image_check_size("raw z16 frame", choice.width, (int64_t) height);
	return dense_samples(file.data, choice.width, (int) height, 1, (SampleType){'u', 2});
}

Samples
read_samples(Bytes file, FormatChoice choice)
{
	static const struct
	{
		const char *name;
		Samples (*read)(Bytes file);
	} readers[] = {{"png", read_png},
				   {"npy", npy_read},
				   {"pgm", read_pnm},
				   {"pfm", pfm_read},
				   {"pcd", pcd_read}};
	const char *name = choice.name;

	/* A width hints at a raw frame, as the extension would. */
	if (choice.width > 0 && (!name || (is_file_name(name) && !format_named(HOLDS_DEPTH, name))))
		name = ".z16";

	const Format *format = format_to_read(HOLDS_DEPTH, file, name);

	if (format->job)
		return read_image_reply(run_importer(format->job, file)).samples;
	if (choice.label && strcmp(format->name, "png") == 0)
	{
		Raster labels = png_read_labels(file, *choice.label);

		return raster_samples(&labels);
	}
	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (strcmp(format->name, readers[i].name) == 0)
			return readers[i].read(file);
	return read_z16(file, choice);
}
