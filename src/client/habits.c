#include "client/habits.h"

#include "client/labels.h"

static void
count_precedent(Habits *habits, const Reading *reading)
{
	if (reading && reading->alone)
		return;
	for (size_t i = 0; i < habits->count; i++)
		if (habits->precedents[i].reading == reading)
		{
			habits->precedents[i].rows++;
			return;
		}
	APPEND(habits->precedents, habits->count, ((Precedent){reading, 1}));
}

/* Boyer and Moore's vote: it finds a majority if there is one, and else one of the names. */
static const char *
leading_encoder(const Row *rows, size_t count, bool in_folder)
{
	const char *leader = NULL;
	size_t lead = 0;

	for (const Row *row = rows; row < rows + count; row++)
		if (row->encoder && row->has_vector && row->in_folder == in_folder)
		{
			leader = lead > 0 ? leader : row->encoder;
			lead = strcmp(leader, row->encoder) == 0 ? lead + 1 : lead - 1;
		}
	return leader;
}

/* Each row that lies in a folder counts for or against. */
static long
votes_for_labels(const Row *rows, size_t count, bool in_folder)
{
	long votes = 0;

	for (const Row *row = rows; row < rows + count; row++)
	{
		char *label = row->in_folder == in_folder ? label_of(row->path) : NULL;

		if (label)
			votes += row->label && strcmp(row->label, label) == 0 ? 1 : -1;
		free(label);
	}
	return votes;
}

Habits
find_habits(const Row *rows, size_t count)
{
	const char *encoder = leading_encoder(rows, count, true);
	long votes = votes_for_labels(rows, count, true);
	Habits habits = {.encoder = encoder ? encoder : leading_encoder(rows, count, false),
					 .labels = (votes != 0 ? votes : votes_for_labels(rows, count, false)) > 0};

	/* A row with no value teaches nothing: its options may be what made it fail. */
	for (const Row *row = rows; row < rows + count; row++)
	{
		const Reading *reading = row->stamp.reading;

		if (row->has_value && row->in_folder)
			count_precedent(&habits, reading);
		if (row->has_value && reading && json_object_size(reading->options) > 0)
			habits.example = reading;
	}
	return habits;
}

/* Options that were given for some files outrank those that were given for all. */
static int
narrowness(const Reading *reading)
{
	return reading ? 2 * (reading->include.count > 0) + (reading->exclude.count > 0) : 0;
}

const Reading *
usual_reading(const Habits *habits, const char *path)
{
	const Precedent *best = NULL;

	for (const Precedent *next = habits->precedents; next < habits->precedents + habits->count;
		 next++)
	{
		int lead = best ? narrowness(next->reading) - narrowness(best->reading) : 1;

		if ((!next->reading || reading_covers(next->reading, path)) &&
			(lead > 0 || (lead == 0 && next->rows > best->rows)))
			best = next;
	}
	return best ? best->reading : reading_of(NULL);
}
