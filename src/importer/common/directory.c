#include "importer/common/directory.h"

#include "base/digest.h"

typedef struct DirectoryEntry
{
	const char *group, *name;
	void *item;
} DirectoryEntry;

static DirectoryEntry *
find_entry(const Directory *directory, const char *group, const char *name)
{
	for (size_t slot = hash64(name, strlen(name), hash64(group, strlen(group), 0));; slot++)
	{
		DirectoryEntry *entry = &directory->entries[slot & (directory->capacity - 1)];

		if (!entry->name || (strcmp(entry->name, name) == 0 && strcmp(entry->group, group) == 0))
			return entry;
	}
}

void **
directory_item(Directory *directory, const char *group, const char *name)
{
	if (2 * directory->count >= directory->capacity)
	{
		size_t capacity = MAX(2 * directory->capacity, 64);
		Directory larger = {mem_zero(capacity, sizeof(DirectoryEntry)), directory->count, capacity};

		for (size_t i = 0; i < directory->capacity; i++)
			if (directory->entries[i].name)
				*find_entry(&larger, directory->entries[i].group, directory->entries[i].name) =
					directory->entries[i];
		mem_free(directory->entries);
		*directory = larger;
	}

	DirectoryEntry *entry = find_entry(directory, group, name);

	if (!entry->name)
	{
		entry->group = copy_text(group);
		entry->name = copy_text(name);
		directory->count++;
	}
	return &entry->item;
}
