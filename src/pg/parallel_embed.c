/*
 * A parallel plan cannot do this, because the encoder is trained between the last row and the first
 * example. So the aggregate's final function starts workers of its own, as CREATE INDEX does.
 *
 * Each worker has a queue from the leader, which brings the encoder and then one row at a time, and
 * a queue back, which takes a row's examples, each after its Head, and then an empty message. The
 * leader embeds rows too, and serves the queues after each example of its own. It never waits to
 * send a row, since the worker may be waiting to send an example.
 */
#include "pg/pg.h"

#include "access/parallel.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "pgstat.h"
#include "storage/proc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "pg/parallel_embed.h"

/* Workers take a few milliseconds to start, which a shorter job would not win back. */
#define LEAST_JOB_MS 50

#define ROW_QUEUE_BYTES ((size_t) 256 << 10)
#define EXAMPLE_QUEUE_BYTES ((size_t) 512 << 10)
#define QUEUES_BYTES (ROW_QUEUE_BYTES + EXAMPLE_QUEUE_BYTES)
#define QUEUES_KEY 1

PGDLLEXPORT void pgshape_embed_worker(dsm_segment *segment, shm_toc *toc);

typedef struct Worker
{
	shm_mq_handle *to, *from;
	size_t rows[2]; /* the one that it is at, and the next */
	int pending;
	Bytes unsent; /* the last row's message, until the queue has taken all of it */
} Worker;

typedef struct Leader
{
	Embedding *embedding;
	size_t next, end; /* rows */
	ParallelContext *context;
	Worker *workers;
	int count;
} Leader;

static shm_mq *
queue_at(char *queues, int worker, bool for_examples)
{
	return (shm_mq *) (queues + worker * QUEUES_BYTES + (for_examples ? ROW_QUEUE_BYTES : 0));
}

static Bytes
make_pair(const void *head, size_t head_size, Bytes body)
{
	uint8_t *message = mem_alloc(head_size + body.size, 1);

	memcpy(message, head, head_size);
	memcpy(message + head_size, body.data, body.size);
	return (Bytes){message, head_size + body.size};
}

/* The body lasts until the next message. Returns false once the leader has left. */
static bool
receive_pair(shm_mq_handle *queue, void *head, size_t head_size, Bytes *body)
{
	size_t size;
	void *message;

	if (shm_mq_receive(queue, &size, &message, false) != SHM_MQ_SUCCESS)
		return false;
	memcpy(head, message, head_size);
	*body = (Bytes){(const uint8_t *) message + head_size, size - head_size};
	return true;
}

/* If the leader has left, the next receive says so. */
static void
send_examples(shm_mq_handle *queue, RowExamples examples)
{
	while (row_examples_next(&examples))
	{
		shm_mq_iovec parts[] = {{(const char *) &examples.head, sizeof(Head)},
								{(const char *) examples.numbers.data, examples.numbers.size}};

		(void) shm_mq_sendv(queue, parts, lengthof(parts), false, true);
	}
	(void) shm_mq_send(queue, 0, NULL, false, true);
}

void
pgshape_embed_worker(dsm_segment *segment, shm_toc *toc)
{
	char *queues = shm_toc_lookup(toc, QUEUES_KEY, false);
	shm_mq *in = queue_at(queues, ParallelWorkerNumber, false);
	shm_mq *out = queue_at(queues, ParallelWorkerNumber, true);

	shm_mq_set_receiver(in, MyProc);
	shm_mq_set_sender(out, MyProc);

	shm_mq_handle *from = shm_mq_attach(in, segment, NULL), *to = shm_mq_attach(out, segment, NULL);
	ExamplePlan plan;
	uint64_t hash;
	Bytes body;

	if (!receive_pair(from, &plan, sizeof(plan), &body))
		return;

	const Encoder *encoder = encoder_decode((Bytes){mem_copy(body.data, body.size, 1), body.size});

	MemoryContextSwitchTo(AllocSetContextCreate(CurrentMemoryContext, "row", ALLOCSET_SMALL_SIZES));
	while (receive_pair(from, &hash, sizeof(hash), &body))
	{
		ScratchMark mark = scratch_mark();

		send_examples(to, row_examples_begin(encoder, &plan, body, hash));
		scratch_release(mark);
		MemoryContextReset(CurrentMemoryContext);
	}
}

/* A worker's own error is raised here. */
static void
wait_for_exits(const Leader *leader)
{
	for (const Worker *worker = leader->workers; worker < leader->workers + leader->count; worker++)
	{
		shm_mq_detach(worker->to);
		shm_mq_detach(worker->from);
		mem_free(worker->unsent.data);
	}
	WaitForParallelWorkersToFinish(leader->context);
}

static void
require_alive(const Leader *leader, bool alive)
{
	if (alive)
		return;
	wait_for_exits(leader);
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("lost connection to parallel worker"));
}

/* There may be fewer than were asked for, or none. */
static void
start_workers(Leader *leader, int wanted)
{
	const Embedding *embedding = leader->embedding;

	EnterParallelMode();

	ParallelContext *context = CreateParallelContext("pgshape", "pgshape_embed_worker", wanted);

	shm_toc_estimate_chunk(&context->estimator, wanted * QUEUES_BYTES);
	shm_toc_estimate_keys(&context->estimator, 1);
	InitializeParallelDSM(context);

	char *queues = shm_toc_allocate(context->toc, wanted * QUEUES_BYTES);

	shm_toc_insert(context->toc, QUEUES_KEY, queues);
	for (int w = 0; w < wanted; w++)
	{
		shm_mq_set_sender(shm_mq_create(queue_at(queues, w, false), ROW_QUEUE_BYTES), MyProc);
		shm_mq_set_receiver(shm_mq_create(queue_at(queues, w, true), EXAMPLE_QUEUE_BYTES), MyProc);
	}
	LaunchParallelWorkers(context);
	leader->context = context;
	leader->count = context->nworkers_launched;
	leader->workers = palloc(leader->count * sizeof(Worker));
	for (int w = 0; w < leader->count; w++)
	{
		BackgroundWorkerHandle *handle = context->worker[w].bgwhandle;

		leader->workers[w] = (Worker){
			shm_mq_attach(queue_at(queues, w, false), context->seg, handle),
			shm_mq_attach(queue_at(queues, w, true), context->seg, handle),
			.unsent = make_pair(&embedding->plan, sizeof(ExamplePlan), embedding->encoder_bytes)};
	}
}

static size_t
take_row(Leader *leader)
{
	report_progress("embedding", leader->next, leader->end);
	return leader->next++;
}

/* Returns true once nothing is left to send. */
static bool
flush(const Leader *leader, Worker *worker)
{
	if (!worker->unsent.data)
		return true;

	shm_mq_result result =
		shm_mq_send(worker->to, worker->unsent.size, worker->unsent.data, true, true);

	require_alive(leader, result != SHM_MQ_DETACHED);
	if (result == SHM_MQ_WOULD_BLOCK)
		return false;
	mem_free(worker->unsent.data);
	worker->unsent = (Bytes){0};
	return true;
}

/* A worker has its next row at hand, except at the end, when another may be free sooner. */
static void
feed(Leader *leader, Worker *worker)
{
	const Corpus *corpus = leader->embedding->corpus;

	while (flush(leader, worker) && worker->pending < 2 &&
		   leader->end - leader->next > (size_t) worker->pending * leader->count)
	{
		ScratchMark mark = scratch_mark();
		size_t row = worker->rows[worker->pending++] = take_row(leader);

		worker->unsent =
			make_pair(&corpus->rows[row].hash, sizeof(uint64_t), corpus_input(corpus, row).bytes);
		scratch_release(mark);
	}
}

/* Returns false if no worker has anything left to do. */
static bool
serve_workers(Leader *leader)
{
	bool busy = false;

	for (Worker *worker = leader->workers; worker < leader->workers + leader->count; worker++)
	{
		shm_mq_result result;
		size_t size;
		void *message;

		while ((result = shm_mq_receive(worker->from, &size, &message, true)) == SHM_MQ_SUCCESS)
			if (size > 0)
				embedding_keep(
					leader->embedding, worker->rows[0], *(const Head *) message,
					(Bytes){(const uint8_t *) message + sizeof(Head), size - sizeof(Head)});
			else
			{
				worker->rows[0] = worker->rows[1];
				worker->pending--;
			}
		require_alive(leader, result == SHM_MQ_WOULD_BLOCK);
		feed(leader, worker);
		busy |= worker->pending > 0;
	}
	return busy;
}

static void
embed_own_row(Leader *leader)
{
	Embedding *embedding = leader->embedding;
	ScratchMark mark = scratch_mark();
	size_t row = take_row(leader);
	RowExamples examples = row_examples_begin(embedding->encoder, &embedding->plan,
											  corpus_input(embedding->corpus, row).bytes,
											  embedding->corpus->rows[row].hash);

	while (row_examples_next(&examples))
	{
		embedding_keep(embedding, row, examples.head, examples.numbers);
		(void) serve_workers(leader);
	}
	scratch_release(mark);
}

static void
stop_workers(Leader *leader)
{
	while (serve_workers(leader))
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH, 0, PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
	wait_for_exits(leader);
	DestroyParallelContext(leader->context);
	ExitParallelMode();
}

void
embed_in_parallel(Embedding *embedding)
{
	Leader leader = {embedding, .end = embedding->corpus->count};
	bool allowed =
		max_parallel_workers_per_gather > 0 && !IsParallelWorker() && ActiveSnapshotSet();
	TimestampTz start = GetCurrentTimestamp();

	while (leader.next < leader.end)
	{
		embed_own_row(&leader);

		size_t left = leader.end - leader.next;
		double row_ms = (double) (GetCurrentTimestamp() - start) / 1000 / (double) leader.next;

		if (allowed && !leader.context && left > 1 && row_ms * (double) left > LEAST_JOB_MS)
			start_workers(&leader, (int) Min((size_t) max_parallel_workers_per_gather, left - 1));
	}
	if (leader.context)
		stop_workers(&leader);
}
