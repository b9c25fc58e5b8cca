/*
 * One file on its way into the table: the transaction that it needs next, and what follows from
 * that transaction's end. A value and its vector are replaced together or not at all, and a
 * transaction that fails is followed by one that records why.
 */
#pragma once

#include "client/plan.h"
#include "client/table.h"

#define MAX_STATEMENTS 5

typedef struct Transfer
{
	Task *task;
	Statement statements[MAX_STATEMENTS]; /* of the next transaction */
	int count;                            /* 0 once it has ended */

	Parcel parcel; /* without its contents, once they are packed */
	Blob data;
	char *stamp, *main_name, *file_name, *error;
	ContentDigest digest;
	bool same_content; /* as the row's */
	bool transient;    /* the error says nothing of the next load */
} Transfer;

/* Reads the file, if that is needed. */
Transfer transfer_begin(const Load *load, Task *task);

/* All but DURABLE. */
void transfer_parameters(const Transfer *transfer, const char *values[PARAMETER_COUNT]);

void transfer_committed(Transfer *transfer);

/* Takes the error over; or returns false if the fault is not the file's, and the load must stop. */
bool transfer_failed(const Load *load, Transfer *transfer, Statement statement,
					 const PGresult *result, char *error);

void transfer_free(Transfer *transfer);
