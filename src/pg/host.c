/* The core's errors, memory, interrupts and temporary files, in a PostgreSQL backend. */
#include "pg/pg.h"

#include <dlfcn.h>

#include "access/xact.h"
#include "commands/tablespace.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/fd.h"
#include "storage/ipc.h"
#include "utils/memutils.h"

#include "base/host.h"
#include "pg/model_cache.h"
#include "pg/progress.h"

/* The failure on its way to an attempt(), which must let every other error pass. */
static Failure thrown;
static bool throwing;

Call
call_begin(void)
{
	return (Call){scratch_mark(), models_held(), progress_is_shown()};
}

void
call_end(Call call)
{
	scratch_release(call.scratch);
	models_release(call.models);
	if (!call.progress)
		progress_clear();
}

/* An error skips the call_end() of every function that it leaves. */
static void
on_transaction(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_ABORT || event == XACT_EVENT_PARALLEL_ABORT)
		call_end((Call){0});
	models_forget_aliases();
}

static void
on_subtransaction(SubXactEvent event, SubTransactionId id, SubTransactionId parent, void *arg)
{
	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;
	call_end((Call){0, models_held_before(id)});
	models_forget_aliases();
}

void
calls_init(void)
{
	RegisterXactCallback(on_transaction, NULL);
	RegisterSubXactCallback(on_subtransaction, NULL);
}

/* Messages quote users' files and may be cut short, but must be valid in the server's encoding. */
static void
mend_encoding(char *text)
{
	for (int left = (int) strlen(text); left > 0;)
	{
		int valid = pg_encoding_verifymbstr(GetDatabaseEncoding(), text, left);

		if (valid < left)
			text[valid++] = '?';
		text += valid;
		left -= valid;
	}
}

void
host_fail(const Failure *failure)
{
	static const int states[] = {
		[BAD_ARGUMENT] = ERRCODE_INVALID_PARAMETER_VALUE,
		[BAD_DATA] = ERRCODE_DATA_EXCEPTION,
		[MISMATCH] = ERRCODE_DATATYPE_MISMATCH,
		[UNSUPPORTED] = ERRCODE_FEATURE_NOT_SUPPORTED,
		[PAST_LIMIT] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
		[OUT_OF_MEMORY] = ERRCODE_OUT_OF_MEMORY,
		[OUTSIDE_FAULT] = ERRCODE_EXTERNAL_ROUTINE_EXCEPTION,
		[SERVER_FAULT] = ERRCODE_SYSTEM_ERROR,
	};

	thrown = *failure;
	mend_encoding(thrown.message);
	mend_encoding(thrown.detail);
	mend_encoding(thrown.hint);
	throwing = true;
	ereport(ERROR, errcode(states[thrown.kind]), errmsg("%s", thrown.message),
			thrown.detail[0] ? errdetail("%s", thrown.detail) : 0,
			thrown.hint[0] ? errhint("%s", thrown.hint) : 0);
}

void
host_message(MessageLevel level, char *text)
{
	mend_encoding(text);
	ereport(level == MESSAGE_NOTICE ? NOTICE : DEBUG1, errmsg("%s", text));
}

/* Needs no subtransaction: where the core fails, it holds no lock or buffer. */
bool
attempt(void (*work)(void *), void *arg, Failure *failure)
{
	MemoryContext context = CurrentMemoryContext;
	ScratchMark mark = scratch_mark();
	volatile bool succeeded = true;

	throwing = false;
	PG_TRY();
	{
		work(arg);
	}
	PG_CATCH();
	{
		if (!throwing)
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();
		scratch_release(mark);
		*failure = thrown;
		throwing = succeeded = false;
	}
	PG_END_TRY();
	return succeeded;
}

typedef struct Cleanup
{
	void (*function)(void *);
	void *arg;
} Cleanup;

static void
run_cleanup(int code, Datum datum)
{
	const Cleanup *cleanup = (const Cleanup *) DatumGetPointer(datum);

	cleanup->function(cleanup->arg);
}

void
ensure(void (*work)(void *), void (*cleanup)(void *), void *arg)
{
	Cleanup pending = {cleanup, arg};

	PG_ENSURE_ERROR_CLEANUP(run_cleanup, PointerGetDatum(&pending));
	{
		work(arg);
	}
	PG_END_ENSURE_ERROR_CLEANUP(run_cleanup, PointerGetDatum(&pending));
	cleanup(arg);
}

void
check_interrupts(void)
{
	CHECK_FOR_INTERRUPTS();
}

void *
host_alloc(size_t size)
{
	return MemoryContextAllocHuge(CurrentMemoryContext, size);
}

void
host_free(void *block)
{
	pfree(block);
}

void
host_allocate_beside(const void *block, void (*work)(void *), void *arg)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(host_block(block)));

	work(arg);
	MemoryContextSwitchTo(caller);
}

/* Not a BufFile, whose 8 kB buffer would split the read of a long vector into many system calls. */
struct TempFile
{
	File file;
};

TempFile *
temp_open(void)
{
	TempFile *temp = palloc(sizeof(TempFile));

	PrepareTempTablespaces();
	temp->file = OpenTemporaryFile(false);
	return temp;
}

static void
require_whole(const TempFile *temp, const char *verb, ssize_t moved, size_t size)
{
	if (moved == (ssize_t) size)
		return;
	if (moved >= 0)
		errno = ENOSPC;
	ereport(ERROR, errcode_for_file_access(),
			errmsg("could not %s temporary file \"%s\": %m", verb, FilePathName(temp->file)));
}

void
temp_write(TempFile *file, uint64_t offset, const void *data, size_t size)
{
	require_whole(
		file, "write to",
		FileWrite(file->file, (char *) data, (int) size, (off_t) offset, WAIT_EVENT_BUFFILE_WRITE),
		size);
}

void
temp_read(TempFile *file, uint64_t offset, void *data, size_t size)
{
	require_whole(file, "read from",
				  FileRead(file->file, data, (int) size, (off_t) offset, WAIT_EVENT_BUFFILE_READ),
				  size);
}

void
temp_close(TempFile *file)
{
	FileClose(file->file);
	pfree(file);
}

/* Beside this library, which dynamic_library_path may have found outside pkglibdir. */
const char *
host_importer_path(void)
{
	Dl_info library;
	char *folder = pstrdup(dladdr(&thrown, &library) ? library.dli_fname : "");

	get_parent_directory(folder);
	return psprintf("%s/pgshape_importer", folder);
}
