#include "importer/common/serve.h"

#include "base/standalone.h"
#include "importer/common/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Service
{
	Job *job;
	size_t base_memory;
	bool has_full_memory;
	Reply reply;
} Service;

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
send_reply(Reply reply)
{
	ReplyHeader header = {REPLY_MAGIC, reply.kind, reply.body.size};

	transfer(STDOUT_FILENO, &header, sizeof(header));
	transfer(STDOUT_FILENO, (void *) reply.body.data, reply.body.size);
}

static void
send_notice(const char *text)
{
	static int sent;

	if (sent++ < MAX_NOTICES)
		send_reply((Reply){REPLY_NOTICE, {(const uint8_t *) text, strlen(text) + 1}});
}

static Bytes
receive(size_t size)
{
	uint8_t *data = mem_alloc(size, 1);

	transfer(STDIN_FILENO, data, size);
	return (Bytes){data, size};
}

static void
handle(void *arg)
{
	Service *service = arg;
	RequestHeader header;

	transfer(STDIN_FILENO, &header, sizeof(header));
	service->has_full_memory =
		enter_sandbox(header.file_size + header.archive_size, service->base_memory);

	Request request = {header.job, receive(header.file_size), header.path, header.options,
					   header.packed_size};

	if (header.archive_size > 0)
		request.archive = archive_open(receive(header.archive_size), header.packed_size);
	service->reply = service->job(&request);
	if (service->reply.body.size > MAX_VALUE_BYTES)
		fail(PAST_LIMIT, "file holds more than the limit of %zu MB", MAX_VALUE_BYTES >> 20);
}

void
serve(Job *job, size_t base_memory)
{
	Service service = {job, base_memory};
	Failure failure;

	standalone_on_notice = send_notice;
	if (!attempt(handle, &service, &failure))
	{
		/* To run into the sandbox's limit is the file's fault, and not the server's. */
		if (failure.kind == OUT_OF_MEMORY && service.has_full_memory)
			failure = (Failure){PAST_LIMIT,
								"file needs more memory than the limit for a file of its size"};
		service.reply = (Reply){REPLY_FAILURE, {(const uint8_t *) &failure, sizeof(failure)}};
	}
	send_reply(service.reply);
	_exit(EXIT_SUCCESS);
}

int
serve_if_started(int argc, Job *job, size_t base_memory)
{
	if (argc == 2)
		serve(job, base_memory);
	(void) fputs("This program is a part of the pgshape extension, which starts it.\n", stderr);
	return 2;
}
