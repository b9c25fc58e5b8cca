/* What the table already knows of a folder's files. */
#pragma once

#include "client/encoders.h"
#include "client/stamp.h"

/* What the steps of a load share. */
typedef struct Load
{
	const Arguments *arguments;
	PGconn *connection;
	Target target;
	Encoders encoders;
	const char *versions; /* of this program and of the extension */
	bool ascii_only;      /* is what the database can store */
	bool has_timeout;
	bool follows_references;
} Load;

typedef struct Row
{
	const File *file; /* NULL unless it is being loaded */
	const char *path, *label, *digest;
	bool in_folder, has_value, has_vector, has_error;
	Stamp stamp;           /* its reading is NULL if 0.1.0 used options that cannot be found out */
	const char *encoder;   /* that made its vector, or failed to; NULL if none or not known */
	bool vector_outdated;  /* that name now stands for another encoder */
	bool encoder_recorded; /* the column says so too */
} Row;

/* The folder's rows, and a sample of the others. They last until the program ends. */
Row *read_rows(Load *load, const Folder *folder, size_t *count);
