#include "formats/image/samples.h"

#include "base/half.h"
#include "image/limits.h"

bool
sample_type_supported(SampleType type)
{
	if (type.size != 1 && type.size != 2 && type.size != 4 && type.size != 8)
		return false;
	return type.kind == 'u' || type.kind == 'i' || (type.kind == 'f' && type.size > 1);
}

Samples
dense_samples(const void *data, int width, int height, int channels, SampleType type)
{
	Samples samples = {width, height, channels, type, data, (ptrdiff_t) channels * type.size};

	samples.y_step = samples.x_step * width;
	for (int channel = 0; channel < channels; channel++)
		samples.channel_offset[channel] = (ptrdiff_t) channel * type.size;
	return samples;
}

Samples
raster_samples(const Raster *raster)
{
	Samples samples = dense_samples(raster->samples, raster->width, raster->height,
									raster->channels, (SampleType){'u', raster->bits / 8});

	samples.note = raster->note;
	samples.white = raster->white;
	return samples;
}

void
allocate_samples(Samples *samples)
{
	size_t size = (size_t) (samples->y_step * samples->height);

	image_check_bytes("image", size);
	samples->first = mem_zero(size, 1);
}

static double
any_sample(const uint8_t *at, SampleType type)
{
	union
	{
		uint64_t bits;
		float single;
		double twice;
	} value = {0};

	for (int i = 0; i < type.size; i++)
		value.bits = value.bits << 8 | at[type.big_endian ? i : type.size - 1 - i];
	if (type.kind == 'u')
		return (double) value.bits;
	if (type.kind == 'i')
		return (double) ((int64_t) (value.bits << (64 - 8 * type.size)) >> (64 - 8 * type.size));
	if (type.size == 2)
		return (value.bits & 0x7c00) == 0x7c00 ? NAN : half_to_float((uint16_t) value.bits);
	return type.size == 4 ? value.single : value.twice;
}

#define CONVERT_ROW(type, step)                                                                    \
	for (ptrdiff_t x = 0; x < width; x++)                                                          \
	{                                                                                              \
		type value;                                                                                \
                                                                                                   \
		memcpy(&value, row + x * (ptrdiff_t) (step), sizeof(value));                               \
		out[x] = (float) value;                                                                    \
	}

void
samples_row(const Samples *samples, int y, int channel, float *out)
{
	const uint8_t *row = samples->first + y * samples->y_step + samples->channel_offset[channel];
	SampleType type = samples->type;
	ptrdiff_t step = samples->x_step;
	int width = samples->width;
	bool floats = type.kind == 'f' && !type.big_endian;
	bool counts = type.kind == 'u' && !type.big_endian;

	if (counts && type.size == 1)
		CONVERT_ROW(uint8_t, step)
	else if (counts && type.size == 2 && step == 2)
		CONVERT_ROW(uint16_t, 2)
	else if (floats && type.size == 4)
		CONVERT_ROW(float, step)
	else if (floats && type.size == 8)
		CONVERT_ROW(double, step)
	else
		for (int x = 0; x < width; x++)
			out[x] = (float) any_sample(row + x * step, type);
}

double *
samples_as_doubles(const Samples *samples)
{
	size_t count = (size_t) samples->width * (size_t) samples->height;
	double *all = scratch_alloc(count, (size_t) samples->channels * sizeof(double)), *out = all;
	SampleType type = samples->type;
	bool floats = type.kind == 'f' && type.size == 4 && !type.big_endian;

	for (int y = 0; y < samples->height; y++)
		for (int x = 0; x < samples->width; x++)
		{
			const uint8_t *pixel = samples->first + y * samples->y_step + x * samples->x_step;

			if (x % 4096 == 0)
				check_interrupts();
			for (int channel = 0; channel < samples->channels; channel++)
			{
				const uint8_t *at = pixel + samples->channel_offset[channel];
				float value;

				*out++ = floats ? *(float *) memcpy(&value, at, 4) : any_sample(at, type);
			}
		}
	return all;
}

void
samples_opaque_row(const Samples *samples, int y, int channel, float *alpha, float *out)
{
	samples_row(samples, y, channel, out);
	if (samples->channels % 2 != 0)
		return;
	samples_row(samples, y, samples->channels - 1, alpha);
	for (int x = 0; x < samples->width; x++)
		out[x] = alpha[x] == 0 ? 0 : out[x];
}

bool
samples_are_grey(const Samples *samples)
{
	Image rows = scratch_image(samples->width, 2);

	for (int y = 0; y < samples->height && samples->channels >= 3; y++, check_interrupts())
	{
		samples_row(samples, y, 0, image_row(&rows, 0));
		for (int channel = 1; channel < 3; channel++)
		{
			samples_row(samples, y, channel, image_row(&rows, 1));
			if (memcmp(image_row(&rows, 0), image_row(&rows, 1),
					   (size_t) rows.width * sizeof(float)) != 0)
				return false;
		}
	}
	return true;
}
