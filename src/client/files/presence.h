/* Whether a row's file is still there. */
#pragma once

#include "client/common/text.h"

typedef enum Presence
{
	PERHAPS_THERE, /* it is, or its folder cannot be searched */
	ABSENT,
	PERHAPS_UNMOUNTED,    /* the nearest thing on its path is an empty folder, or a dead link */
	ONLY_A_LISTING_TELLS, /* it lay in an archive, or its stored name is not its true one */
} Presence;

/* `path` is as the table stores it, below the folder or the archive at `location`. */
Presence presence_of(const char *location, const char *path);

/* Whether printable() may have changed it. */
static inline bool
has_escapes(const char *stored)
{
	return strstr(stored, "\\x") != NULL;
}
