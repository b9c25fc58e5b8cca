/* The table that a load fills: the statements that bring its rows up to date. */
#pragma once

#include "client/common/database.h"
#include "client/reading.h"

/* Makes it a new catalog, unless it is there. Several loads may do so at once. */
void create_table(PGconn *connection, const Target *target);

typedef enum RowColumn
{
	ROW_IN_FOLDER,
	ROW_PATH,
	ROW_LABEL,
	ROW_STAMP,
	ROW_DIGEST,
	ROW_ENCODER,
	ROW_VECTOR_DIGEST, /* of its encoder */
	ROW_HAS_VALUE,
	ROW_HAS_VECTOR,
	ROW_HAS_ERROR,
} RowColumn;

/* The rows of the folder, and a sample of the others. */
PGresult *fetch_rows(PGconn *connection, const Target *target, const char *folder);

/* Dies if the reader refuses the options, so that a slip in one is not blamed on the files. */
void check_options(PGconn *connection, const Target *target, const Reading *reading);

/* Every statement on a row takes all of these, in this order. */
typedef enum Parameter
{
	FOLDER,
	PATH,
	LABEL, /* NULL keeps the row's */
	STAMP,
	DIGEST,
	DATA,
	FILE_NAME, /* as a hint at the format */
	MAIN_NAME, /* if the data is an archive that the client packed */
	ERROR_TEXT,
	ENCODER,
	DURABLE, /* whether the commit waits for the disk: "off", or NULL for the server's setting */
	PARAMETER_COUNT,
} Parameter;

typedef enum Statement
{
	BEGIN,
	LOCK,          /* so that a wait for the row is not taken for a slow file */
	STORE,         /* replaces the value, and drops the vector */
	STORE_FAILURE, /* sets the error, and leaves a value with all that describes it */
	TOUCH,         /* brings the stamp, the digest and the label up to date */
	CLEAR_ERROR,
	EMBED,
	EMBED_FAILURE,
	COMMIT,
} Statement;

/* From malloc(). STORE needs the reading, and EMBED the encoder. */
char *statement_sql(PGconn *connection, const Target *target, Statement statement,
					const Reading *reading, const char *encoder, bool packed);
