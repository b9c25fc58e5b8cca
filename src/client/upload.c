#include "client/upload.h"

#include "client/transfer.h"

#include <stdatomic.h>

#define ROUND_FILES 32
#define ROUND_BYTES ((size_t) 16 << 20)

/* Long enough to hide a slow network, and so short that no job hoards costly files. */
#define ROUND_SECONDS 1.0

/* A file is heavy if it is more than this part of the bytes that one job has to send. */
#define HEAVY_SHARE 0.002

#define TEXT_OID 25
#define BYTEA_OID 17

typedef struct Queue
{
	const Load *load;
	Task **tasks;
	size_t count, jobs;
	atomic_size_t next;
} Queue;

typedef struct Job
{
	Queue *queue;
	PGconn *connection;
	pthread_t thread;
	Transfer transfers[ROUND_FILES]; /* those that have begun */
	size_t count;
	size_t window;    /* how many of them a round may take */
	const char *path; /* of the file whose results are awaited */
} Job;

static __attribute__((noreturn)) void
give_up(const Job *job, const char *error)
{
	die("%s%s%s\nWhat was loaded so far is kept. The same command goes on from there.",
		job->path ? job->path : "", job->path ? ": " : "", error);
}

static void
require(const Job *job, bool done)
{
	if (!done)
		give_up(job, error_of(job->connection, NULL));
}

static void
show_notice(void *arg, const PGresult *notice)
{
	const Job *job = arg;

	if (!job->queue->load->arguments->quiet)
	{
		char *text = error_of(job->connection, notice);

		warn("%s: %s", job->path ? job->path : "server", text);
		free(text);
	}
}

static void
send_transaction(const Job *job, const Transfer *transfer, bool durable)
{
	const char *values[PARAMETER_COUNT] = {[DURABLE] = durable ? NULL : "off"};
	int sizes[PARAMETER_COUNT] = {[DATA] = (int) transfer->data.size},
		binary[PARAMETER_COUNT] = {[DATA] = 1};
	Oid types[PARAMETER_COUNT];

	for (int i = 0; i < PARAMETER_COUNT; i++)
		types[i] = i == DATA ? BYTEA_OID : TEXT_OID;
	for (int i = 0; i < transfer->count; i++)
	{
		Statement statement = transfer->statements[i];
		char *sql = statement_sql(job->connection, &job->queue->load->target, statement,
								  transfer->task->reading, transfer->task->encoder,
								  transfer->main_name != NULL);

		transfer_parameters(transfer, values);
		values[DATA] = statement == STORE ? values[DATA] : NULL;
		require(job,
				PQsendQueryParams(job->connection, sql,
								  statement == BEGIN || statement == COMMIT ? 0 : PARAMETER_COUNT,
								  types, values, sizes, binary, 0));
		free(sql);
	}
}

/* Returns false if the transaction failed, or was skipped after an earlier one's failure. */
static bool
receive_transaction(Job *job, Transfer *transfer)
{
	const Transfer sent = *transfer;
	bool committed = true;

	job->path = transfer->task->file->path;
	for (int i = 0; i < sent.count; i++)
	{
		PGresult *result = PQgetResult(job->connection);
		ExecStatusType status = PQresultStatus(result);

		if (status == PGRES_COMMAND_OK && sent.statements[i] == STORE &&
			strcmp(PQcmdTuples(result), "1") != 0)
			give_up(job, "a trigger or a rule kept its row from being stored");
		committed &= status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
		if (!committed && status != PGRES_PIPELINE_ABORTED)
		{
			char *error = error_of(job->connection, result);

			if (!transfer_failed(job->queue->load, transfer, sent.statements[i], result, error))
				give_up(job, error);
		}
		PQclear(result);
		require(job, !PQgetResult(job->connection));
	}
	if (committed)
		transfer_committed(transfer);
	return committed;
}

/* Only the last commit of a round waits for the disk, and that takes the others with it. */
static bool
run_round(Job *job, size_t count)
{
	bool all_committed = true;

	require(job, PQenterPipelineMode(job->connection));
	for (size_t i = 0; i < count; i++)
		send_transaction(job, &job->transfers[i], i == count - 1);
	require(job, PQpipelineSync(job->connection));
	for (size_t i = 0; i < count; i++)
		all_committed &= receive_transaction(job, &job->transfers[i]);
	job->path = NULL;

	PGresult *sync = PQgetResult(job->connection);

	require(job,
			PQresultStatus(sync) == PGRES_PIPELINE_SYNC && PQexitPipelineMode(job->connection));
	PQclear(sync);
	if (!all_committed)
		PQclear(run(job->connection, "ROLLBACK", NULL));
	return all_committed;
}

static void
retire_finished(Job *job)
{
	size_t kept = 0;

	for (Transfer *transfer = job->transfers; transfer < job->transfers + job->count; transfer++)
	{
		const Task *task = transfer->task;

		if (transfer->count > 0)
		{
			job->transfers[kept++] = *transfer;
			continue;
		}
		if (task->outcome.failed && !task->outcome.unreadable &&
			(task->outcome.blocked || !job->queue->load->arguments->quiet))
			warn("%s: %s", task->file->path, transfer->error);
		transfer_free(transfer);
		progress_advance();
	}
	job->count = kept;
}

/* Rounds shrink towards the end, so that all jobs finish together. */
static void
take_tasks(Job *job)
{
	Queue *queue = job->queue;
	size_t left = queue->count - MIN(queue->next, queue->count), bytes = 0;
	size_t most = CLAMP(left / (2 * queue->jobs), 1, job->window);

	for (size_t i = 0; i < job->count; i++)
		bytes += job->transfers[i].data.size;
	for (size_t i; job->count < most && bytes < ROUND_BYTES && (i = queue->next++) < queue->count;)
	{
		Transfer *transfer = &job->transfers[job->count++];

		*transfer = transfer_begin(queue->load, queue->tasks[i]);
		bytes += transfer->data.size;
		if (transfer->count == 0)
			retire_finished(job);
	}
}

static void *
run_job(void *arg)
{
	Job *job = arg;

	(void) PQsetNoticeReceiver(job->connection, show_notice, job);
	for (take_tasks(job); job->count > 0; take_tasks(job))
	{
		size_t count = MIN(job->count, job->window);
		double start = seconds_now();
		bool committed = run_round(job, count);
		double fitting = (double) count * ROUND_SECONDS / (seconds_now() - start);

		/* What follows a failure in a round is sent twice, and failures come in runs. */
		job->window =
			committed ? (size_t) CLAMP(fitting, 1, (double) MIN(2 * job->window, ROUND_FILES)) : 2;
		retire_finished(job);
	}
	PQfinish(job->connection);
	return NULL;
}

static int
compare_sizes(const void *a, const void *b)
{
	uint64_t first = (*(Task *const *) a)->file->size, second = (*(Task *const *) b)->file->size;

	return (first < second) - (first > second);
}

/* Heavy files go first, largest first, lest one job end alone with one. The rest go by path. */
static void
fill_queue(Queue *queue, Plan *plan, size_t jobs)
{
	double bytes = 0;

	for (const Task *task = plan->tasks; task < plan->tasks + plan->count; task++)
		bytes += has_work(task) ? (double) task->file->size : 0;
	for (int heavy = 1; heavy >= 0; heavy--)
	{
		for (Task *task = plan->tasks; task < plan->tasks + plan->count; task++)
			if (has_work(task) && heavy == (jobs > 1 && (double) task->file->size >
															HEAVY_SHARE * bytes / (double) jobs))
				APPEND(queue->tasks, queue->count, task);
		if (heavy && queue->count > 0)
			qsort((void *) queue->tasks, queue->count, sizeof(Task *), compare_sizes);
	}
	queue->jobs = CLAMP(queue->count, 1, jobs);
}

void
upload(const Load *load, Plan *plan)
{
	Queue queue = {load};

	fill_queue(&queue, plan, (size_t) load->arguments->jobs);

	Job *jobs = allocated(calloc(queue.jobs, sizeof(Job)));

	for (size_t i = 0; i < queue.jobs; i++)
		jobs[i] =
			(Job){&queue, i == 0 ? load->connection : connect_to(load->arguments), .window = 1};
	progress_start(queue.count, load->arguments->quiet);
	for (size_t i = 0; i < queue.jobs; i++)
		if (pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]) != 0)
			die("could not start a thread");
	for (size_t i = 0; i < queue.jobs; i++)
		(void) pthread_join(jobs[i].thread, NULL);
	progress_end();
	free(jobs);
	free((void *) queue.tasks);
}
