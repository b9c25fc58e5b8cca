#include "base/bytes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored values are little-endian");

#define PADDING(size) (-(size) % 4)

void *
write_space(Writer *writer, size_t size)
{
	if (size > MAX_VALUE_BYTES - writer->size)
		fail(PAST_LIMIT, "value is larger than the limit of %zu MB", MAX_VALUE_BYTES >> 20);

	/* The spare room saves copying a large array for the sake of a few fields after it. */
	if (!writer->data || writer->size + size > writer->capacity)
		writer->data =
			mem_grow(writer->data, &writer->capacity, writer->size + size + size / 64, 1);
	writer->size += size;
	return writer->data + writer->size - size;
}

void
write_raw(Writer *writer, const void *data, size_t size)
{
	if (size > 0)
		memcpy(write_space(writer, size), data, size);
}

void
write_u32(Writer *writer, uint32_t value)
{
	write_raw(writer, &value, sizeof(value));
}

void
write_u64(Writer *writer, uint64_t value)
{
	write_raw(writer, &value, sizeof(value));
}

void
write_f32(Writer *writer, float value)
{
	write_raw(writer, &value, sizeof(value));
}

void
write_f64(Writer *writer, double value)
{
	write_raw(writer, &value, sizeof(value));
}

void
write_array(Writer *writer, const void *items, size_t count, size_t size)
{
	write_raw(writer, items, count * size);
	write_raw(writer, "\0\0\0", PADDING(count * size));
}

void
write_bytes(Writer *writer, Bytes bytes)
{
	write_u32(writer, (uint32_t) bytes.size);
	write_array(writer, bytes.data, bytes.size, 1);
}

void
write_string(Writer *writer, const char *string)
{
	write_bytes(writer, (Bytes){(const uint8_t *) string, strlen(string) + 1});
}

Reader
reader_open(Bytes bytes, const char *type, uint32_t latest)
{
	Reader reader = {.bytes = bytes, .type = type};

	if (bytes.size > MAX_VALUE_BYTES)
		fail(PAST_LIMIT, "%s is larger than the limit of %zu MB", type, MAX_VALUE_BYTES >> 20);
	reader.version = read_u32(&reader);
	if (reader.version < 1 || reader.version > latest)
		fail_hint(BAD_DATA, "The value is damaged, or a newer pgshape wrote it.",
				  "invalid %s: unknown format version %u", type, reader.version);
	return reader;
}

void
reader_close(const Reader *reader)
{
	if (reader->position != reader->bytes.size)
		reader_reject(reader, "data continues past its end");
}

void
reader_reject(const Reader *reader, const char *problem)
{
	fail(BAD_DATA, "invalid %s: %s", reader->type, problem);
}

const void *
read_raw(Reader *reader, size_t size)
{
	if (size > reader->bytes.size - reader->position)
		reader_reject(reader, "data is truncated");
	reader->position += size;
	return reader->bytes.data + reader->position - size;
}

uint32_t
read_u32(Reader *reader)
{
	uint32_t value;

	memcpy(&value, read_raw(reader, sizeof(value)), sizeof(value));
	return value;
}

uint64_t
read_u64(Reader *reader)
{
	uint64_t value;

	memcpy(&value, read_raw(reader, sizeof(value)), sizeof(value));
	return value;
}

int
read_int(Reader *reader, int min, int max)
{
	int64_t value = read_u32(reader);

	if (value < min || value > max)
		fail(BAD_DATA, "invalid %s: %lld is not between %d and %d", reader->type, (long long) value,
			 min, max);
	return (int) value;
}

void
reader_require_finite(const Reader *reader, bool finite)
{
	if (!finite)
		reader_reject(reader, "a number is NaN or infinite");
}

float
read_f32(Reader *reader)
{
	float value;

	memcpy(&value, read_raw(reader, sizeof(value)), sizeof(value));
	reader_require_finite(reader, isfinite(value));
	return value;
}

double
read_f64(Reader *reader)
{
	double value;

	memcpy(&value, read_raw(reader, sizeof(value)), sizeof(value));
	reader_require_finite(reader, isfinite(value));
	return value;
}

const void *
read_array(Reader *reader, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		reader_reject(reader, "data is truncated");

	const void *items = read_raw(reader, total);

	if (memcmp(read_raw(reader, PADDING(total)), "\0\0\0", PADDING(total)) != 0)
		reader_reject(reader, "padding is not zero");
	return items;
}

Bytes
read_bytes(Reader *reader)
{
	size_t size = read_u32(reader);

	return (Bytes){read_array(reader, size, 1), size};
}

const char *
read_string(Reader *reader)
{
	Bytes bytes = read_bytes(reader);

	if (bytes.size == 0 || memchr(bytes.data, 0, bytes.size) != bytes.data + bytes.size - 1)
		reader_reject(reader, "a string is malformed");
	return (const char *) bytes.data;
}
