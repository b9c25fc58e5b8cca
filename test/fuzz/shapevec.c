/* Whatever is accepted, as text or as bytes, prints as text that parses to the same bytes. */
#include <stdio.h>
#include <stdlib.h>

#include "base/standalone.h"
#include "encoder/distance.h"
#include "encoder/shapevec_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct Trial
{
	Bytes input; /* aligned, and followed by a zero */
	ShapeVec vec;
} Trial;

static void
as_text(void *arg)
{
	Trial *trial = arg;

	trial->vec = shapevec_parse((const char *) trial->input.data);
}

static void
as_bytes(void *arg)
{
	Trial *trial = arg;

	trial->vec = shapevec_decode(trial->input);
}

static int
print_digits(float value, char *out)
{
	return snprintf(out, FLOAT_TEXT_MAX + 1, "%.9g", value);
}

static void
check(const ShapeVec *vec)
{
	char *text = mem_alloc(shapevec_text_size(vec), 1);
	Bytes bytes = shapevec_encode(vec);

	shapevec_print(vec, print_digits, text);

	ShapeVec again = shapevec_parse(text);

	(void) shapevec_decode(bytes);
	if (memcmp(shapevec_encode(&again).data, bytes.data, bytes.size) != 0 ||
		!isfinite(shapevec_cosine(vec, &again)) || shapevec_euclidean(vec, &again) != 0)
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Trial trial = {{memcpy(mem_zero(size + 1, 1), data, size), size}};
	Failure failure;

	if (attempt(as_text, &trial, &failure) || attempt(as_bytes, &trial, &failure))
		check(&trial.vec);
	standalone_reset();
	return 0;
}
