#include "linalg/stored.h"

#include "linalg/vector.h"

const float *
read_floats(Reader *reader, size_t count)
{
	const float *values = read_array(reader, count, sizeof(float));

	reader_require_finite(reader, Kernel(floats_finite)(values, count));
	return values;
}

const uint16_t *
read_halves(Reader *reader, size_t count)
{
	const uint16_t *values = read_array(reader, count, sizeof(uint16_t));

	reader_require_finite(reader, Kernel(halves_finite)(values, count));
	return values;
}
