/* The files that the command line names: under folders, in ZIP archives, or one by one. */
#pragma once

#include "client/common/arguments.h"
#include "client/files/source.h"

typedef struct File
{
	const Source *source;
	char *name;           /* within the source */
	char *path;           /* below the folder, and fit to be stored */
	const Format *format; /* by its name; NULL only if it was named by itself */
	bool named;           /* on the command line, by itself */
	uint64_t size;
	State state;
} File;

/* A folder or an archive on the command line, or the folder of a file there. */
typedef struct Folder
{
	char *location;
	char *name; /* as the table records it */
	const Source *source;
	File *files; /* in order of path */
	size_t count;
	Strings scopes; /* the starts of the paths under which all was listed, and something found */
} Folder;

typedef struct Library
{
	const Arguments *arguments;
	const Kind *kind;
	bool ascii_only; /* what the table can store */
	Folder *folders;
	size_t count;
	size_t files;    /* in all of them */
	size_t ignored;  /* files of other kinds */
	size_t excluded; /* files and folders that the patterns left out */
	size_t nested;   /* archives in archives, which are not opened */
	bool incomplete; /* something could not be listed */
} Library;

/* Follows links, and passes over hidden files and folders. */
Library list_library(const Arguments *arguments, const Kind *kind, bool ascii_only);

/*
 * Moves the files of a folder into one that holds it, so that a file has one row however it is
 * named. That is a folder of the library, or the one that `outer_name` gives, from malloc().
 */
void join_folders(Library *library, char *(*outer_name)(void *arg, const char *name), void *arg);

const File *find_file(const Folder *folder, const char *path);
