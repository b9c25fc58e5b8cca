#include "formats/image/png.h"

#include <spng.h>
#include <stdlib.h>

#include "image/limits.h"

/* Bounds on metadata, which may be compressed. */
#define MAX_CHUNK_BYTES ((size_t) 16 << 20)
#define MAX_METADATA_BYTES ((size_t) 64 << 20)

typedef struct Codec
{
	spng_ctx *context;
	Bytes file;
	const int *label; /* as in png_read_labels(), or NULL */
	Raster raster;
	Writer writer;
} Codec;

static void
check(int error)
{
	if (error == SPNG_EMEM)
		fail(OUT_OF_MEMORY, "out of memory for a PNG image");
	if (error == SPNG_IO_EOF)
		fail(BAD_DATA, "PNG file is truncated");
	if (error == SPNG_ECHUNK_LIMITS)
		fail(PAST_LIMIT,
			 "PNG file has more metadata than the limit of %zu MB a chunk, %zu MB in all",
			 MAX_CHUNK_BYTES >> 20, MAX_METADATA_BYTES >> 20);
	if (error != 0)
		fail(BAD_DATA, "invalid PNG file: %s", spng_strerror(error));
}

static size_t
row_bytes(const Raster *raster)
{
	return ((size_t) raster->width * (size_t) (raster->channels * raster->bits) + 7) / 8;
}

static const char *
find_note(spng_ctx *context)
{
	uint32_t count;

	if (spng_get_text(context, NULL, &count) != 0)
		return NULL;

	struct spng_text *texts = scratch_alloc(count, sizeof(*texts));

	check(spng_get_text(context, texts, &count));
	for (uint32_t i = 0; i < count; i++)
		if (strcmp(texts[i].keyword, NOTE_KEYWORD) == 0 && texts[i].text)
		{
			size_t size = strlen(texts[i].text) + 1;

			return memcpy(scratch_alloc(size, 1), texts[i].text, size);
		}
	return NULL;
}

/*
 * A grey palette is often an optimiser's way to store grey levels, so a label means a level. Up to
 * 16 levels in even steps from black to white are what 1, 2 or 4 bits of grey show: those above
 * black start at 17, so a smaller label can only be a stored number.
 */
static bool
is_stored_number(spng_ctx *context, const struct spng_ihdr *header, int label)
{
	struct spng_plte palette;

	if (header->color_type != SPNG_COLOR_TYPE_INDEXED)
		return header->bit_depth < 8 && label < 1 << header->bit_depth;
	check(spng_get_plte(context, &palette));

	uint32_t count = palette.n_entries;
	bool even_steps = count >= 2 && count <= 16;

	for (uint32_t i = 0; i < count; i++)
	{
		struct spng_plte_entry entry = palette.entries[i];

		if (entry.red != entry.green || entry.red != entry.blue)
			return true;
		even_steps = even_steps && abs(entry.red - (int) (255 * i / (count - 1))) <= 1;
	}
	return even_steps && label < (int) count;
}

/* Gives each sample of under 8 bits a byte. */
static void
unpack(Raster *raster)
{
	const uint8_t *packed = raster->samples;
	size_t width = (size_t) raster->width, stride = row_bytes(raster);
	uint8_t *samples = scratch_alloc((size_t) raster->height, width);

	for (size_t y = 0; y < (size_t) raster->height; y++, check_interrupts())
		for (size_t x = 0; x < width; x++)
			samples[y * width + x] = (uint8_t) packed_sample(packed + y * stride, x, raster->bits);
	raster->samples = samples;
	raster->bits = 8;
}

/* Sets the raster's shape, and returns the format that gives it. */
static int
choose_format(spng_ctx *context, const struct spng_ihdr *header, const int *label, Raster *raster)
{
	int status = spng_get_trns(context, &(struct spng_trns){0});

	if (status != SPNG_ECHUNKAVAIL)
		check(status);
	*raster = (Raster){(int) header->width, (int) header->height, 4, 8};
	if (label && is_stored_number(context, header, *label))
	{
		raster->channels = 1;
		raster->bits = header->bit_depth;
		return SPNG_FMT_PNG;
	}
	if (header->color_type == SPNG_COLOR_TYPE_INDEXED || header->bit_depth < 8)
		return SPNG_FMT_RGBA8;
	raster->bits = header->bit_depth;
	if (status == 0)
		return raster->bits == 8 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16;
	raster->channels = 1 + (header->color_type & SPNG_COLOR_TYPE_TRUECOLOR) +
					   (header->color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ? 1 : 0);
	return SPNG_FMT_PNG;
}

static void
decode(void *arg)
{
	Codec *codec = arg;
	spng_ctx *context = codec->context;
	struct spng_ihdr header;

	check(spng_set_chunk_limits(context, MAX_CHUNK_BYTES, MAX_METADATA_BYTES));
	check(spng_set_png_buffer(context, codec->file.data, codec->file.size));
	check(spng_get_ihdr(context, &header));
	image_check_size("PNG image", header.width, header.height);

	int format = choose_format(context, &header, codec->label, &codec->raster);
	size_t stride = row_bytes(&codec->raster);

	image_check_bytes("PNG image", header.height * stride);

	/* The library adds the passes of an interlaced image to the bits that are there. */
	uint8_t *samples =
		(codec->raster.bits < 8 ? scratch_zero : scratch_alloc)(header.height, stride);
	struct spng_row_info row;
	int status;

	check(spng_decode_image(context, NULL, 0, format,
							SPNG_DECODE_PROGRESSIVE |
								(format == SPNG_FMT_PNG ? 0 : SPNG_DECODE_TRNS)));
	while ((status = spng_get_row_info(context, &row)) == 0 &&
		   (status = spng_decode_row(context, samples + row.row_num * stride, stride)) == 0)
		check_interrupts();
	if (status != SPNG_EOI)
		check(status);

	/* This checks the last of the image data. What follows that may be missing. */
	status = spng_decode_chunks(context);
	if (status != SPNG_IO_EOF)
		check(status);
	codec->raster.samples = samples;
	codec->raster.note = find_note(context);
	if (codec->raster.bits < 8)
		unpack(&codec->raster);
}

static int
append_output(spng_ctx *context, void *writer, void *data, size_t size)
{
	write_raw(writer, data, size);
	return 0;
}

static void
encode(void *arg)
{
	static const uint8_t colours[] = {SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
									  SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
	Codec *codec = arg;
	spng_ctx *context = codec->context;
	const Raster *raster = &codec->raster;
	struct spng_ihdr header = {(uint32_t) raster->width, (uint32_t) raster->height,
							   (uint8_t) raster->bits, colours[raster->channels - 1]};
	struct spng_text note = {NOTE_KEYWORD, SPNG_TEXT, raster->note ? strlen(raster->note) : 0,
							 (char *) raster->note};
	size_t stride = row_bytes(raster);
	int status = 0;

	check(spng_set_png_stream(context, append_output, &codec->writer));
	check(spng_set_ihdr(context, &header));
	/* Smooth images lose little to one filter and the fastest level. */
	check(spng_set_option(context, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
	check(spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 1));
	if (raster->note)
		check(spng_set_text(context, &note, 1));
	check(spng_encode_image(context, NULL, 0, SPNG_FMT_PNG,
							SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
	for (const uint8_t *row = raster->samples; status == 0; row += stride)
	{
		check_interrupts();
		status = spng_encode_row(context, row, stride);
	}
	if (status != SPNG_EOI)
		check(status);
}

static void
free_context(void *arg)
{
	spng_ctx_free(((Codec *) arg)->context);
}

static void
run_codec(void (*work)(void *), Codec *codec, int flags)
{
	codec->context = spng_ctx_new(flags);
	if (!codec->context)
		check(SPNG_EMEM);
	ensure(work, free_context, codec);
}

Raster
png_read(Bytes file)
{
	Codec codec = {.file = file};

	run_codec(decode, &codec, 0);
	return codec.raster;
}

Raster
png_read_labels(Bytes file, int label)
{
	Codec codec = {.file = file, .label = &label};

	run_codec(decode, &codec, 0);
	return codec.raster;
}

Bytes
png_write(const Raster *raster)
{
	Codec codec = {.raster = *raster};

	run_codec(encode, &codec, SPNG_CTX_ENCODER);
	return writer_bytes(&codec.writer);
}
