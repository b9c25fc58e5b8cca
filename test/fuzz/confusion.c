/* Whatever parses as the text form of a confusion matrix is a valid one. */
#include <stdlib.h>

#include "base/standalone.h"
#include "evaluate/confusion.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct Parsing
{
	char *text;
	Bytes matrix;
} Parsing;

static const char *
as_written(const char *token)
{
	return token;
}

static void
parse(void *arg)
{
	Parsing *parsing = arg;

	parsing->matrix = confusion_parse(parsing->text, as_written);
}

static void
decode(void *matrix)
{
	(void) confusion_decode(*(const Bytes *) matrix);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Parsing parsing = {memcpy(mem_zero(size + 1, 1), data, size)};
	Failure failure;

	if (attempt(parse, &parsing, &failure) && !attempt(decode, &parsing.matrix, &failure))
		abort();
	standalone_reset();
	return 0;
}
