#include "client/common/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>
#include <wchar.h>

void *
allocated(void *pointer)
{
	if (!pointer)
		die("out of memory");
	return pointer;
}

/* The room doubles whenever the count reaches a power of two. */
void *
with_room(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : allocated(reallocarray(array, MAX(2 * count, 1), size));
}

char *
text_of(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return allocated(text);
}

char *
printable(const char *text, bool ascii_only)
{
	char *result = allocated(malloc(4 * strlen(text) + 1)), *out = result;

	while (*text)
	{
		wchar_t c;
		size_t size = mbrtowc(&c, text, strnlen(text, 4), &(mbstate_t){0});

		if (size <= 4 && c >= ' ' && (c < 0x7f || (!ascii_only && c >= 0xa0 && c <= 0x10ffff)))
		{
			out = mempcpy(out, text, size);
			text += size;
		}
		else
			out += sprintf(out, "\\x%02x", (uint8_t) *text++);
	}
	*out = '\0';
	return result;
}

bool
ends_with(const char *text, const char *ending)
{
	size_t length = strlen(text), tail = strlen(ending);

	return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}

const char *
base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}
