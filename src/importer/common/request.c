#include "importer/common/request.h"

#include <ctype.h>
#include <stdlib.h>

/* The reference as seen from the folder of `from`, with "." and ".." taken out. */
static char *
joined_path(const char *from, const char *reference)
{
	char *steps = text_printf("%.*s%s", (int) (base_name(from) - from), from, reference);
	char *path = mem_zero(strlen(steps) + 2, 1), *end = path;

	for (char *step; (step = strsep(&steps, "/\\"));)
		if (strcmp(step, "..") == 0 && end > path)
			*(end = strrchr(path, '/')) = '\0';
		else if (step[0] && strcmp(step, ".") != 0)
			end = stpcpy(stpcpy(end, "/"), step);
	return path;
}

char *
uri_path(const char *uri)
{
	char *path = mem_zero(strlen(uri) + 1, 1);

	for (char *out = path; *uri; uri++)
		if (*uri == '%' && isxdigit((uint8_t) uri[1]) && isxdigit((uint8_t) uri[2]))
		{
			*out++ = (char) strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
			uri += 2;
		}
		else
			*out++ = *uri;
	return path;
}

Companion
read_companion(const Request *request, const char *from, const char *reference)
{
	const char *tried[] = {reference, base_name(reference)};

	for (size_t i = 0; request->archive && i < COUNT_OF(tried); i++)
	{
		const char *path = archive_find(request->archive, joined_path(from, tried[i]));

		if (path)
			return (Companion){path, archive_unpack(request->archive, path)};
	}
	fail_hint(UNSUPPORTED,
			  "Load their folder with \"pgshape load\", or read a ZIP archive that holds both.",
			  "file refers to the outside file \"%.200s\", which did not come with it", reference);
}
