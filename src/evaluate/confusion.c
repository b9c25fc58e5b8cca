#include "evaluate/confusion.h"

#define CONFUSION_VERSION 1

/* Rows are by label number; columns are by that plus 1, with 0 for no prediction. */
struct ConfusionTally
{
	LabelSet labels;
	size_t side;
	int64_t *counts;
};

Confusion
confusion_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "confusion_matrix", CONFUSION_VERSION);
	Confusion confusion = {read_labels(&reader, MAX_CONFUSION_LABELS)};
	int count = confusion.labels.count;

	confusion.counts = read_array(&reader, (size_t) count * (count + 1), sizeof(int64_t));
	reader_close(&reader);
	for (int truth = 0; truth < count; truth++)
		for (int predicted = 0; predicted <= count; predicted++)
			if (confusion_count(&confusion, truth, predicted) < 0)
				reader_reject(&reader, "a count is negative");
	return confusion;
}

int64_t
confusion_count(const Confusion *confusion, int truth, int predicted)
{
	size_t cell = (size_t) truth * (confusion->labels.count + 1) + predicted;
	int64_t count;

	memcpy(&count, (const char *) confusion->counts + cell * sizeof(count), sizeof(count));
	return count;
}

ConfusionTally *
confusion_create(void)
{
	return mem_copy(&(ConfusionTally){.labels.most = MAX_CONFUSION_LABELS}, 1,
					sizeof(ConfusionTally));
}

static int
label_number(ConfusionTally *tally, const char *label)
{
	int number = label_set_add(&tally->labels, label);

	if ((size_t) number + 1 >= tally->side)
	{
		size_t side = MAX(2 * tally->side, 8);
		int64_t *counts = mem_zero(side * side, sizeof(int64_t));

		for (size_t row = 0; row < tally->side; row++)
			memcpy(counts + row * side, tally->counts + row * tally->side,
				   tally->side * sizeof(int64_t));
		mem_free(tally->counts);
		tally->counts = counts;
		tally->side = side;
	}
	return number;
}

void
confusion_add(ConfusionTally *tally, const char *truth, const char *predicted, int64_t count)
{
	int row = label_number(tally, truth);
	int column = predicted ? label_number(tally, predicted) + 1 : 0;
	int64_t *cell = &tally->counts[row * tally->side + column];

	if (__builtin_add_overflow(*cell, count, cell))
		fail(PAST_LIMIT, "a count in the confusion matrix is out of range");
}

void
confusion_merge(ConfusionTally *tally, const Confusion *other)
{
	const Labels *labels = &other->labels;

	for (int truth = 0; truth < labels->count; truth++)
	{
		check_interrupts();
		confusion_add(tally, labels->names[truth], NULL,
					  confusion_count(other, truth, labels->count));
		for (int predicted = 0; predicted < labels->count; predicted++)
			if (confusion_count(other, truth, predicted) > 0)
				confusion_add(tally, labels->names[truth], labels->names[predicted],
							  confusion_count(other, truth, predicted));
	}
}

static void
write_head(Writer *writer, const ConfusionTally *tally)
{
	Labels labels = label_set_labels(&tally->labels);

	write_u32(writer, CONFUSION_VERSION);
	write_labels(writer, &labels);
	mem_free(labels.names);
	mem_free(labels.text.data);
}

size_t
confusion_size(const ConfusionTally *tally)
{
	size_t count = tally->labels.count;
	Writer head = {0};

	write_head(&head, tally);
	mem_free(head.data);
	return head.size + count * (count + 1) * sizeof(int64_t);
}

void
confusion_write(Writer *writer, const ConfusionTally *tally)
{
	const struct LabelEntry *entries = tally->labels.entries;
	int count = tally->labels.count;

	write_head(writer, tally);
	for (int truth = 0; truth < count; truth++)
	{
		const int64_t *row = tally->counts + entries[truth].number * tally->side;

		check_interrupts();
		for (int predicted = 0; predicted < count; predicted++)
			write_u64(writer, row[entries[predicted].number + 1]);
		write_u64(writer, row[0]);
	}
}

Bytes
confusion_encode(const ConfusionTally *tally)
{
	Writer writer = {0};

	confusion_write(&writer, tally);
	return writer_bytes(&writer);
}
