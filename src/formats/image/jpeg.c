#include "formats/image/jpeg.h"

#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>
#include <libexif/exif-data.h>

#include "image/limits.h"

/* Encoders write about ten. Each is a pass over the image, and can take just a few bytes. */
#define MAX_SCANS 500

typedef struct Decoder
{
	struct jpeg_decompress_struct
		jpeg; /* first, so that the library's callbacks can find the rest */
	Bytes file, exif;
	bool may_lack_end;
	Photo photo;
} Decoder;

/* Where the pixel (x, y) of the file goes, as first + x * across + y * down. */
typedef struct Placement
{
	ptrdiff_t first, across, down;
} Placement;

static void
on_error(j_common_ptr jpeg)
{
	char message[JMSG_LENGTH_MAX];

	jpeg->err->format_message(jpeg, message);
	switch (jpeg->err->msg_code)
	{
		case JERR_OUT_OF_MEMORY:
			fail(OUT_OF_MEMORY, "out of memory for a JPEG image");
		case JERR_BAD_PRECISION:
		case JERR_SOF_UNSUPPORTED:
			fail_hint(UNSUPPORTED, "Save it as an ordinary 8-bit JPEG, or as PNG.",
					  "cannot read this kind of JPEG file: %s", message);
		default:
			fail(BAD_DATA, "invalid JPEG file: %s", message);
	}
}

/* The library only warns of lost pixels, and would make them grey. */
static void
on_message(j_common_ptr jpeg, int level)
{
	int code = jpeg->err->msg_code;

	if (code == JWRN_JPEG_EOF && !((Decoder *) jpeg)->may_lack_end)
		fail(BAD_DATA, "JPEG file is truncated");
	if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
		fail(BAD_DATA, "JPEG file is truncated or damaged");
}

static void
on_progress(j_common_ptr jpeg)
{
	check_interrupts();
	if (((Decoder *) jpeg)->jpeg.input_scan_number > MAX_SCANS)
		fail(PAST_LIMIT, "JPEG file has more than the limit of %d scans", MAX_SCANS);
}

/* Notes the first EXIF segment. jpeg_save_markers() would take quadratic time over many. */
static boolean
on_app1(j_decompress_ptr jpeg)
{
	Decoder *decoder = (Decoder *) jpeg;
	const uint8_t *segment = jpeg->src->next_input_byte;
	size_t left = jpeg->src->bytes_in_buffer;
	size_t size = left < 2 ? 2 : MAX(segment[0] << 8 | segment[1], 2);

	if (size > left)
		fail(BAD_DATA, "JPEG file is truncated");
	if (!decoder->exif.data && size > 8 && memcmp(segment + 2, "Exif\0", 6) == 0)
		decoder->exif = (Bytes){segment + 2, size - 2};
	jpeg->src->skip_input_data(jpeg, (long) size);
	return TRUE;
}

/* From 1, upright, to 8. */
static int
exif_orientation(Bytes segment)
{
	ExifData *exif = segment.data ? exif_data_new_from_data(segment.data, segment.size) : NULL;

	if (!exif)
		return 1;

	const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
	int orientation = 1;

	if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
		orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
	else if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
		orientation = exif_get_slong(entry->data, exif_data_get_byte_order(exif));
	exif_data_unref(exif);
	return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

/* Orientations 1 to 4 are mirrored in neither axis, x, both and y; 5 to 8 are transposed first. */
static Placement
place(int orientation, int width, int height, Photo *photo)
{
	bool transposed = orientation > 4;
	int mirror = (orientation - 1) % 4;

	photo->width = transposed ? height : width;
	photo->height = transposed ? width : height;

	ptrdiff_t right = mirror == 1 || mirror == 2 ? -1 : 1;
	ptrdiff_t down = mirror >= 2 ? -photo->width : photo->width;
	ptrdiff_t first =
		(right < 0 ? photo->width - 1 : 0) + (down < 0 ? -down * (photo->height - 1) : 0);

	return transposed ? (Placement){first, down, right} : (Placement){first, right, down};
}

/* In place. Adobe's programs store the complement of each ink. */
static void
inks_to_rgb(uint8_t *row, size_t width, bool complemented)
{
	int flip = complemented ? 0 : 255;

	for (size_t x = 0; x < width; x++)
		for (size_t c = 0; c < 3; c++)
			row[3 * x + c] = ((row[4 * x + c] ^ flip) * (row[4 * x + 3] ^ flip) + 127) / 255;
}

static void
read_pixels(Decoder *decoder, int orientation)
{
	struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
	ptrdiff_t width = jpeg->output_width, height = jpeg->output_height;
	Placement to = place(orientation, (int) width, (int) height, &decoder->photo);
	uint8_t *rgb = scratch_alloc(width * height, 3), *row = scratch_alloc(width, 4);

	for (ptrdiff_t y = 0; y < height; y++)
	{
		uint8_t *start = rgb + 3 * (to.first + y * to.down);

		jpeg_read_scanlines(jpeg, &row, 1);
		if (jpeg->out_color_space == JCS_CMYK)
			inks_to_rgb(row, width, jpeg->saw_Adobe_marker);
		if (to.across == 1)
			memcpy(start, row, 3 * width);
		else
			for (ptrdiff_t x = 0; x < width; x++)
				memcpy(start + 3 * x * to.across, row + 3 * x, 3);
	}
	decoder->photo.rgb = rgb;
}

static void
decode(void *arg)
{
	static struct jpeg_progress_mgr progress = {on_progress};
	Decoder *decoder = arg;
	struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

	jpeg_create_decompress(jpeg);
	jpeg->progress = &progress;
	jpeg_mem_src(jpeg, decoder->file.data, decoder->file.size);
	jpeg_set_marker_processor(jpeg, JPEG_APP0 + 1, on_app1);
	jpeg_read_header(jpeg, TRUE);
	image_check_size("JPEG image", jpeg->image_width, jpeg->image_height);

	/* Some cameras leave out the end marker. A lone Huffman scan shows whether it is whole. */
	decoder->may_lack_end = !jpeg_has_multiple_scans(jpeg) && !jpeg->arith_code;
	if (jpeg->out_color_space != JCS_CMYK)
		jpeg->out_color_space = JCS_RGB;
	jpeg_start_decompress(jpeg);
	read_pixels(decoder, exif_orientation(decoder->exif));
}

static void
destroy(void *arg)
{
	jpeg_destroy_decompress(&((Decoder *) arg)->jpeg);
}

Photo
jpeg_read(Bytes file)
{
	struct jpeg_error_mgr errors;
	Decoder decoder = {.jpeg.err = jpeg_std_error(&errors), .file = file};

	errors.error_exit = on_error;
	errors.emit_message = on_message;
	ensure(decode, destroy, &decoder);
	return decoder.photo;
}
