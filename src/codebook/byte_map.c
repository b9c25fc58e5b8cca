#include "codebook/byte_map.h"

#include "linalg/panel.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

size_t
byte_map_bytes(int length, int dims)
{
	return (size_t) dims * (length + 2 * sizeof(float)) + sizeof(float);
}

ByteMap
byte_map_create(const Matrix *weights, const float *centre)
{
	size_t dims = weights->rows, length = weights->cols;
	int8_t *bytes = mem_alloc(dims, length);
	float *units = mem_alloc(dims, sizeof(float)), *offsets = mem_alloc(dims, sizeof(float));

	for (size_t d = 0; d < dims; d++)
	{
		const float *row = matrix_row(weights, d);
		float largest = 1e-20F;
		double offset = 0;

		for (size_t i = 0; i < length; i++)
			largest = MAX(largest, fabsf(row[i]));
		units[d] = largest / INT8_MAX;
		for (size_t i = 0; i < length; i++)
		{
			bytes[d * length + i] = (int8_t) lrintf(row[i] / units[d]);
			offset += (double) bytes[d * length + i] * centre[i];
		}
		offsets[d] = (float) offset * units[d];
	}
	return (ByteMap){(int) dims, (int) length, bytes, units, offsets};
}

void
byte_map_free(const ByteMap *map)
{
	mem_free(map->weights);
	mem_free(map->units);
	mem_free(map->offsets);
}

void
byte_map_apply(const ByteMap *map, const Matrix *vectors, float *const out[])
{
	ScratchMark mark = scratch_mark();
	size_t length = map->length;
	const int16_t *numbers[BYTE_MAP_BATCH];
	float units[BYTE_MAP_BATCH];
	int64_t(*products)[BYTE_MAP_BATCH] = scratch_alloc(map->dims, sizeof(*products));

	for (size_t v = 0; v < vectors->rows; v++)
	{
		int16_t *narrowed = scratch_alloc(length, sizeof(int16_t));

		units[v] = Kernel(narrow)(matrix_row(vectors, v), map->length, narrowed);
		for (size_t spare = v; spare < BYTE_MAP_BATCH; spare++)
			numbers[spare] = narrowed;
	}
	Kernel(multiply_bytes)(map, numbers, products);
	for (size_t v = 0; v < vectors->rows; v++)
	{
		for (int d = 0; d < map->dims; d++)
			out[v][d] = (float) products[d][v] * units[v] * map->units[d] - map->offsets[d];
		Kernel(normalise)(out[v], map->dims);
	}
	scratch_release(mark);
}

void
write_byte_map(Writer *writer, const ByteMap *map)
{
	write_array(writer, map->weights, (size_t) map->dims * map->length, 1);
	write_array(writer, map->units, map->dims, sizeof(float));
	write_array(writer, map->offsets, map->dims, sizeof(float));
}

ByteMap
read_byte_map(Reader *reader, int dims, int length)
{
	ByteMap map = {dims, length, read_array(reader, (size_t) dims * length, 1)};

	map.units = read_floats(reader, dims);
	map.offsets = read_floats(reader, dims);
	return map;
}
