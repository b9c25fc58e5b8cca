#include "encoder/shapevec.h"

#include <inttypes.h>

#include "base/digest.h"
#include "base/half.h"
#include "linalg/vector.h"

#define FORMAT_VERSION 1
#define BYTE_BIT (1U << 29)
#define HALF_BIT (1U << 30)
#define MESH_BIT (1U << 31)

typedef struct Header
{
	uint32_t version;
	uint32_t shape;
	uint64_t encoder;
} Header;

static const struct
{
	uint32_t bit;
	int width, most, extra_bytes;
} kinds[] = {
	[FLOAT_NUMBERS] = {0, sizeof(float), MAX_DIMENSIONS},
	[HALF_NUMBERS] = {HALF_BIT, sizeof(uint16_t), MAX_DIMENSIONS},
	[BYTE_NUMBERS] = {BYTE_BIT, sizeof(int8_t), MAX_BYTE_DIMENSIONS, sizeof(Direction)},
};

size_t
shapevec_size(const ShapeVec *vec)
{
	return sizeof(Header) + kinds[vec->kind].extra_bytes +
		   (size_t) vec->dim * kinds[vec->kind].width;
}

void
shapevec_write(const ShapeVec *vec, uint8_t *out)
{
	uint32_t flags = kinds[vec->kind].bit | (vec->subject == SUBJECT_MESH ? MESH_BIT : 0);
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

	NumberKind kind = header.shape & BYTE_BIT   ? BYTE_NUMBERS
					  : header.shape & HALF_BIT ? HALF_NUMBERS
												: FLOAT_NUMBERS;
	ShapeVec vec = {.encoder = header.encoder,
					.subject = header.shape & MESH_BIT ? SUBJECT_MESH : SUBJECT_VIEW,
					.dim = (int) (header.shape & ~(kinds[kind].bit | MESH_BIT)),
					.kind = kind,
					.values = bytes.data + sizeof(header)};

	if (header.version != FORMAT_VERSION || vec.dim < 1 || vec.dim > kinds[kind].most ||
		shapevec_size(&vec) != bytes.size)
		reject(bytes, "its size does not fit its count of numbers");
	return vec;
}

ShapeVec
shapevec_decode(Bytes bytes)
{
	ShapeVec vec = shapevec_open(bytes);
	const Direction *direction = vec.values;

	if (vec.kind == BYTE_NUMBERS &&
		direction->squares != Kernel(dot_bytes)(direction->numbers, direction->numbers, vec.dim))
		reject(bytes, "its length does not fit its numbers");
	if ((vec.kind == HALF_NUMBERS && !Kernel(halves_finite)(vec.values, vec.dim)) ||
		(vec.kind == FLOAT_NUMBERS && !Kernel(floats_finite)(vec.values, vec.dim)))
		reject(bytes, "a number is NaN or infinite");
	return vec;
}

void
shapevec_floats(const ShapeVec *vec, float *out)
{
	if (vec->kind == BYTE_NUMBERS)
	{
		const Direction *direction = vec->values;
		float unit = (float) (1 / sqrt(MAX(direction->squares, 1)));

		for (int i = 0, dim = vec->dim; i < dim; i++)
			out[i] = unit * (float) direction->numbers[i];
	}
	else if (vec->kind == HALF_NUMBERS)
		Kernel(halves_to_floats)(vec->values, vec->dim, out);
	else
		memcpy(out, vec->values, vec->dim * sizeof(float));
}

void
shapevec_set_bytes(ShapeVec *vec, const float *numbers, float unit)
{
	Direction *direction = scratch_alloc(sizeof(Direction) + vec->dim, 1);

	for (int i = 0, dim = vec->dim; i < dim; i++)
		direction->numbers[i] = (int8_t) (numbers[i] / unit + copysignf(0.5F, numbers[i]));
	direction->squares = Kernel(dot_bytes)(direction->numbers, direction->numbers, vec->dim);
	vec->values = direction;
}

void
shapevec_set_floats(ShapeVec *vec, const float *numbers)
{
	vec->values = numbers;
	if (vec->kind == BYTE_NUMBERS)
	{
		float largest = 1e-30F;

		for (int i = 0; i < vec->dim; i++)
			largest = MAX(fabsf(numbers[i]), largest);
		shapevec_set_bytes(vec, numbers, largest / INT8_MAX);
	}
	else if (vec->kind == HALF_NUMBERS)
	{
		uint16_t *halves = scratch_alloc(vec->dim, sizeof(uint16_t));

		Kernel(floats_to_halves)(numbers, vec->dim, halves);
		vec->values = halves;
	}
}

/* As it is stored: a byte is not scaled. */
static float
stored_number(const ShapeVec *vec, int i)
{
	if (vec->kind == BYTE_NUMBERS)
		return ((const Direction *) vec->values)->numbers[i];
	return vec->kind == HALF_NUMBERS ? half_to_float(((const uint16_t *) vec->values)[i])
									 : ((const float *) vec->values)[i];
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int
shapevec_order(const ShapeVec *a, const ShapeVec *b)
{
	int order = a->kind != b->kind         ? ORDER(a->kind, b->kind)
				: a->dim != b->dim         ? ORDER(a->dim, b->dim)
				: a->encoder != b->encoder ? ORDER(a->encoder, b->encoder)
										   : ORDER(a->subject, b->subject);

	for (int i = 0; order == 0 && i < a->dim; i++)
		order = ORDER(stored_number(a, i), stored_number(b, i));
	return order;
}

uint64_t
shapevec_hash(const ShapeVec *vec, uint64_t seed)
{
	ScratchMark mark = scratch_mark();
	float *numbers = scratch_alloc(vec->dim, sizeof(float));

	/* Adding 0 turns -0 into 0. */
	for (int i = 0; i < vec->dim; i++)
		numbers[i] = stored_number(vec, i) + 0.0F;

	uint64_t hash = hash64(numbers, vec->dim * sizeof(float), seed ^ vec->encoder);

	scratch_release(mark);
	return hash;
}

bool
shapevec_is_blank(const ShapeVec *vec)
{
	if (vec->encoder == 0)
		return false;
	if (vec->kind == BYTE_NUMBERS)
		return ((const Direction *) vec->values)->squares == 0;
	for (int i = 0; i < vec->dim; i++)
		if (stored_number(vec, i) != 0)
			return false;
	return true;
}

void
shapevec_check_dim(size_t dim, NumberKind kind)
{
	if (dim == 0)
		fail(BAD_DATA, "a shapevec needs at least one number");
	if (dim > (size_t) kinds[kind].most)
		fail(PAST_LIMIT, "a shapevec can have at most %d numbers%s", kinds[kind].most,
			 kind == BYTE_NUMBERS ? " of one byte" : "");
}

static const char *
origin(const ShapeVec *vec)
{
	return vec->encoder ? text_printf("is from the encoder %016" PRIx64, vec->encoder)
						: "holds plain numbers";
}

void
shapevec_reject_unlike(const ShapeVec *a, const ShapeVec *b, const char *verb)
{
	const char *origins = text_printf("The first %s, and the second %s.", origin(a), origin(b));

	if (a->encoder != b->encoder && (a->encoder == 0 || b->encoder == 0))
		fail_detail(MISMATCH, origins,
					"Embed both with the same encoder, or drop the encoder with "
					"vec::real[]::shapevec.",
					"cannot %s a vector from an encoder with plain numbers", verb);
	if (a->encoder != b->encoder)
		fail_detail(MISMATCH, origins,
					"Embed both with the same encoder. model_info() shows an encoder's id as "
					"\"digest\".",
					"cannot %s vectors from different encoders", verb);
	if (a->dim != b->dim)
		fail_detail(MISMATCH,
					text_printf("The first has length %d, and the second %d.", a->dim, b->dim),
					"Make both in the same way.", "cannot %s vectors of different lengths", verb);
	fail_detail(MISMATCH,
				a->subject == SUBJECT_MESH
					? "The first stands for a mesh, and the second for a view."
					: "The first stands for a view, and the second for a mesh.",
				"To search by one image, store the vectors of each mesh's render_views(). "
				"To make one vector of many views, use pool().",
				"cannot %s the vector of one view with that of a whole mesh", verb);
}
