/* Strings and arrays from malloc(). The core's allocator serves one thread, and a load has many. */
#pragma once

#include "client/common/report.h"

#include <stdlib.h>

typedef struct Strings
{
	const char **items;
	size_t count;
} Strings;

/* The bytes of a file. */
typedef struct Blob
{
	char *data;
	size_t size;
} Blob;

/* Dies if the pointer is NULL. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that has only ever grown by this call. */
void *with_room(void *array, size_t count, size_t size);

#define APPEND(array, count, item)                                                                 \
	((array) = with_room(array, count, sizeof(__typeof__(*(array)))), (array)[(count)++] = (item))

char *text_of(const char *format, ...) PRINTF_LIKE(1);

/* With \xNN for control characters and for bytes that are not UTF-8, or ASCII. */
char *printable(const char *text, bool ascii_only);

/* In any letter case. */
bool ends_with(const char *text, const char *ending);

/* What follows the last slash, or all of the path. */
const char *base_name(const char *path);
