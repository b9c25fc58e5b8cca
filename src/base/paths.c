#include "base/paths.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SLASHES "/\\"

char *
decode_uri(char *uri)
{
	char *out = uri;

	for (const char *at = uri; *at; at++)
		if (*at == '%' && isxdigit((uint8_t) at[1]) && isxdigit((uint8_t) at[2]))
		{
			*out++ = (char) strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
			at += 2;
		}
		else
			*out++ = *at;
	*out = '\0';
	return uri;
}

char *
tidy_path(char *path)
{
	char *end = path;
	size_t depth = 0; /* the steps that a ".." may take back */

	for (const char *step = path; *(step += strspn(step, SLASHES));)
	{
		size_t length = strcspn(step, SLASHES);
		bool climbs = length == 2 && strncmp(step, "..", 2) == 0;

		if (climbs && depth > 0)
		{
			while (end > path && *--end != '/')
				continue;
			depth--;
		}
		else if (length > 1 || *step != '.')
		{
			if (end > path)
				*end++ = '/';
			end = (char *) memmove(end, step, length) + length;
			depth += !climbs;
		}
		step += length;
	}
	*end = '\0';
	return path;
}
