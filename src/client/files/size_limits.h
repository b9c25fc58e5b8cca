/* How much the client reads and unpacks for one row. */
#pragma once

#include "client/common/text.h"

/* A message to the server holds 1 GB. */
#define MAX_FILE_BYTES ((uint64_t) 1000 << 20)

/*
 * Text meshes shrink 5 to 30 times, and a bomb 1,000 times or more. The allowance is for small
 * files that are nearly empty, such as a masked depth frame.
 */
#define MAX_EXPANSION 200
#define EXPANSION_ALLOWANCE ((uint64_t) 32 << 20)

static inline uint64_t
unpacking_limit(uint64_t packed_size)
{
	return MIN(EXPANSION_ALLOWANCE + MAX_EXPANSION * MIN(packed_size, MAX_FILE_BYTES),
			   MAX_FILE_BYTES);
}

static inline char *
past_unpacking_limit(uint64_t packed_size)
{
	return text_of("file unpacks to more than %d MB, the limit for a file of its size",
				   (int) (unpacking_limit(packed_size) >> 20));
}
