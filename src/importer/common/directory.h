/* A hash table of items, by a group and a name within it. */
#pragma once

#include "base/base.h"

/* Start one with {0}. */
typedef struct Directory
{
	struct DirectoryEntry *entries;
	size_t count, capacity; /* the capacity is a power of two */
} Directory;

static inline char *
copy_text(const char *text)
{
	return mem_copy(text, strlen(text) + 1, 1);
}

/* The place of the item, which is NULL at first. It is valid until the next call. */
void **directory_item(Directory *directory, const char *group, const char *name);
