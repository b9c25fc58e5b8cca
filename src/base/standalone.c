#include "base/standalone.h"

#include "base/host.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct Block
{
	LIST_ENTRY(Block) link;
} Block;

static LIST_HEAD(, Block) blocks;
static jmp_buf *catcher;
static Failure thrown;

void (*standalone_on_notice)(const char *text);

void
host_fail(const Failure *failure)
{
	if (!catcher)
	{
		(void) fprintf(stderr, "error: %s\n", failure->message);
		exit(EXIT_FAILURE);
	}
	thrown = *failure;
	longjmp(*catcher, 1);
}

void
host_message(MessageLevel level, char *text)
{
	if (level == MESSAGE_NOTICE && standalone_on_notice)
		standalone_on_notice(text);
	else if (getenv("PGSHAPE_DEBUG"))
		(void) fprintf(stderr, "%s: %s\n", level == MESSAGE_NOTICE ? "notice" : "debug", text);
}

bool
attempt(void (*work)(void *), void *arg, Failure *failure)
{
	jmp_buf here;
	jmp_buf *outer = catcher;
	ScratchMark mark = scratch_mark();

	if (setjmp(here) != 0)
	{
		catcher = outer;
		scratch_release(mark);
		*failure = thrown;
		return false;
	}
	catcher = &here;
	work(arg);
	catcher = outer;
	return true;
}

void
ensure(void (*work)(void *), void (*cleanup)(void *), void *arg)
{
	Failure failure;
	bool succeeded = attempt(work, arg, &failure);

	cleanup(arg);
	if (!succeeded)
		host_fail(&failure);
}

void
check_interrupts(void)
{
}

void
report_progress(const char *phase, uint64_t done, uint64_t total)
{
}

void *
host_alloc(size_t size)
{
	Block *block = malloc(sizeof(Block) + size);

	if (!block)
		fail(OUT_OF_MEMORY, "out of memory on a request of %zu bytes", size);
	LIST_INSERT_HEAD(&blocks, block, link);
	return block + 1;
}

void
host_free(void *block)
{
	Block *header = (Block *) block - 1;

	LIST_REMOVE(header, link);
	free(header);
}

void
host_allocate_beside(const void *block, void (*work)(void *), void *arg)
{
	work(arg);
}

void
standalone_reset(void)
{
	for (Block *block = LIST_FIRST(&blocks), *next; block; block = next)
	{
		next = LIST_NEXT(block, link);
		free(block);
	}
	LIST_INIT(&blocks);
	scratch_release(0);
}

TempFile *
temp_open(void)
{
	FILE *file = tmpfile();

	if (!file)
		fail(OUTSIDE_FAULT, "could not create a temporary file");
	return (TempFile *) file;
}

void
temp_write(TempFile *file, uint64_t offset, const void *data, size_t size)
{
	if (pwrite(fileno((FILE *) file), data, size, (off_t) offset) != (ssize_t) size)
		fail(OUTSIDE_FAULT, "could not write to a temporary file");
}

void
temp_read(TempFile *file, uint64_t offset, void *data, size_t size)
{
	if (pread(fileno((FILE *) file), data, size, (off_t) offset) != (ssize_t) size)
		fail(OUTSIDE_FAULT, "could not read from a temporary file");
}

void
temp_close(TempFile *file)
{
	(void) fclose((FILE *) file);
}

const char *
host_importer_path(void)
{
	const char *path = getenv("PGSHAPE_IMPORTER");

	return path ? path : "build/pgshape_importer";
}
