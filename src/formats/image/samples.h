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
	bool indexed;                           /* they number the colours of a palette */
} Samples;

bool sample_type_supported(SampleType type);

/* Rows from the top, of pixels, of channels, with no gaps. */
Samples dense_samples(const void *data, int width, int height, int channels, SampleType type);
Samples raster_samples(const Raster *raster);

/* Gives dense samples their memory, from mem_zero(). Fails past the limit on a value. */
void allocate_samples(Samples *samples);

/* One row of one channel. */
void samples_row(const Samples *samples, int y, int channel, float *out);

/* The same, with 0 where the pixel is transparent. `alpha` is a row to work in. */
void samples_opaque_row(const Samples *samples, int y, int channel, float *alpha, float *out);

/* Whether there is one colour channel, or three that are equal. */
bool samples_are_grey(const Samples *samples);

/* All of them, without rounding: rows of pixels of channels, in scratch memory. */
double *samples_as_doubles(const Samples *samples);
