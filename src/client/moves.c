#include "client/moves.h"

/* The entries that have a new file's content. */
typedef struct Twins
{
	Entry *first, *end;
} Twins;

/* Of a row that was found twice, the entry that is in scope comes first. */
static int
compare_entries(const void *first, const void *second)
{
	const Entry *a = first, *b = second;
	int order = strcmp(a->digest, b->digest);

	order = order != 0 ? order : strcmp(a->folder, b->folder);
	order = order != 0 ? order : strcmp(a->path, b->path);
	return order != 0 ? order : b->in_scope - a->in_scope;
}

static void
sort_gone(Changes *changes)
{
	Entry *gone = changes->gone;
	size_t kept = 1;

	qsort(gone, changes->gone_count, sizeof(Entry), compare_entries);
	for (size_t i = 1; i < changes->gone_count; i++)
		if (strcmp(gone[i].folder, gone[kept - 1].folder) != 0 ||
			strcmp(gone[i].path, gone[kept - 1].path) != 0)
			gone[kept++] = gone[i];
	changes->gone_count = kept;
	for (Entry *entry = gone; entry < gone + kept; entry++)
		if (entry->changed)
			changes->arrivals[entry->arrival].holder = entry;
}

static int
compare_digest(const void *digest, const void *entry)
{
	return strcmp(digest, ((const Entry *) entry)->digest);
}

static Twins
twins_of(const Changes *changes, const char *digest)
{
	Entry *gone = changes->gone,
		  *one = bsearch(digest, gone, changes->gone_count, sizeof(Entry), compare_digest);
	Twins twins = {one, one};

	while (one && twins.first > gone && compare_digest(digest, twins.first - 1) == 0)
		twins.first--;
	while (one && twins.end < gone + changes->gone_count && compare_digest(digest, twins.end) == 0)
		twins.end++;
	return twins;
}

/* Version 0.1.0 seeded a digest with a hash of the options. */
static uint64_t *
digest_seeds(const Changes *changes, size_t *count)
{
	uint64_t *seeds = NULL;

	for (size_t i = 0; i < changes->gone_count; i++)
	{
		uint64_t seed = stamp_parse(changes->gone[i].stamp, NULL, "").old_hash;
		size_t known = 0;

		while (known < *count && seeds[known] != seed)
			known++;
		if (known == *count)
			APPEND(seeds, *count, seed);
	}
	return seeds;
}

/* A renamed folder leaves the end of a path as it was, and a renamed file the start. */
static size_t
likeness(const char *a, const char *b)
{
	size_t a_length = strlen(a), b_length = strlen(b), start = 0, end = 0;

	while (a[start] && a[start] == b[start])
		start++;
	while (end < MIN(a_length, b_length) && a[a_length - 1 - end] == b[b_length - 1 - end])
		end++;
	return start + end;
}

static void
choose_origin(Arrival *arrival, Twins twins, bool same_name, bool changed_too)
{
	const char *path = arrival->file->path;
	Entry *best = NULL;
	size_t best_score = 0;

	for (Entry *entry = twins.first; entry < twins.end; entry++)
	{
		if (entry->moved || (entry->changed && !changed_too) ||
			(same_name && strcmp(base_name(entry->path), base_name(path)) != 0))
			continue;

		/* Of two that are as alike, one that has only now gone is the likelier. */
		size_t score = 2 * likeness(entry->path, path) + !entry->marked;

		if (!best || score > best_score)
		{
			best = entry;
			best_score = score;
		}
	}
	if (best)
		best->moved = true;
	arrival->origin = best;
}

/* Among identical files, those that kept their name choose first. */
static void
choose_origins(Changes *changes, const Twins *twins, bool changed_too)
{
	for (int same_name = 1; same_name >= 0; same_name--)
		for (size_t i = 0; i < changes->arrival_count; i++)
			if (!changes->arrivals[i].origin && (changed_too || !changes->arrivals[i].holder))
				choose_origin(&changes->arrivals[i], twins[i], same_name, changed_too);
}

/* The row then keeps its name, so the move that would have taken that is off too, and so on. */
static void
call_off(Changes *changes, Arrival *arrival)
{
	while (arrival && arrival->origin)
	{
		Entry *origin = arrival->origin;

		origin->moved = false;
		arrival->origin = NULL;
		arrival = origin->changed ? &changes->arrivals[origin->arrival] : NULL;
	}
}

/*
 * A revision keeps its row. It looks like a move where it was saved over the old file from another
 * name, and where the old file was first put aside under a new one.
 */
static void
call_off_revisions(Changes *changes)
{
	for (size_t i = 0; i < changes->arrival_count; i++)
	{
		Arrival *arrival = &changes->arrivals[i];
		const Entry *origin = arrival->origin;
		bool saved_over = arrival->holder && !arrival->holder->moved;
		bool put_aside = !arrival->holder && origin && origin->changed &&
						 !changes->arrivals[origin->arrival].origin;

		if (saved_over || put_aside)
			call_off(changes, arrival);
	}
}

bool
find_moves(const Load *load, Changes *changes)
{
	if (changes->gone_count == 0 || changes->arrival_count == 0)
		return true;
	sort_gone(changes);

	size_t seed_count = 0;
	uint64_t *seeds = digest_seeds(changes, &seed_count);
	Twins *twins = allocated(calloc(changes->arrival_count, sizeof(Twins)));
	bool all_read = true;

	for (size_t i = 0; i < changes->arrival_count; i++)
	{
		Arrival *arrival = &changes->arrivals[i];
		const File *file = arrival->file;
		Parcel parcel;
		char *error = parcel_read(&parcel, file->source, file->name, load->follows_references);

		for (size_t seed = 0; !error && !twins[i].first && seed < seed_count; seed++)
			twins[i] = twins_of(changes, parcel_digest(&parcel, seeds[seed]).text);
		if (arrival->holder && twins[i].first < twins[i].end &&
			strcmp(twins[i].first->digest, arrival->holder->digest) == 0)
		{
			arrival->origin = arrival->holder;
			arrival->origin->moved = true;
		}
		all_read &= !error || arrival->holder;
		free(error);
		parcel_free(&parcel);
	}
	choose_origins(changes, twins, true);
	call_off_revisions(changes);
	choose_origins(changes, twins, false);
	free(twins);
	free(seeds);
	return all_read;
}
