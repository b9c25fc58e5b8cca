/*
 * ZIP archives, deflated by zlib. libzip compresses a whole archive in one call, which a cancel
 * could leave only by leaking its memory, so the few headers are written here.
 */
#pragma once

#include "formats/text/output.h"

typedef struct ZipMember
{
	const char *name;
	Bytes data;
} ZipMember;

/* The output is empty at first. The same members give the same bytes: no time is recorded. */
void write_zip(Output *out, const ZipMember *members, size_t count);
