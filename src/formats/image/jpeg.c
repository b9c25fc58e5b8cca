#include "formats/image/jpeg.h"

#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "formats/image/orientation.h"
#include "image/limits.h"

/* Encoders write about ten. Each is a pass over the image, and can take just a few bytes. */
#define MAX_SCANS 500

typedef struct Decoder
{
	/* First, so that the library's callbacks can find the rest. */
	struct jpeg_decompress_struct jpeg;
	Bytes file, exif;
	bool may_lack_end;
	Photo photo;
} Decoder;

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

/* In place. Adobe's programs store the complement of each ink. */
static void
inks_to_rgb(uint8_t *row, size_t width, bool complemented)
{
	int flip = complemented ? 0 : 255;

	for (size_t x = 0; x < width; x++)
		for (size_t c = 0; c < 3; c++)
			row[3 * x + c] = ((row[4 * x + c] ^ flip) * (row[4 * x + 3] ^ flip) + 127) / 255;
}

static Photo
read_pixels(struct jpeg_decompress_struct *jpeg)
{
	size_t width = jpeg->output_width, height = jpeg->output_height;

	/* A row of inks is a third longer until it is converted. */
	uint8_t *rgb = scratch_alloc(3 * height + 1, width);

	for (uint8_t *row = rgb; row < rgb + 3 * width * height; row += 3 * width)
	{
		jpeg_read_scanlines(jpeg, &row, 1);
		if (jpeg->out_color_space == JCS_CMYK)
			inks_to_rgb(row, width, jpeg->saw_Adobe_marker);
	}
	return (Photo){(int) width, (int) height, rgb};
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
	decoder->photo = read_pixels(jpeg);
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
	return photo_upright(&decoder.photo, exif_orientation(decoder.exif));
}
