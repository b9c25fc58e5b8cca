/* The numbers in a file, wherever and however it keeps them. */
#pragma once

#include "formats/image/raster.h"

typedef struct SampleType
{
	char kind; /* 'u' unsigned, 'i' signed or 'f' floating-point */
	int size;  /* in bytes */
	bool big_endian;
} SampleType;

#define MAX_CHANNELS 4

typedef struct Samples
{
	int width, height, channels;
	SampleType type;
	const uint8_t *first;     /* channel 0 of the top left pixel; need not be aligned */
	ptrdiff_t x_step, y_step; /* in bytes */
	ptrdiff_t channel_offset[MAX_CHANNELS]; /* likewise */
	const char *note;                       /* as in a Raster */
	int white;                              /* likewise */
} Samples;

bool sample_type_supported(SampleType type);

/* Rows from the top, of pixels, of channels, with no gaps. */
Samples dense_samples(const void *data, int width, int height, int channels, SampleType type);
Samples raster_samples(const Raster *raster);

/* Gives dense samples their memory, from mem_alloc(). Fails past the limit on a value. */
void allocate_samples(Samples *samples);

/* One row of one channel. */
void samples_row(const Samples *samples, int y, int channel, float *out);
