/* ZIP archives on disk, through libzip. Nothing is ever unpacked to a file. */
#pragma once

#include "client/common/text.h"

#include <pthread.h>
#include <zip.h>

typedef struct Member
{
	char *name; /* with slashes, and none at its start */
	uint64_t index, size, packed_size;
	uint32_t checksum;
} Member;

typedef struct Archive
{
	char *location;
	Member *members; /* regular files only, in order of name in any letter case */
	size_t count;
	uint64_t size;
	pthread_mutex_t lock; /* guards zip */
	zip_t *zip;           /* NULL unless it is kept open */
} Archive;

/* Reads the directory. On failure returns NULL, and an error from malloc(). */
Archive *archive_list(const char *location, char **error);

/* The member of just that name, or else of that name in another letter case, or NULL. */
const Member *archive_find(const Archive *archive, const char *name);

/* Returns NULL, or an error from malloc(). Any thread may call it. */
char *archive_read(Archive *archive, const Member *member, Blob *content);
