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
	samples->first = mem_alloc(size, 1);
}

static float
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
		return (float) value.bits;
	if (type.kind == 'i')
		return (float) ((int64_t) (value.bits << (64 - 8 * type.size)) >> (64 - 8 * type.size));
	if (type.size == 2)
		return (value.bits & 0x7c00) == 0x7c00 ? NAN : half_to_float((uint16_t) value.bits);
	return type.size == 4 ? value.single : (float) value.twice;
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
			out[x] = any_sample(row + x * step, type);
}
