#include "importer/common/request.h"

#include "base/paths.h"
#include "importer/common/directory.h"

char *
uri_path(const char *uri)
{
	return decode_uri(copy_text(uri));
}

const char *
companion_path(const Request *request, const char *from, const char *reference)
{
	const char *tried[] = {reference, base_name(reference)};

	for (size_t i = 0; request->archive && i < COUNT_OF(tried); i++)
	{
		char *joined = text_printf("%.*s%s", (int) (base_name(from) - from), from, tried[i]);
		const char *path = archive_find(request->archive, tidy_path(joined));

		if (path)
			return path;
	}
	fail_hint(UNSUPPORTED,
			  "Load their folder with \"pgshape load\", or read a ZIP archive that holds both.",
			  "file refers to the outside file \"%.200s\", which did not come with it", reference);
}
