/*
 * An encoding: numbers, and what they can be compared with.
 *
 * Stored as the format version; a word that holds the count of numbers, with bit 29 set for bytes,
 * bit 30 for halves and bit 31 for a whole mesh; the encoder's 64 bits; and the numbers.
 */
#pragma once

#include "base/bytes.h"

#define MAX_DIMENSIONS (1 << 20)

/* Sums of products of so many bytes fit in 32 bits. */
#define MAX_BYTE_DIMENSIONS (1 << 16)

typedef enum Subject
{
	SUBJECT_VIEW, /* one depth image or photo, or numbers from an array */
	SUBJECT_MESH, /* all sides of a shape */
} Subject;

/* From the widest to the narrowest. */
typedef enum NumberKind
{
	FLOAT_NUMBERS,
	HALF_NUMBERS,
	BYTE_NUMBERS, /* a Direction */
} NumberKind;

/* It stands for the vector of unit length. Keeping the squares leaves a scan one sum in three. */
typedef struct Direction
{
	int32_t squares; /* the sum of the numbers' */
	int8_t numbers[];
} Direction;

typedef struct ShapeVec
{
	uint64_t encoder; /* the low half of its encoder's digest; 0 for numbers from an array */
	Subject subject;
	int dim;
	NumberKind kind;
	const void *values;
} ShapeVec;

Bytes shapevec_encode(const ShapeVec *vec);

/* The same into shapevec_size() bytes of the caller's. */
size_t shapevec_size(const ShapeVec *vec);
void shapevec_write(const ShapeVec *vec, uint8_t *out);

/* Validates fully. The result points into the bytes. */
ShapeVec shapevec_decode(Bytes bytes);

/* The same without a look at the numbers, for a value that was validated on its way in. */
ShapeVec shapevec_open(Bytes bytes);

/* Writes vec->dim floats. */
void shapevec_floats(const ShapeVec *vec, float *out);

/* Points vec->values at these vec->dim floats or, for a narrower kind, at a scratch copy. */
void shapevec_set_floats(ShapeVec *vec, const float *numbers);

/* The same for a vector of bytes, which count the units in each number. They must fit. */
void shapevec_set_bytes(ShapeVec *vec, const float *numbers, float unit);

/* Whether an encoder found nothing. Plain zeros are a point like any other. */
bool shapevec_is_blank(const ShapeVec *vec);

/*
 * An order of all vectors, by kind, encoder and subject and then number by number, in which 0
 * equals -0. Equal vectors have equal hashes. Users' indexes keep both, so neither may change.
 */
int shapevec_order(const ShapeVec *a, const ShapeVec *b);
uint64_t shapevec_hash(const ShapeVec *vec, uint64_t seed);

/* Fails unless a vector can have this many numbers. */
void shapevec_check_dim(size_t dim, NumberKind kind);

__attribute__((noreturn, cold)) void shapevec_reject_unlike(const ShapeVec *a, const ShapeVec *b,
															const char *verb);

/* Fails unless the two agree in encoder, length and subject. The verb is for the message. */
static inline void
shapevec_check_alike(const ShapeVec *a, const ShapeVec *b, const char *verb)
{
	if (a->dim != b->dim || a->encoder != b->encoder || a->subject != b->subject)
		shapevec_reject_unlike(a, b, verb);
}
