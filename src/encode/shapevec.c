#include "encode/shapevec.h"

#include <inttypes.h>

#include "base/vector.h"

#define FORMAT_VERSION 1
#define HALF_BIT (1U << 30)
#define MESH_BIT (1U << 31)

typedef struct Header
{
	uint32_t version;
	uint32_t shape;
	uint64_t encoder;
} Header;

size_t
shapevec_size(const ShapeVec *vec)
{
	return sizeof(Header) + (size_t) vec->dim * (vec->half ? sizeof(uint16_t) : sizeof(float));
}

void
shapevec_write(const ShapeVec *vec, uint8_t *out)
{
	uint32_t flags = (vec->half ? HALF_BIT : 0) | (vec->subject == SUBJECT_MESH ? MESH_BIT : 0);
	Header header = {FORMAT_VERSION, (uint32_t) vec->dim | flags, vec->encoder};

	memcpy(out, &header, sizeof(header));
	memcpy(out + sizeof(header), vec->values, shapevec_size(vec) - sizeof(header));
}

Bytes
shapevec_encode(const ShapeVec *vec)
{
	uint8_t *data = mem_alloc(shapevec_size(vec), 1);

	shapevec_write(vec, data);
	return (Bytes){data, shapevec_size(vec)};
}

__attribute__((noreturn, cold)) static void
reject(Bytes bytes, const char *problem)
{
	Reader reader = reader_open(bytes, "shapevec", FORMAT_VERSION);

	reader_reject(&reader, problem);
}

/* A scan calls this twice for each row, so it takes the header at once and not through a Reader. */
ShapeVec
shapevec_open(Bytes bytes)
{
	Header header;

	if (bytes.size < sizeof(header))
		reject(bytes, "it is cut short");
	memcpy(&header, bytes.data, sizeof(header));

	ShapeVec vec = {.encoder = header.encoder,
					.subject = header.shape & MESH_BIT ? SUBJECT_MESH : SUBJECT_VIEW,
					.dim = (int) (header.shape & ~(HALF_BIT | MESH_BIT)),
					.half = header.shape & HALF_BIT,
					.values = bytes.data + sizeof(header)};

	if (header.version != FORMAT_VERSION || vec.dim < 1 || vec.dim > MAX_DIMENSIONS ||
		shapevec_size(&vec) != bytes.size)
		reject(bytes, "its size does not fit its count of numbers");
	return vec;
}

ShapeVec
shapevec_decode(Bytes bytes)
{
	ShapeVec vec = shapevec_open(bytes);

	if (!(vec.half ? Kernel(halves_finite)(vec.values, vec.dim)
				   : Kernel(floats_finite)(vec.values, vec.dim)))
		reject(bytes, "a number is NaN or infinite");
	return vec;
}

void
shapevec_floats(const ShapeVec *vec, float *out)
{
	if (vec->half)
		Kernel(halves_to_floats)(vec->values, vec->dim, out);
	else
		memcpy(out, vec->values, vec->dim * sizeof(float));
}

void
shapevec_set_floats(ShapeVec *vec, const float *numbers)
{
	vec->values = numbers;
	if (vec->half)
	{
		uint16_t *halves = scratch_alloc(vec->dim, sizeof(uint16_t));

		Kernel(floats_to_halves)(numbers, vec->dim, halves);
		vec->values = halves;
	}
}

void
shapevec_check_dim(size_t dim)
{
	if (dim == 0)
		fail(BAD_DATA, "a shapevec needs at least one number");
	if (dim > MAX_DIMENSIONS)
		fail(PAST_LIMIT, "a shapevec can have at most %d numbers", MAX_DIMENSIONS);
}

void
shapevec_check_alike(const ShapeVec *a, const ShapeVec *b, const char *verb)
{
	if (a->encoder != b->encoder && (a->encoder == 0 || b->encoder == 0))
		fail_hint(MISMATCH,
				  "Embed both with the same encoder, or drop the encoder with "
				  "vec::real[]::shapevec.",
				  "cannot %s a vector from an encoder with plain numbers", verb);
	if (a->encoder != b->encoder)
		fail_hint(MISMATCH, "Embed both with the same encoder.",
				  "cannot %s vectors from different encoders (%016" PRIx64 " and %016" PRIx64 ")",
				  verb, a->encoder, b->encoder);
	if (a->dim != b->dim)
		fail_hint(MISMATCH, "Make both in the same way.",
				  "cannot %s vectors of different lengths (%d and %d)", verb, a->dim, b->dim);
	if (a->subject != b->subject)
		fail_hint(MISMATCH,
				  "To search by one image, store the vectors of each mesh's render_views(). "
				  "To make one vector of many views, use pool().",
				  "cannot %s the vector of one view with that of a whole mesh", verb);
}
