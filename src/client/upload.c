#include "client/upload.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#define BATCH_FILES 32
#define BATCH_BYTES ((size_t) 16 << 20)
#define MAX_FILE_BYTES ((size_t) 1000 << 20) /* a message to the server holds 1 GB */
#define TEXT_OID 25
#define BYTEA_OID 17

/* A file on its way. */
typedef struct Task
{
	File *file;
	bool pending; /* the statement is to be sent in the next round */
	Statement statement;
	char digest[33]; /* empty unless the file was read */
	char *data, *error;
	size_t size;
} Task;

static void
read_file(Task *task)
{
	if (task->file->size > MAX_FILE_BYTES)
	{
		task->error = text_of("file is larger than the limit of %zu MB", MAX_FILE_BYTES >> 20);
		return;
	}

	FILE *stream = fopen(task->file->location, "rbe");

	task->data = allocated(malloc(task->file->size + 1));
	task->size = stream ? fread(task->data, 1, task->file->size + 1, stream) : 0;
	if (!stream || ferror(stream))
		task->error = text_of("could not read the file: %s", strerror(errno));
	else if (task->size != task->file->size)
		task->error = text_of("file changed while it was being loaded");
	if (stream)
		(void) fclose(stream);
}

static void
schedule(Task *task, Statement statement)
{
	task->pending = true;
	task->statement = statement;
}

static void
begin_task(const Upload *upload, Task *task)
{
	File *file = task->file;

	if (!file->check)
	{
		schedule(task, file->relabel ? TOUCH : EMBED);
		return;
	}
	read_file(task);
	if (task->error)
	{
		schedule(task, STORE_FAILURE);
		return;
	}

	XXH128_hash_t hash = XXH3_128bits_withSeed(task->data, task->size, upload->options_hash);

	(void) snprintf(task->digest, sizeof(task->digest), "%016" PRIx64 "%016" PRIx64, hash.high64,
					hash.low64);
	schedule(task, file->old_digest && strcmp(file->old_digest, task->digest) == 0 ? TOUCH : STORE);
}

static __attribute__((noreturn)) void
give_up(PGconn *connection, const PGresult *result)
{
	die("%s\nWhat was loaded so far is kept. The same command goes on from there.",
		error_of(connection, result));
}

static void
send_task(const Upload *upload, PGconn *connection, const Task *task, bool durable)
{
	const File *file = task->file;

	/* A file that could not be read gets no stamp, so the next load tries it again. */
	const char *values[PARAMETER_COUNT] = {[FOLDER] = upload->folder,
										   [PATH] = file->path,
										   [LABEL] = file->label,
										   [STAMP] =
											   task->digest[0] || !file->check ? file->stamp : NULL,
										   [DIGEST] = task->digest[0] ? task->digest : NULL,
										   [DATA] = task->statement == STORE ? task->data : NULL,
										   [ERROR_TEXT] = task->error,
										   [ENCODER] = upload->encoder,
										   [DURABLE] = durable ? NULL : "off"};
	int sizes[PARAMETER_COUNT] = {[DATA] = (int) task->size},
		binary[PARAMETER_COUNT] = {[DATA] = 1};
	Oid types[PARAMETER_COUNT];

	for (int i = 0; i < PARAMETER_COUNT; i++)
		types[i] = i == DATA ? BYTEA_OID : TEXT_OID;
	if (!PQsendQueryParams(connection, upload->sql[task->statement], PARAMETER_COUNT, types, values,
						   sizes, binary, 0) ||
		!PQpipelineSync(connection))
		give_up(connection, NULL);
}

/* Bad data, a limit, the importer, memory or statement_timeout; not rights, disk or network. */
static bool
is_fault_of_file(const PGresult *result)
{
	static const char *const states[] = {"22", "0A", "54", "38", "53200", "57014"};
	const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);

	for (size_t i = 0; state && i < COUNT_OF(states); i++)
		if (strncmp(state, states[i], strlen(states[i])) == 0)
			return true;
	return false;
}

static void
note_success(Upload *upload, Task *task)
{
	task->pending = false;
	upload->stored += task->statement == STORE;
	if (task->error)
	{
		upload->failed++;
		upload->lost += task->statement == STORE_FAILURE;
		if (!upload->arguments->quiet)
			warn("%s: %s", task->file->path, task->error);
	}
	else if (task->statement == EMBED)
		upload->embedded++;
	else if (task->statement == STORE ? upload->arguments->vectors : task->file->embed)
		schedule(task, EMBED);
}

/* A commit that fails reports its error after the statement's own result. */
static void
receive_task(Upload *upload, PGconn *connection, Task *task)
{
	bool failed = false;

	for (ExecStatusType status = PGRES_COMMAND_OK; status != PGRES_PIPELINE_SYNC;)
	{
		PGresult *result = PQgetResult(connection);

		if (!result && PQstatus(connection) == CONNECTION_OK)
			continue;
		status = PQresultStatus(result);
		if (status != PGRES_COMMAND_OK && status != PGRES_PIPELINE_SYNC)
		{
			if (task->error || task->statement == TOUCH || !is_fault_of_file(result))
				give_up(connection, result);
			task->error = error_of(connection, result);
			failed = true;
		}
		PQclear(result);
	}
	if (failed)
		schedule(task, task->statement == STORE ? STORE_FAILURE : EMBED_FAILURE);
	else
		note_success(upload, task);
	if (!task->pending)
		progress_advance();
}

/* Only the last commit of a round waits for the disk, and that takes the others with it. */
static bool
run_round(Upload *upload, PGconn *connection, Task *tasks, size_t count)
{
	while (count > 0 && !tasks[count - 1].pending)
		count--;
	for (size_t i = 0; i < count; i++)
		if (tasks[i].pending)
		{
			send_task(upload, connection, &tasks[i], i == count - 1);
			free(tasks[i].data);
			tasks[i].data = NULL;
		}
	for (size_t i = 0; i < count; i++)
		if (tasks[i].pending)
			receive_task(upload, connection, &tasks[i]);
	return count > 0;
}

/* Batches shrink towards the end, so that all jobs finish together. */
static size_t
take_batch(Upload *upload, Task *tasks)
{
	size_t left = upload->count - MIN(upload->next, upload->count), count = 0;
	size_t most = CLAMP(left / (2 * (size_t) upload->arguments->jobs), 1, BATCH_FILES);

	for (size_t bytes = 0, i;
		 count < most && bytes < BATCH_BYTES && (i = upload->next++) < upload->count; count++)
	{
		tasks[count] = (Task){upload->files[i]};
		begin_task(upload, &tasks[count]);
		bytes += upload->files[i]->size;
	}
	return count;
}

void
upload_files(Upload *upload, PGconn *connection)
{
	Task tasks[BATCH_FILES];

	if (!PQenterPipelineMode(connection))
		give_up(connection, NULL);
	for (size_t count; (count = take_batch(upload, tasks)) > 0;)
	{
		while (run_round(upload, connection, tasks, count))
			;
		for (size_t i = 0; i < count; i++)
			free(tasks[i].error);
	}
}
