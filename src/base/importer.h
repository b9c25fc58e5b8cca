/*
 * Runs a job on untrusted bytes in an importer: a child process that holds large third-party
 * parsers, and that can do nothing but read its request, compute and reply. pgshape_importer reads
 * meshes, pgshape_cad those that need OpenCASCADE, and pgshape_images images. The main.c of each
 * lists its jobs.
 *
 * The child gets one socket as its standard input and output. It reads a RequestHeader, the file
 * and the archive. It writes a ReplyHeader, and a body of the kind that the header names.
 */
#pragma once

#include "base/bytes.h"

#define REPLY_MAGIC 0x70736870
#define MAX_MEMBER_PATH 1024
#define MAX_NOTICES 10 /* from one job */

typedef struct ImportOptions
{
	bool parts;            /* the distinct parts are wanted, and not one mesh */
	double tolerance;      /* how far a mesh may be from an exact surface; 0 for the default */
	double tolerance_unit; /* in metres; 0 for the file's own unit */
} ImportOptions;

typedef struct RequestHeader
{
	char job[16];
	char path[MAX_MEMBER_PATH];
	ImportOptions options;
	uint64_t file_size, archive_size, packed_size;
} RequestHeader;

typedef struct ImportRequest
{
	const char *job;
	Bytes file;
	ImportOptions options;

	/* If the file came out of a ZIP archive: that archive, which holds the files it refers to. */
	Bytes archive;

	/* The file's path in that archive. For the job "zip", the member to read. May be NULL. */
	const char *path;

	/* If the file was unpacked, the size of what the user sent, which bounds its growth. */
	size_t packed_size;
} ImportRequest;

typedef enum ReplyKind
{
	REPLY_VALUE,    /* an encoded mesh, or an image as a NumPy file */
	REPLY_FAILURE,  /* a Failure */
	REPLY_PARTS,    /* see formats/mesh/parts.h */
	REPLY_UNPACKED, /* a file for another reader: MAX_MEMBER_PATH bytes of path, then its bytes */
	REPLY_NOTICE,   /* text for the user, after which the reply is still to come */
} ReplyKind;

typedef struct ReplyHeader
{
	uint32_t magic;
	uint32_t kind;
	uint64_t size; /* at most MAX_VALUE_BYTES */
} ReplyHeader;

typedef struct Reply
{
	ReplyKind kind;
	Bytes body;
} Reply;

/* The time that a job may take: a minute, and a second for each 250 kB. */
static inline double
importer_seconds(size_t input_size)
{
	return 60 + (double) input_size / 250e3;
}

/*
 * Returns the reply, in memory from mem_alloc(), or fails as the job did. The caller must validate
 * the body, since a hostile file may have taken the child over. A crash or an overrun is an
 * OUTSIDE_FAULT, and a program that cannot run a SERVER_FAULT. However this ends, the child is
 * gone.
 */
Reply ask_importer(const ImportRequest *request);

/* The same, with another program or deadline. */
Reply ask_importer_at(const char *path, const ImportRequest *request, double seconds);

/* For a job of pgshape_images, which takes no options and returns a value. */
Bytes run_importer(const char *job, Bytes file);

/* Fails if the reply is malformed, or tells of a failure. */
Reply importer_reply(ReplyHeader header, Bytes body);

__attribute__((noreturn)) void reject_reply(void);
