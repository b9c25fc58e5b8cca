/* Content hashes (XXH3). A model's value starts with its format version and then its digest. */
#pragma once

#include "base/bytes.h"

typedef struct Digest
{
	uint64_t low, high;
} Digest;

#define MODEL_HEADER_BYTES (sizeof(uint32_t) + sizeof(Digest))

uint64_t hash64(const void *data, size_t size, uint64_t seed);

static inline bool
digest_equal(Digest a, Digest b)
{
	return a.low == b.low && a.high == b.high;
}

/* A writer with room for the digest, which model_seal() fills in from all that follows. */
Writer model_begin(uint32_t version);
Bytes model_seal(Writer *writer);

/* As reader_open(), and checks the digest. */
Reader model_open(Bytes bytes, const char *type, uint32_t latest);

/* Needs only the first MODEL_HEADER_BYTES of a model that was validated on its way in. */
Digest model_digest(Bytes bytes);
