#include "formats/image/depth_formats.h"

#include "base/importer.h"
#include "formats/image/jpeg.h"
#include "formats/image/npy.h"
#include "formats/image/pcd.h"
#include "formats/image/png.h"
#include "formats/image/pnm.h"
#include "formats/mesh/files.h"
#include "image/limits.h"

#define FORMATS_HINT                                                                               \
	"Depth is read from PNG, PGM, PFM, .npy, TIFF, EXR and organised PCD files. For a raw z16 "    \
	"frame, give its width."

typedef struct Format
{
	const char *name;
	const char *extensions;
	const char *title;
	bool (*recognise)(Bytes file);
	Samples (*read)(Bytes file);
} Format;

static bool
starts_with(Bytes file, const char *magic, size_t size)
{
	return file.size >= size && memcmp(file.data, magic, size) == 0;
}

static bool
tiff_recognise(Bytes file)
{
	return starts_with(file, "II*\0", 4) || starts_with(file, "MM\0*", 4) ||
		   starts_with(file, "II+\0", 4) || starts_with(file, "MM\0+", 4);
}

static bool
exr_recognise(Bytes file)
{
	return starts_with(file, "\x76\x2f\x31\x01", 4);
}

static Samples
read_png(Bytes file)
{
	Raster raster = png_read(file, PNG_AS_SAVED);

	return raster_samples(&raster);
}

static Samples
read_pnm(Bytes file)
{
	Raster raster = pnm_read(file);

	return raster_samples(&raster);
}

/* The importer replies with a NumPy file, which is checked like any other. */
static Samples
read_tiff(Bytes file)
{
	return npy_read(run_importer("tiff", file));
}

static Samples
read_exr(Bytes file)
{
	return npy_read(run_importer("exr", file));
}

static const Format formats[] = {
	{"png", " png ", "PNG", png_recognise, read_png},
	{"npy", " npy numpy ", "NumPy", npy_recognise, npy_read},
	{"tiff", " tiff tif ", "TIFF", tiff_recognise, read_tiff},
	{"exr", " exr ", "EXR", exr_recognise, read_exr},
	{"pgm", " pgm pnm pbm ", "PGM", pnm_recognise, read_pnm},
	{"pfm", " pfm ", "PFM", pfm_recognise, pfm_read},
	{"pcd", " pcd ", "PCD", pcd_recognise, pcd_read},
	{"z16", " z16 raw bin ", "raw z16"},
};

static const Format *const raw_format = &formats[COUNT_OF(formats) - 1];

static const Format *
format_named(const char *name)
{
	for (const Format *format = formats; format <= raw_format; format++)
		if (has_extension_among(name, format->extensions))
			return format;
	return NULL;
}

const char *
depth_format_named(const char *name)
{
	const Format *format = format_named(name);

	return format ? format->name : NULL;
}

static const Format *
format_of_content(Bytes file)
{
	for (const Format *format = formats; format < raw_format; format++)
		if (format->recognise(file))
			return format;
	return NULL;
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

static __attribute__((noreturn)) void
refuse(Bytes file)
{
	if (jpeg_recognise(file))
		fail_hint(UNSUPPORTED, "Save the depth as a 16-bit PNG, or read a photo with photo_read().",
				  "file is a JPEG image, whose 8-bit colours are not distances");
	if (starts_with(file, "PK\3\4", 4))
		fail_hint(UNSUPPORTED, "Save the one array with numpy.save(), or unzip the file.",
				  "file is a ZIP archive, such as a .npz file");
	fail_hint(BAD_DATA, FORMATS_HINT, "file is not in a known depth image format");
}

Samples
read_samples(Bytes file, FormatChoice choice)
{
	const Format *named = choice.name ? format_named(choice.name) : NULL;
	bool is_file_name = choice.name && strpbrk(choice.name, "./");

	if (file.size == 0)
		fail(BAD_DATA, "file is empty");
	if (choice.name && !named && !is_file_name)
		fail_hint(BAD_ARGUMENT, FORMATS_HINT, "unknown depth image format \"%.63s\"", choice.name);

	/* A file's name may mislead, but a format's name is an order. */
	const Format *found = named == raw_format && !is_file_name ? NULL : format_of_content(file);

	if (found && named && found != named && !is_file_name)
		fail(BAD_DATA, "file is in %s format, not %s", found->title, named->title);
	if (found)
		return found->read(file);
	if (named == raw_format || (!named && choice.width > 0))
		return read_z16(file, choice);
	if (named)
		fail(BAD_DATA, "file is not in %s format", named->title);
	refuse(file);
}
