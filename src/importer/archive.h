/* ZIP archives in memory, through libzip. */
#pragma once

#include "importer/xml.h"

#include <zip.h>

/* All that is unpacked from one archive may be this many times its size, plus a little. */
#define MAX_EXPANSION 100
#define EXPANSION_ALLOWANCE ((uint64_t) 32 << 20)
#define MAX_UNPACKED_BYTES ((uint64_t) 4 << 30)

typedef struct Archive
{
	zip_t *zip;
	zip_file_t *member; /* the one being read */
	uint64_t allowed, unpacked;
	Bytes result;
} Archive;

/* Names may be in any letter case, and may start with a slash. */
bool archive_has(Archive *archive, const char *name);
void archive_stream_xml(Archive *archive, const char *name, const XmlHandlers *handlers);
