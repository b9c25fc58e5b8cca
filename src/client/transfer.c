#include "client/transfer.h"

#include "client/common/core.h"

static void
add(Transfer *transfer, Statement statement)
{
	transfer->statements[transfer->count++] = statement;
}

static void
begin_transaction(Transfer *transfer)
{
	transfer->count = 0;
	add(transfer, BEGIN);
	add(transfer, LOCK);
}

static void
transaction_of(Transfer *transfer, Statement first, bool with_second, Statement second)
{
	begin_transaction(transfer);
	add(transfer, first);
	if (with_second)
		add(transfer, second);
	add(transfer, COMMIT);
}

static bool
has_statement(const Transfer *transfer, Statement statement)
{
	for (int i = 0; i < transfer->count; i++)
		if (transfer->statements[i] == statement)
			return true;
	return false;
}

/* Takes the error over. A lasting one gets a stamp, so that the next load lets the file be. */
static void
record_failure(const Load *load, Transfer *transfer, char *error)
{
	transfer->error = printable(error, load->ascii_only);
	free(error);
	free(transfer->stamp);
	transfer->stamp = transfer->transient ? NULL
										  : stamp_text(&transfer->parcel, transfer->task->reading,
													   transfer->task->label_depth, load->versions);
	transaction_of(transfer, STORE_FAILURE, false, 0);
}

static void
keep_value(Transfer *transfer)
{
	const Task *task = transfer->task;
	bool touch = task->label || transfer->stamp;

	if (!touch && !task->embed && !task->clear_error)
		return;
	begin_transaction(transfer);
	if (touch)
		add(transfer, TOUCH);
	if (task->embed || task->clear_error)
		add(transfer, task->embed ? EMBED : CLEAR_ERROR);
	add(transfer, COMMIT);
}

typedef struct Choice
{
	Content content;
	Bytes file;
	const char *name;
} Choice;

static void
choose_format(void *arg)
{
	const Choice *choice = arg;

	(void) format_to_read(choice->content, choice->file, choice->name);
}

/*
 * A file in a format that nothing here reads need not travel. Its content has the last word, since
 * files get misnamed. Returns the error that the server would give, or NULL.
 */
static char *
refusal_of(const Load *load, const Transfer *transfer)
{
	const Format *format = transfer->task->file->format;
	Choice choice = {load->target.kind->content,
					 {(uint8_t *) transfer->data.data, transfer->data.size},
					 transfer->file_name};
	Failure failure;

	if (!format || !format->refusal || json_object_get(transfer->task->reading->options, "format"))
		return NULL;
	if (call_core(choose_format, &choice, &failure) || failure.kind != UNSUPPORTED)
		return NULL;
	return text_of("%s. %s", failure.message, failure.hint);
}

static void
replace_value(const Load *load, Transfer *transfer)
{
	const Task *task = transfer->task;

	transfer->file_name = format_hint(task->file->path);
	transfer->data = parcel_pack(&transfer->parcel, &transfer->main_name);

	char *refusal = refusal_of(load, transfer);

	transfer->task->outcome.unreadable = refusal != NULL;
	if (refusal)
		record_failure(load, transfer, refusal);
	else
		transaction_of(transfer, STORE, task->encoder != NULL, EMBED);
}

static void
look_at_file(const Load *load, Transfer *transfer)
{
	const Task *task = transfer->task;
	const Row *row = task->row;
	Parcel *parcel = &transfer->parcel;
	char *error =
		parcel_read(parcel, task->file->source, task->file->name, load->follows_references);

	if (!error)
	{
		ContentDigest digest = parcel_digest(parcel, 0);
		ContentDigest as_stored =
			row->stamp.old_hash ? parcel_digest(parcel, row->stamp.old_hash) : digest;

		transfer->same_content = row->digest && strcmp(row->digest, as_stored.text) == 0;
		if (task->reading)
		{
			transfer->digest = digest;
			transfer->stamp = stamp_text(parcel, task->reading, task->label_depth, NULL);
		}
	}

	bool stays = transfer->same_content && !task->send;

	transfer->task->outcome.blocked = !error && !stays && task->obstacle;
	if (error || transfer->task->outcome.blocked)
	{
		transfer->transient = true;
		record_failure(load, transfer, error ? error : text_of("%s", task->obstacle));
		return;
	}
	if (stays && !row->has_value)
	{
		free(transfer->stamp);
		transfer->stamp = task->reading
							  ? stamp_text(parcel, task->reading, task->label_depth, load->versions)
							  : NULL;
	}
	if (stays)
		keep_value(transfer);
	else
		replace_value(load, transfer);
}

Transfer
transfer_begin(const Load *load, Task *task)
{
	Transfer transfer = {task};

	if (task->look)
		look_at_file(load, &transfer);
	else
		keep_value(&transfer);
	for (Piece *piece = transfer.parcel.pieces;
		 piece < transfer.parcel.pieces + transfer.parcel.count; piece++)
	{
		free(piece->content.data);
		piece->content = (Blob){0};
	}
	return transfer;
}

void
transfer_parameters(const Transfer *transfer, const char *values[PARAMETER_COUNT])
{
	const Task *task = transfer->task;

	values[FOLDER] = task->folder;
	values[PATH] = task->file->path;
	values[LABEL] = task->label;
	values[STAMP] = transfer->stamp;
	values[DIGEST] = transfer->stamp ? transfer->digest.text : NULL;
	values[DATA] = transfer->data.data;
	values[FILE_NAME] = transfer->file_name;
	values[MAIN_NAME] = transfer->main_name;
	values[ERROR_TEXT] = transfer->error;

	/* With its error, the encoder's name tells the next load not to try again. */
	values[ENCODER] = transfer->transient ? NULL : task->encoder;
}

void
transfer_committed(Transfer *transfer)
{
	Outcome *outcome = &transfer->task->outcome;

	outcome->stored = has_statement(transfer, STORE);
	outcome->refused = has_statement(transfer, STORE_FAILURE);
	outcome->embedded = has_statement(transfer, EMBED);
	outcome->failed = transfer->error != NULL;
	transfer->count = 0;
}

/* Bad data, an unsupported feature, a limit, or a crash of the importer. */
static bool
is_fault_of_file(const PGresult *result)
{
	return failed_with(result, "22") || failed_with(result, "0A") || failed_with(result, "54") ||
		   failed_with(result, "38");
}

/* The server may have more to spare next time. With no timeout set, a cancel is a person's. */
static bool
is_past_resources(const Load *load, const PGresult *result)
{
	return failed_with(result, "53200") || (failed_with(result, "57014") && load->has_timeout);
}

bool
transfer_failed(const Load *load, Transfer *transfer, Statement statement, const PGresult *result,
				char *error)
{
	const Task *task = transfer->task;
	bool replacing = has_statement(transfer, STORE);

	transfer->transient = is_past_resources(load, result);
	if ((statement != STORE && statement != EMBED) ||
		!(transfer->transient || is_fault_of_file(result)))
		return false;

	/* The same content could be read before, so the new options are at fault. */
	if (statement == STORE && task->new_options && transfer->same_content && !transfer->transient)
		return false;
	free(transfer->error);
	if (statement == STORE || (replacing && task->row->has_vector))
		record_failure(load, transfer, error);
	else
	{
		transfer->error = printable(error, load->ascii_only);
		free(error);
		transaction_of(transfer, replacing ? STORE : TOUCH, true, EMBED_FAILURE);
	}
	return true;
}

void
transfer_free(Transfer *transfer)
{
	parcel_free(&transfer->parcel);
	free(transfer->data.data);
	free(transfer->stamp);
	free(transfer->main_name);
	free(transfer->file_name);
	free(transfer->error);
}
