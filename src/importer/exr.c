/* The depth in the first part of an OpenEXR file, through OpenEXRCore. */
#include "importer/jobs.h"

#include <OpenEXR/openexr.h>

#include "formats/image/npy.h"
#include "image/limits.h"

typedef struct Import
{
	exr_context_t context;
	int channels[3]; /* the numbers of those that are wanted */
	Samples samples;
	exr_decode_pipeline_t pipeline;
	bool started;
} Import;

static int64_t
read_file(exr_const_context_t context, void *arg, void *buffer, uint64_t size, uint64_t offset,
		  exr_stream_error_func_ptr_t report)
{
	const Bytes *file = arg;

	if (offset >= file->size)
		return 0;
	size = MIN(size, file->size - offset);
	memcpy(buffer, file->data + offset, size);
	return (int64_t) size;
}

static int64_t
size_of_file(exr_const_context_t context, void *arg)
{
	return (int64_t) ((const Bytes *) arg)->size;
}

static void
ignore_message(exr_const_context_t context, exr_result_t code, const char *message)
{
}

static void
check(exr_result_t result)
{
	if (result != EXR_ERR_SUCCESS)
		fail(BAD_DATA, "invalid or truncated EXR file: %s", exr_get_default_error_message(result));
}

/* Returns -1 if there is none. */
static int
find_channel(const exr_attr_chlist_t *list, const char *name, bool whole)
{
	for (int i = list->num_channels - 1; i >= 0; i--)
	{
		const char *other = list->entries[i].name.str;

		if (whole ? strcmp(other, name) == 0 : strcasestr(other, name) != NULL)
			return i;
	}
	return -1;
}

/* One channel that is named for depth, or else the colours, which the caller expects to be grey. */
static int
choose_channels(const exr_attr_chlist_t *list, int chosen[3])
{
	if ((chosen[0] = find_channel(list, "Z", true)) >= 0 ||
		(chosen[0] = find_channel(list, "depth", false)) >= 0 ||
		(chosen[0] = find_channel(list, "Y", true)) >= 0 ||
		(chosen[0] = list->num_channels - 1) == 0)
		return 1;
	if ((chosen[0] = find_channel(list, "R", true)) >= 0 &&
		(chosen[1] = find_channel(list, "G", true)) >= 0 &&
		(chosen[2] = find_channel(list, "B", true)) >= 0)
		return 3;
	fail_hint(BAD_DATA, "Save the depth alone, or in a channel named Z.",
			  "EXR file has %d channels, and none is named for depth", list->num_channels);
}

static void
describe(Import *import, exr_attr_box2i_t window)
{
	const exr_attr_chlist_t *list;
	int64_t width = (int64_t) window.max.x - window.min.x + 1;
	int64_t height = (int64_t) window.max.y - window.min.y + 1;

	image_check_size("EXR image", width, height);
	check(exr_get_channels(import->context, 0, &list));

	int count = choose_channels(list, import->channels);
	exr_pixel_type_t type = list->entries[import->channels[0]].pixel_type;

	for (int i = 0; i < count; i++)
	{
		const exr_attr_chlist_entry_t *channel = &list->entries[import->channels[i]];

		if (channel->x_sampling != 1 || channel->y_sampling != 1 || channel->pixel_type != type)
			fail(UNSUPPORTED, "EXR file has subsampled channels, or colours of mixed types");
	}
	import->samples = dense_samples(
		NULL, (int) width, (int) height, count,
		(SampleType){type == EXR_PIXEL_UINT ? 'u' : 'f', type == EXR_PIXEL_HALF ? 2 : 4});
}

/* Every channel gets a plane of its own, since the library's fast paths cannot skip any. */
static void
read_chunk(Import *import, const exr_chunk_info_t *chunk, int left, int top)
{
	ScratchMark mark = scratch_mark();
	exr_decode_pipeline_t *pipeline = &import->pipeline;
	const Samples *samples = &import->samples;

	check((import->started ? exr_decoding_update : exr_decoding_initialize)(import->context, 0,
																			chunk, pipeline));
	import->started = true;
	for (int i = 0; i < pipeline->channel_count; i++)
	{
		exr_coding_channel_info_t *channel = &pipeline->channels[i];

		channel->user_pixel_stride = (uint8_t) channel->bytes_per_element;
		channel->user_line_stride = channel->user_pixel_stride * channel->width;
		channel->decode_to_ptr =
			scratch_alloc((size_t) channel->height, (size_t) channel->user_line_stride);
	}
	check(exr_decoding_choose_default_routines(import->context, 0, pipeline));
	check(exr_decoding_run(import->context, 0, pipeline));
	for (int i = 0; i < samples->channels; i++)
	{
		const exr_coding_channel_info_t *channel = &pipeline->channels[import->channels[i]];
		uint8_t *to = (uint8_t *) samples->first + samples->channel_offset[i];

		for (ptrdiff_t y = 0; y < MIN(channel->height, samples->height - top); y++)
			for (ptrdiff_t x = 0; x < MIN(channel->width, samples->width - left); x++)
				memcpy(to + (top + y) * samples->y_step + (left + x) * samples->x_step,
					   channel->decode_to_ptr + (y * channel->width + x) * samples->type.size,
					   (size_t) samples->type.size);
	}
	scratch_release(mark);
}

static void
read_scanlines(Import *import, int first)
{
	exr_chunk_info_t chunk;
	int32_t rows;

	check(exr_get_scanlines_per_chunk(import->context, 0, &rows));
	for (int top = 0; top < import->samples.height; top += rows)
	{
		check(exr_read_scanline_chunk_info(import->context, 0, first + top, &chunk));
		read_chunk(import, &chunk, 0, top);
	}
}

static void
read_tiles(Import *import)
{
	exr_chunk_info_t chunk;
	int32_t width, height;

	check(exr_get_tile_sizes(import->context, 0, 0, 0, &width, &height));
	image_check_size("EXR tile", width, height);
	for (int row = 0; row * height < import->samples.height; row++)
		for (int column = 0; column * width < import->samples.width; column++)
		{
			check(exr_read_tile_chunk_info(import->context, 0, column, row, 0, 0, &chunk));
			read_chunk(import, &chunk, column * width, row * height);
		}
}

Bytes
import_exr(Bytes file)
{
	exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
	Import import = {0};
	exr_attr_box2i_t window;
	exr_storage_t storage;
	exr_compression_t compression;

	setup.user_data = &file;
	setup.read_fn = read_file;
	setup.size_fn = size_of_file;
	setup.error_handler_fn = ignore_message;
	check(exr_start_read(&import.context, "image", &setup));
	check(exr_get_storage(import.context, 0, &storage));
	if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
		fail_hint(UNSUPPORTED, "Flatten it first.", "EXR file is deep: a pixel has many depths");
	check(exr_get_compression(import.context, 0, &compression));
	if (compression > EXR_COMPRESSION_PXR24)
		fail_hint(UNSUPPORTED, "Save it with ZIP or PIZ compression.",
				  "EXR file has B44 or DWA compression, which is lossy and meant for colours");
	check(exr_get_data_window(import.context, 0, &window));
	describe(&import, window);
	allocate_samples(&import.samples);
	if (storage == EXR_STORAGE_TILED)
		read_tiles(&import);
	else
		read_scanlines(&import, window.min.y);
	return npy_write(&import.samples);
}
