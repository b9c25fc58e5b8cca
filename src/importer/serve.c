#include "importer/serve.h"

#include "base/importer.h"
#include "importer/sandbox.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Request
{
	const char *name;
	Bytes (*run)(const char *name, Bytes input);
	Bytes result;
} Request;

/* If the parent is gone, there is nobody to tell. */
static void
transfer(int descriptor, void *data, size_t size)
{
	for (size_t done = 0; done < size;)
	{
		char *at = (char *) data + done;
		ssize_t moved = descriptor == STDIN_FILENO ? read(descriptor, at, size - done)
												   : write(descriptor, at, size - done);

		if (moved <= 0)
			_exit(EXIT_FAILURE);
		done += (size_t) moved;
	}
}

static void
handle(void *arg)
{
	Request *request = arg;
	uint64_t size;

	transfer(STDIN_FILENO, &size, sizeof(size));
	enter_sandbox(size);

	uint8_t *input = mem_alloc(size, 1);

	transfer(STDIN_FILENO, input, size);
	request->result = request->run(request->name, (Bytes){input, size});
}

void
serve(const char *name, Bytes (*run)(const char *name, Bytes input))
{
	Request request = {name, run};
	Failure failure;
	ReplyHeader header = {REPLY_MAGIC, !attempt(handle, &request, &failure)};
	Bytes body =
		header.failed ? (Bytes){(const uint8_t *) &failure, sizeof(failure)} : request.result;

	header.size = body.size;
	transfer(STDOUT_FILENO, &header, sizeof(header));
	transfer(STDOUT_FILENO, (void *) body.data, body.size);
	_exit(EXIT_SUCCESS);
}
