#include "base/digest.h"

#include <xxhash.h>

uint64_t
hash64(const void *data, size_t size, uint64_t seed)
{
	return XXH3_64bits_withSeed(data, size, seed);
}

static Digest
digest_of_model(Bytes bytes)
{
	uint32_t version;

	memcpy(&version, bytes.data, sizeof(version));

	XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data + MODEL_HEADER_BYTES,
											   bytes.size - MODEL_HEADER_BYTES, version);

	return (Digest){hash.low64, hash.high64};
}

Writer
model_begin(uint32_t version)
{
	Writer writer = {0};

	write_u32(&writer, version);
	write_space(&writer, sizeof(Digest));
	return writer;
}

Bytes
model_seal(Writer *writer)
{
	Digest digest = digest_of_model(writer_bytes(writer));

	memcpy(writer->data + sizeof(uint32_t), &digest, sizeof(digest));
	return writer_bytes(writer);
}

Reader
model_open(Bytes bytes, const char *type, uint32_t latest)
{
	Reader reader = reader_open(bytes, type, latest);

	read_raw(&reader, sizeof(Digest));
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION /* a fuzzer could not get past this check */
	if (!digest_equal(model_digest(bytes), digest_of_model(bytes)))
		reader_reject(&reader, "content does not match its digest");
#endif
	return reader;
}

Digest
model_digest(Bytes bytes)
{
	Digest digest;

	memcpy(&digest, bytes.data + sizeof(uint32_t), sizeof(digest));
	return digest;
}
