#include "client/summary.h"

#include <stdio.h>

/* It failed before, and was left alone. */
static bool
is_resting(const Task *task)
{
	const Outcome *outcome = &task->outcome;

	return task->row->has_error && !task->clear_error && !outcome->stored && !outcome->embedded &&
		   !outcome->failed;
}

static bool
is_unreadable(const Task *task)
{
	const Format *format = task->file->format;

	return task->outcome.unreadable ||
		   (is_resting(task) && !task->row->has_value && format && format->refusal);
}

static void
print_counts(const Library *library, const Plan *plan)
{
	size_t stored = 0, refused = 0, failed = 0, embedded = 0;

	for (const Task *task = plan->tasks; task < plan->tasks + plan->count; task++)
	{
		stored += task->outcome.stored;
		refused += task->outcome.refused;
		failed += task->outcome.failed;
		embedded += task->outcome.embedded;
	}
	printf("%zu loaded, %zu unchanged, %zu failed", stored, plan->count - stored - refused, failed);
	if (plan->vectors)
		printf(", %zu embedded", embedded);
	if (library->excluded > 0)
		printf(", %zu left out by pattern", library->excluded);
	if (library->ignored > 0)
		printf(", %zu of other kinds ignored", library->ignored);
	printf("\n");
}

static void
print_unreadable_formats(const Library *library, const Plan *plan)
{
	for (const Format *format = file_formats; format->name; format++)
	{
		size_t count = 0;

		for (size_t i = 0; format->refusal && i < plan->count; i++)
			count += plan->tasks[i].file->format == format && is_unreadable(&plan->tasks[i]);
		if (count > 0)
			printf("%zu %s file%s cannot be read. %s\n", count, format->title,
				   count == 1 ? "" : "s", format->refusal);
	}
	if (library->nested > 0)
		printf("%zu ZIP file%s within a ZIP file cannot be read. Unpack the outer one.\n",
			   library->nested, library->nested == 1 ? "" : "s");
}

static void
print_failures(const Load *load, const Plan *plan)
{
	size_t kept = 0, resting = 0, failed = 0;

	for (const Task *task = plan->tasks; task < plan->tasks + plan->count; task++)
	{
		kept += task->outcome.refused && task->row->has_value;
		resting += is_resting(task) && !is_unreadable(task);
		failed += task->outcome.failed && !is_unreadable(task);
	}
	if (kept > 0)
		printf("%zu of the failed kept the value that was loaded before.\n", kept);
	if (resting > 0)
		printf("%zu of the unchanged failed before; --retry tries them again.\n", resting);
	if (failed + resting > 0)
		printf("For the causes: SELECT path, error FROM %s WHERE error IS NOT NULL;\n",
			   load->target.table);
}

static void
print_sync(const Load *load, const Synced *synced)
{
	if (synced->moved + synced->back + synced->missing + synced->pruned > 0)
		printf("%zu moved, %zu back, %zu missing, %zu pruned\n", synced->moved, synced->back,
			   synced->missing, synced->pruned);
	if (synced->spared > 0)
		printf("%zu of the missing lay in a folder that is empty, and may be unmounted. To prune "
			   "them, remove it.\n",
			   synced->spared);
	else if (synced->missing > 0 && !load->arguments->prune)
		printf("The rows of missing files are kept; --prune deletes them.\n");
	if (!synced->can_mark && load->target.kind == kinds)
		printf(
			"To search this table, and to mark missing files in it: SELECT catalog_create(%s);\n",
			load->target.literal);
	else if (!synced->can_mark && synced->missing > 0)
		printf("To mark them: SELECT catalog_create(%s, '{\"kind\": \"%s\"}');\n",
			   load->target.literal, load->target.kind->name);
}

void
print_summary(const Load *load, const Library *library, const Plan *plan, const Synced *synced)
{
	print_counts(library, plan);
	print_sync(load, synced);
	for (size_t i = 0; i < plan->reading_count; i++)
		if (!json_equal(plan->readings[i]->options, given_options(load->arguments)))
			printf("Options, with those that the table remembers: %s\n",
				   options_text(plan->readings[i]->options));
	print_unreadable_formats(library, plan);
	print_failures(load, plan);
}
