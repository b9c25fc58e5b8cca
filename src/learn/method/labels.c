#include "learn/method/labels.h"

#include <stdlib.h>

void
write_labels(Writer *writer, const Labels *labels)
{
	write_u32(writer, labels->count);
	write_bytes(writer, labels->text);
}

static Labels
split(Bytes text, int count)
{
	Labels labels = {count, mem_alloc(count, sizeof(char *)), text};
	const char *name = (const char *) text.data;

	for (int i = 0; i < count; i++, name += strlen(name) + 1)
		labels.names[i] = name;
	return labels;
}

Labels
read_labels(Reader *reader, int most)
{
	int count = read_int(reader, 1, most);
	Bytes text = read_bytes(reader);
	size_t ends = 0;

	for (size_t i = 0; i < text.size; i++)
		ends += text.data[i] == 0;
	if (ends != (size_t) count || text.data[text.size - 1] != 0)
		reader_reject(reader, "the labels do not match their count");

	Labels labels = split(text, count);

	for (int i = 0; i < count; i++)
	{
		if (strlen(labels.names[i]) > MAX_LABEL_BYTES)
			reader_reject(reader, "a label is too long");
		if (i > 0 && strcmp(labels.names[i - 1], labels.names[i]) >= 0)
			reader_reject(reader, "the labels are repeated or out of order");
	}
	return labels;
}

bool
labels_equal(const Labels *a, const Labels *b)
{
	return a->text.size == b->text.size && memcmp(a->text.data, b->text.data, a->text.size) == 0;
}

static int
compare_to_name(const void *name, const void *item)
{
	return strcmp(name, *(const char *const *) item);
}

int
labels_find(const Labels *labels, const char *name)
{
	const char **found =
		bsearch(name, labels->names, labels->count, sizeof(char *), compare_to_name);

	return found ? (int) (found - labels->names) : -1;
}

static int
insert(LabelSet *set, int position, const char *name)
{
	size_t length = strlen(name);

	if (length > MAX_LABEL_BYTES)
		fail(PAST_LIMIT, "a label of %zu bytes is past the limit of %d", length, MAX_LABEL_BYTES);
	if (set->count == set->most)
		fail(PAST_LIMIT, "there are more than %d different labels", set->most);
	set->entries = mem_grow(set->entries, &set->capacity, set->count + 1, sizeof(*set->entries));
	memmove(set->entries + position + 1, set->entries + position,
			(set->count - position) * sizeof(*set->entries));
	set->entries[position] = (struct LabelEntry){mem_copy(name, length + 1, 1), set->count};
	set->text_bytes += length + 1;
	return set->count++;
}

int
label_set_add(LabelSet *set, const char *name)
{
	int low = 0;

	for (int high = set->count; low < high;)
	{
		int middle = (low + high) / 2;
		int order = strcmp(name, set->entries[middle].name);

		if (order == 0)
			return set->entries[middle].number;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return insert(set, low, name);
}

Labels
label_set_labels(const LabelSet *set)
{
	char *text = mem_alloc(set->text_bytes, 1);
	char *end = text;

	for (int i = 0; i < set->count; i++)
		end = stpcpy(end, set->entries[i].name) + 1;
	return split((Bytes){(const uint8_t *) text, set->text_bytes}, set->count);
}
