#include "formats/image/mask.h"

#include "formats/image/depth_formats.h"

typedef struct Mask
{
	Bytes file;
	int label;
	Samples samples;
} Mask;

static void
try_reading(void *arg)
{
	Mask *mask = arg;

	mask->samples = read_samples(
		mask->file, (FormatChoice){.label = mask->label == NO_LABEL ? NULL : &mask->label});
}

/* The readers' own messages would seem to be about the depth file. */
static Samples
read_mask(Bytes file, int label)
{
	Mask mask = {file, label};
	Failure failure;

	if (!attempt(try_reading, &mask, &failure))
		fail_hint(failure.kind, "Save the mask without loss, as a PNG file for instance.",
				  "cannot read the mask: %s", failure.message);
	return mask.samples;
}

void
apply_mask(Image *image, Bytes file, int label)
{
	Samples mask = read_mask(file, label);
	Image rows = scratch_image(image->width, 3);
	float *values = image_row(&rows, 0);
	float *kept = image_row(&rows, 1);

	if (mask.width != image->width || mask.height != image->height)
		fail(BAD_ARGUMENT, "mask is %d x %d pixels, but the depth image is %d x %d", mask.width,
			 mask.height, image->width, image->height);
	if (label != NO_LABEL && !samples_are_grey(&mask))
		fail(BAD_ARGUMENT, "mask_label needs a mask with grey levels or a palette, and this one is "
						   "in full colour");
	for (int y = 0; y < image->height; y++, check_interrupts())
	{
		float *row = image_row(image, y);

		memset(kept, 0, (size_t) image->width * sizeof(float));
		for (int channel = 0; channel < (mask.channels >= 3 ? 3 : 1); channel++)
		{
			samples_opaque_row(&mask, y, channel, image_row(&rows, 2), values);
			for (int x = 0; x < image->width; x++)
				if (label == NO_LABEL ? values[x] > 0 : values[x] == (float) label)
					kept[x] = row[x];
		}
		memcpy(row, kept, (size_t) image->width * sizeof(float));
	}
}
