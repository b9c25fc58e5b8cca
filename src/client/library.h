/* The files under a folder, and what the table already knows of each. */
#pragma once

#include "client/client.h"

typedef struct File
{
	char *location; /* to open it by */
	char *path;     /* below the folder, and fit to be stored */
	char *label;    /* NULL unless labels are wanted and it lies in a folder */
	size_t size;
	char *stamp; /* changes with its size, its time, or the reader's options */

	/* What is left to do. */
	const char *old_digest; /* if the content still has it, it need not be sent */
	bool check, relabel, embed;
} File;

typedef struct Library
{
	File *files; /* in order of path */
	size_t count;
	size_t ignored;  /* files of other kinds */
	bool incomplete; /* a folder could not be listed */
} Library;

/* Follows links, and passes over hidden files and folders. */
Library list_library(const Arguments *arguments, uint64_t options_hash, bool ascii_only);

File *find_file(const Library *library, const char *path);
