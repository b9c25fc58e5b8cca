#include "client/habits.h"

#include "client/labels.h"

static void
count_precedent(Habits *habits, const Reading *reading, const char *path)
{
	size_t i = 0;

	if (reading && reading->alone)
		return;
	while (i < habits->count && habits->precedents[i].reading != reading)
		i++;
	if (i == habits->count)
		APPEND(habits->precedents, habits->count, ((Precedent){reading}));
	APPEND(habits->precedents[i].paths.items, habits->precedents[i].paths.count, path);
}

static int
compare_paths(const void *a, const void *b)
{
	return strcmp(*(const char *const *) a, *(const char *const *) b);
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
		char *label =
			row->in_folder == in_folder ? label_of(row->path, row->stamp.label_depth) : NULL;

		if (label)
			votes += row->label && strcmp(row->label, label) == 0 ? 1 : -1;
		free(label);
	}
	return votes;
}

static int
leading_label_depth(const Row *rows, size_t count)
{
	int leader = DEFAULT_LABEL_DEPTH;
	size_t lead = 0;

	for (const Row *row = rows; row < rows + count; row++)
		if (row->in_folder && row->has_value)
		{
			leader = lead > 0 ? leader : row->stamp.label_depth;
			lead = leader == row->stamp.label_depth ? lead + 1 : lead - 1;
		}
	return leader;
}

Habits
find_habits(const Row *rows, size_t count)
{
	const char *encoder = leading_encoder(rows, count, true);
	long votes = votes_for_labels(rows, count, true);
	Habits habits = {.encoder = encoder ? encoder : leading_encoder(rows, count, false),
					 .label_depth = leading_label_depth(rows, count),
					 .labels = (votes != 0 ? votes : votes_for_labels(rows, count, false)) > 0};

	/* A row with no value teaches nothing: its options may be what made it fail. */
	for (const Row *row = rows; row < rows + count; row++)
	{
		const Reading *reading = row->stamp.reading;

		if (row->has_value && row->in_folder)
			count_precedent(&habits, reading, row->path);
		if (row->has_value && reading && json_object_size(reading->options) > 0)
			habits.example = reading;
	}
	for (size_t i = 0; i < habits.count; i++)
		qsort((void *) habits.precedents[i].paths.items, habits.precedents[i].paths.count,
			  sizeof(char *), compare_paths);
	return habits;
}

/* Options that were given for some files outrank those that were given for all. */
static int
narrowness(const Reading *reading)
{
	return reading ? 2 * (reading->include.count > 0) + (reading->exclude.count > 0) : 0;
}

static int
compare_start(const void *start, const void *path)
{
	return strncmp(start, *(const char *const *) path, strlen(start));
}

/* The length of the longest folder of the path that holds one of its rows. */
static int
closeness(const Precedent *precedent, const char *path)
{
	int length = 0;

	for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
	{
		char *folder = text_of("%.*s", (int) (slash + 1 - path), path);

		if (bsearch(folder, (const void *) precedent->paths.items, precedent->paths.count,
					sizeof(char *), compare_start))
			length = (int) strlen(folder);
		free(folder);
	}
	return length;
}

const Reading *
usual_reading(const Habits *habits, const char *path)
{
	const Precedent *best = NULL;

	for (size_t i = 0; i < habits->count; i++)
	{
		const Precedent *next = &habits->precedents[i];
		int lead = best ? narrowness(next->reading) - narrowness(best->reading) : 1;

		/* A subfolder may have been loaded by itself, with options of its own. */
		lead = lead != 0 ? lead : closeness(next, path) - closeness(best, path);
		if ((!next->reading || reading_covers(next->reading, path)) &&
			(lead > 0 || (lead == 0 && next->paths.count > best->paths.count)))
			best = next;
	}
	return best ? best->reading : reading_of(NULL);
}
