#include "client/sync.h"

#include "client/common/linked.h"
#include "client/common/script.h"
#include "client/files/presence.h"
#include "client/files/selection.h"
#include "client/labels.h"
#include "client/moves.h"

LINK_TEXT(sync_sql, "sync.sql");

/* No file's path starts so. Rows wait there while they trade names, which must stay unique. */
#define PARKED "/"

typedef struct Sync
{
	const Load *load;
	const Library *library;
	Changes changes;
	json_t *parks, *moves, *unmarks, *marks, *prunes; /* the rows for each statement */
	Synced synced;
} Sync;

static PGresult *
run_named(const Sync *sync, const char *name, const char *first, const char *second)
{
	char *sql = script_sql(sync_sql, name, &sync->load->target,
						   sync->synced.can_mark ? "missing IS NOT NULL" : "false");
	PGresult *result = run(sync->load->connection, sql, first, second, NULL);

	free(sql);
	return result;
}

static Entry
entry_at(const PGresult *rows, int i)
{
	return (Entry){PQgetvalue(rows, i, 0),    PQgetvalue(rows, i, 1), field_or_null(rows, i, 2),
				   field_or_null(rows, i, 3), PQgetvalue(rows, i, 4), field_is_true(rows, i, 5)};
}

static void
list_row(json_t *list, const char *folder, const char *path)
{
	(void) json_array_append_new(list, json_pack("{ss ss}", "folder", folder, "path", path));
}

static void
list_move(Sync *sync, const Entry *entry, const Folder *folder, const File *file, const char *label)
{
	char *from = text_of("%s%s", entry->changed ? PARKED : "", entry->path);

	if (entry->changed)
		(void) json_array_append_new(
			sync->parks, json_pack("{ss ss ss ss}", "folder", entry->folder, "path", entry->path,
								   "new_path", from, "digest", entry->digest));
	(void) json_array_append_new(sync->moves,
								 json_pack("{ss ss ss ss ss?}", "folder", entry->folder, "path",
										   from, "new_folder", folder->name, "new_path", file->path,
										   "new_label", label));
	if (entry->marked)
		list_row(sync->unmarks, folder->name, file->path);
	free(from);
}

/* Whether the listing would have the file, if it were there. Patterns saw it with no escapes. */
static bool
is_in_scope(const Arguments *arguments, const Folder *folder, const char *path)
{
	if (arguments->include.count + arguments->exclude.count > 0 && has_escapes(path))
		return false;
	for (size_t i = 0; i < folder->scopes.count; i++)
	{
		size_t length = strlen(folder->scopes.items[i]);

		if (strncmp(path, folder->scopes.items[i], length) == 0 && !is_hidden(path + length) &&
			is_selected(arguments->include, arguments->exclude, path + length))
			return true;
	}
	return false;
}

static void
note_if_gone(Sync *sync, Entry entry, const char *location, const char *path)
{
	Presence presence = presence_of(location, path);

	entry.unmounted = presence == PERHAPS_UNMOUNTED;
	if (presence == ABSENT ||
		(entry.in_scope &&
		 (entry.unmounted || (presence == ONLY_A_LISTING_TELLS && !sync->library->incomplete))))
		APPEND(sync->changes.gone, sync->changes.gone_count, entry);
}

static void
note_if_changed(Sync *sync, Entry entry, const Folder *folder, const File *file)
{
	if (stamp_parse(entry.stamp, file, "").current)
		return;
	entry.changed = true;
	entry.arrival = sync->changes.arrival_count;
	APPEND(sync->changes.gone, sync->changes.gone_count, entry);
	APPEND(sync->changes.arrivals, sync->changes.arrival_count, ((Arrival){folder, file}));
}

/* A file that was loaded with a folder within this one brings its row along. */
static void
compare_folder(Sync *sync, const Folder *folder)
{
	const Arguments *arguments = sync->load->arguments;
	const PGresult *rows =
		run_named(sync, "folder_entries", folder->name, arguments->folder ? "false" : "true");
	bool *has_row = allocated(calloc(folder->count, sizeof(bool)));

	for (int i = 0; i < PQntuples(rows); i++)
	{
		Entry entry = entry_at(rows, i);
		const char *inner = entry.folder + strlen(folder->name);
		char *path = *inner ? text_of("%s/%s", inner + 1, entry.path) : text_of("%s", entry.path);
		const File *file = find_file(folder, path);

		entry.in_scope = !file && is_in_scope(arguments, folder, path);
		if (entry.in_scope)
			note_if_gone(sync, entry, folder->location, path);
		else if (file && *inner && !has_row[file - folder->files])
			list_move(sync, &entry, folder, file, NULL);
		else if (file && entry.marked)
			list_row(sync->unmarks, entry.folder, entry.path);
		if (file && !*inner)
			note_if_changed(sync, entry, folder, file);
		if (file)
			has_row[file - folder->files] = true;
		free(path);
	}
	for (size_t i = 0; i < folder->count; i++)
		if (!has_row[i])
			APPEND(sync->changes.arrivals, sync->changes.arrival_count,
				   ((Arrival){folder, &folder->files[i]}));
	free(has_row);
}

/*
 * A file may have come from a folder that is not being loaded. But that may be another machine's,
 * and the file a copy. So it must also have kept its size and its time, as a move leaves them. For
 * a file with no time on record, as in an archive, another of its folder must have.
 */
static void
look_elsewhere(Sync *sync)
{
	json_t *states = allocated(json_array());

	for (size_t i = 0; i < sync->changes.arrival_count; i++)
	{
		const File *file = sync->changes.arrivals[i].file;
		const char *state = file->state.text, *time = strchr(state, ' ');

		if (time && !file->source->archive)
			(void) json_array_append_new(
				states, json_stringn(state, (size_t) (strchrnul(time + 1, ' ') - state)));
	}

	char *list = allocated(json_dumps(states, JSON_COMPACT));
	const PGresult *rows = run_named(sync, "entries_by_state", list, NULL);

	for (int i = 0; i < PQntuples(rows); i++)
	{
		Entry entry = entry_at(rows, i);

		if (*entry.folder == '/')
			note_if_gone(sync, entry, entry.folder, entry.path);
	}
	free(list);
	json_decref(states);
}

/* A label that was its folder's follows the file. One that the user set stays. */
static char *
label_after_move(const Entry *entry, const File *file)
{
	int depth = stamp_parse(entry->stamp, NULL, "").label_depth;
	char *before = label_of(entry->path, depth);
	bool follows = before && entry->label && strcmp(before, entry->label) == 0;

	free(before);
	return follows ? label_of(file->path, depth) : NULL;
}

static void
list_changes(Sync *sync, bool prunes)
{
	const Changes *changes = &sync->changes;

	for (size_t i = 0; i < changes->arrival_count; i++)
	{
		const Arrival *arrival = &changes->arrivals[i];

		if (!arrival->origin || arrival->origin == arrival->holder)
			continue;

		char *label = label_after_move(arrival->origin, arrival->file);

		list_move(sync, arrival->origin, arrival->folder, arrival->file, label);
		free(label);
	}
	for (size_t i = 0; i < changes->gone_count; i++)
	{
		const Entry *entry = &changes->gone[i];

		if (entry->moved || !entry->in_scope)
			continue;
		if (prunes && !entry->unmounted)
		{
			list_row(sync->prunes, entry->folder, entry->path);
			continue;
		}
		sync->synced.missing++;
		sync->synced.spared += prunes;
		if (sync->synced.can_mark && !entry->marked)
			list_row(sync->marks, entry->folder, entry->path);
	}
}

/* Takes the list over, and returns the number of rows. An empty one needs no privilege. */
static size_t
apply(const Sync *sync, const char *name, json_t *list)
{
	char *text = allocated(json_dumps(list, JSON_COMPACT));
	PGresult *result = json_array_size(list) > 0 ? run_named(sync, name, text, NULL) : NULL;
	size_t count = result ? strtoull(PQcmdTuples(result), NULL, 10) : 0;

	PQclear(result);
	free(text);
	json_decref(list);
	return count;
}

static void
apply_changes(Sync *sync)
{
	PQclear(run(sync->load->connection, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL));
	PQclear(run_named(sync, "lock", NULL, NULL));
	(void) apply(sync, "park", sync->parks);
	sync->synced.moved = apply(sync, "move", sync->moves);
	sync->synced.back = apply(sync, "unmark", sync->unmarks);
	(void) apply(sync, "mark", sync->marks);
	sync->synced.pruned = apply(sync, "prune", sync->prunes);
	PQclear(run(sync->load->connection, "COMMIT", NULL));
}

static char *
outer_folder_in_table(void *arg, const char *name)
{
	return first_field(run_named(arg, "outer_folder", name, NULL));
}

Synced
sync_rows(const Load *load, Library *library)
{
	Sync sync = {.load = load,
				 .library = library,
				 .parks = json_array(),
				 .moves = json_array(),
				 .unmarks = json_array(),
				 .marks = json_array(),
				 .prunes = json_array(),
				 .synced.can_mark = has_column(load->connection, load->target.table, "missing")};

	if (!load->arguments->folder)
		join_folders(library, outer_folder_in_table, &sync);
	for (size_t i = 0; i < library->count; i++)
		if (library->folders[i].count > 0)
			compare_folder(&sync, &library->folders[i]);
	if (sync.changes.arrival_count > 0)
		look_elsewhere(&sync);

	/* A file that was not seen, or not read, may be one of those that seem gone. */
	bool saw_all = find_moves(load, &sync.changes) && !library->incomplete;

	list_changes(&sync, load->arguments->prune && saw_all);
	sync.synced.held_back = load->arguments->prune && !saw_all && sync.synced.missing > 0;
	apply_changes(&sync);
	free(sync.changes.gone);
	free(sync.changes.arrivals);
	return sync.synced;
}
