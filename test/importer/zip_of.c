#include "importer/zip_of.h"

#include <stdlib.h>
#include <zip.h>

Bytes
zip_of(size_t count, const char *const names[], const Bytes contents[])
{
	zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
	zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
	zip_stat_t facts;

	zip_source_keep(memory);
	for (size_t i = 0; i < count; i++)
		if (zip_file_add(zip, names[i],
						 zip_source_buffer(zip, contents[i].data, contents[i].size, 0), 0) < 0 ||
			zip_set_file_compression(zip, i, ZIP_CM_DEFLATE, 1) != 0)
			abort();
	if (zip_close(zip) != 0 || zip_source_stat(memory, &facts) != 0 || zip_source_open(memory) != 0)
		abort();

	uint8_t *data = mem_alloc(facts.size, 1);

	if (zip_source_read(memory, data, facts.size) != (zip_int64_t) facts.size)
		abort();
	(void) zip_source_close(memory);
	zip_source_free(memory);
	return (Bytes){data, facts.size};
}
