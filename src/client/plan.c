#include "client/plan.h"

#include "client/habits.h"
#include "client/labels.h"
#include "client/table.h"

#define UNKNOWN_OPTIONS                                                                            \
	"pgshape 0.1.0 loaded this folder with options that it did not record. Give them once more "   \
	"as they were, or give all that you now want together with --force."
#define UNKNOWN_ENCODER                                                                            \
	"file was not reloaded, since no named encoder can make its vector again. Give --vectors or "  \
	"--encoder, or set vec to NULL."

/* An error that came from embed(), and not from a reload. */
static bool
failed_to_embed(const Row *row)
{
	return row->has_error && row->has_value && !row->has_vector && row->encoder;
}

static void
choose_reading(Task *task, const Arguments *arguments, const Habits *habits)
{
	const Row *row = task->row;
	const Reading *before =
		row->has_value ? row->stamp.reading : usual_reading(habits, task->file->path);
	bool given = arguments->options.count > 0;

	if (!before && given != arguments->force)
		die(UNKNOWN_OPTIONS);
	if (before || given)
		task->reading =
			reading_with_given(before ? before : reading_of(NULL), arguments, task->file->named);
	else
		task->obstacle = UNKNOWN_OPTIONS;
}

static void
choose_encoder(Task *task, const Arguments *arguments, const Habits *habits)
{
	const Row *row = task->row;

	if (arguments->vectors)
		task->encoder = arguments->encoder ? arguments->encoder : BUILT_IN_ENCODER;
	else
		task->encoder = row->has_vector ? row->encoder : habits->encoder;
	if (row->has_vector && !task->encoder)
		task->obstacle = UNKNOWN_ENCODER;
	if (!task->encoder || !row->has_value)
		return;
	if (!row->encoder || strcmp(row->encoder, task->encoder) != 0)
		task->embed = true;
	else if (row->has_vector)
		task->embed = row->vector_outdated || (arguments->vectors && !row->encoder_recorded);
	else
		task->embed = arguments->retry;
}

/* Only --labels replaces a label, since the user may have corrected it. */
static void
choose_label(Task *task, const Arguments *arguments, const Habits *habits)
{
	const Row *row = task->row;

	task->label_depth = arguments->label_depth != 0 ? arguments->label_depth
						: row->path                 ? row->stamp.label_depth
													: habits->label_depth;

	char *label = arguments->labels || (habits->labels && !row->path)
					  ? label_of(task->file->path, task->label_depth)
					  : NULL;

	if (label && row->label && strcmp(label, row->label) == 0)
		free(label);
	else
		task->label = label;
}

static Task
plan_file(const Arguments *arguments, const Habits *habits, const char *folder, const File *file,
		  const Row *row)
{
	Task task = {folder, file, row};

	choose_reading(&task, arguments, habits);
	choose_encoder(&task, arguments, habits);
	choose_label(&task, arguments, habits);

	bool other_options =
		task.reading &&
		!(row->stamp.reading && json_equal(task.reading->options, row->stamp.reading->options));
	bool rests = row->has_error && row->stamp.failed_as_now && !arguments->retry;

	task.new_options = row->has_value && other_options;
	task.send = arguments->force || other_options || !(row->has_value || rests);
	task.look = task.send || !row->stamp.current || task.label_depth != row->stamp.label_depth;
	task.clear_error = row->has_value && row->has_error && !failed_to_embed(row);
	return task;
}

static void
note_reading(Plan *plan, const Reading *reading)
{
	for (size_t i = 0; i < plan->reading_count; i++)
		if (json_equal(plan->readings[i]->options, reading->options))
			return;
	APPEND(plan->readings, plan->reading_count, reading);
}

static void
plan_folder(Plan *plan, Load *load, const Folder *folder)
{
	static const Row no_row;
	size_t count, without_options = 0;
	const Row *rows = read_rows(load, folder, &count);
	const Row **row_of = allocated(calloc(folder->count, sizeof(const Row *)));
	Habits habits = find_habits(rows, count);

	for (const Row *row = rows; row < rows + count; row++)
		if (row->file)
			row_of[row->file - folder->files] = row;
	for (size_t i = 0; i < folder->count; i++)
	{
		Task task = plan_file(load->arguments, &habits, folder->name, &folder->files[i],
							  row_of[i] ? row_of[i] : &no_row);
		bool has_options = task.reading && json_object_size(task.reading->options) > 0;

		APPEND(plan->tasks, plan->count, task);
		if (task.look && has_options)
			note_reading(plan, task.reading);
		without_options += !row_of[i] && !has_options;
		plan->vectors |= task.encoder != NULL;
	}
	if (without_options > 0 && habits.example && load->arguments->options.count == 0 &&
		!load->arguments->quiet)
		warn("new files are read with no options, since those of other rows (%s) were given for "
			 "other files",
			 options_text(habits.example->options));
	free((void *) row_of);
}

Plan
make_plan(Load *load, const Library *library)
{
	Plan plan = {0};

	for (const Folder *folder = library->folders; folder < library->folders + library->count;
		 folder++)
		if (folder->count > 0)
			plan_folder(&plan, load, folder);
	for (size_t i = 0; i < plan.reading_count; i++)
		check_options(load->connection, &load->target, plan.readings[i]);
	return plan;
}
