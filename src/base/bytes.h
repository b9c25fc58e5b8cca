/*
 * The byte layout of stored values: little-endian, starting with a 32-bit format version.
 * Arrays are aligned to 4 bytes, so that a decoded value can point into its bytes.
 */
#pragma once

#include "base/base.h"

/* The hexadecimal text form of a value must stay under PostgreSQL's 1 GB. */
#define MAX_VALUE_BYTES ((size_t) 500 << 20)

/* Start one with {0}. The data comes from mem_alloc(). */
typedef struct Writer
{
	uint8_t *data;
	size_t size;
	size_t capacity;
} Writer;

/* Appends `size` bytes for the caller to fill before the next write. */
void *write_space(Writer *writer, size_t size);
void write_raw(Writer *writer, const void *data, size_t size);
void write_u32(Writer *writer, uint32_t value);
void write_u64(Writer *writer, uint64_t value);
void write_f32(Writer *writer, float value);
void write_f64(Writer *writer, double value);
void write_array(Writer *writer, const void *items, size_t count, size_t size);
void write_string(Writer *writer, const char *string);
void write_bytes(Writer *writer, Bytes bytes);

static inline Bytes
writer_bytes(const Writer *writer)
{
	return (Bytes){writer->data, writer->size};
}

/* Every read checks its bounds, and fails with the name of the type. */
typedef struct Reader
{
	Bytes bytes;
	size_t position;
	const char *type;
	uint32_t version;
} Reader;

/* Reads the format version, and refuses one newer than `latest`. The bytes are 4-aligned. */
Reader reader_open(Bytes bytes, const char *type, uint32_t latest);
void reader_close(const Reader *reader);
__attribute__((noreturn)) void reader_reject(const Reader *reader, const char *problem);
void reader_require_finite(const Reader *reader, bool finite);

const void *read_raw(Reader *reader, size_t size);
uint32_t read_u32(Reader *reader);
uint64_t read_u64(Reader *reader);
int read_int(Reader *reader, int min, int max); /* a u32 within these bounds */
float read_f32(Reader *reader);                 /* finite */
double read_f64(Reader *reader);                /* finite */
const void *read_array(Reader *reader, size_t count, size_t size);
const char *read_string(Reader *reader);
Bytes read_bytes(Reader *reader);
