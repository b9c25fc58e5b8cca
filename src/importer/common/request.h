/* A request, as a job sees it. */
#pragma once

#include "base/importer.h"
#include "importer/common/archive.h"

typedef struct Request
{
	const char *job;
	Bytes file;
	const char *path; /* as in ImportRequest, but never NULL */
	ImportOptions options;
	size_t packed_size; /* of what the user sent */
	Archive *archive;   /* that the file came out of, or NULL */
} Request;

/* It runs in the sandbox, so it cannot open files, load libraries or start threads. */
typedef Reply Job(const Request *request);

/*
 * The path in the archive of the file that the one at `from` names as `reference`; one file always
 * has one path. It is looked for from that file's folder, and then by its last part in that folder,
 * since programs write their own machine's paths. Either slash parts folders. Fails, and names the
 * file, if there is no archive or it is not there.
 */
const char *companion_path(const Request *request, const char *from, const char *reference);

/* A URI with each %XX made a byte. */
char *uri_path(const char *uri);
