/* The client's search for the files that a model refers to. */
#include "client/files/references.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A path that climbs must say so at its start, where the client looks. */
static void
check_path(const char *path)
{
	while (strncmp(path, "../", 3) == 0)
		path += 3;
	if (*path == '/' || strchr(path, '\\') || strstr(path, "/../") || ends_with(path, "/.."))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Strings names = find_references((Bytes){data, size});

	for (size_t i = 0; i < names.count; i++)
	{
		char *path = referred_path("a/b.stp", names.items[i]);

		check_path(path);
		free(path);
	}
	free_strings(names);
	return 0;
}
