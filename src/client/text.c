/* Strings from malloc(). */
#include "client/client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

void *
allocated(void *pointer)
{
	if (!pointer)
		die("out of memory");
	return pointer;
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
