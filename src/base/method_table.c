#include "base/method_table.h"

__attribute__((noreturn)) static void
reject_name(const MethodTable *table, const char *name, size_t length)
{
	const char *hint = "The choices are";

	for (const void *const *method = table->methods; *method; method++)
		hint = text_printf("%s %s%s", hint, ((const MethodHead *) *method)->name,
						   method[1] ? "," : ".");
	fail_hint(BAD_ARGUMENT, hint, "unknown %s \"%.*s\"", table->option, (int) length, name);
}

static const void *
find(const MethodTable *table, const char *name, size_t length)
{
	for (const void *const *method = table->methods; *method; method++)
	{
		const MethodHead *head = *method;

		if (strlen(head->name) == length && memcmp(head->name, name, length) == 0)
			return head;
	}
	reject_name(table, name, length);
}

const void *
method_named(const MethodTable *table, const char *name)
{
	return find(table, name, strlen(name));
}

int
methods_named(const MethodTable *table, const char *names, const void **out)
{
	for (int count = 0; count < table->most_chosen; names++)
	{
		size_t length = strcspn(names, table->most_chosen > 1 ? "+" : "");

		out[count++] = find(table, names, length);
		names += length;
		if (*names == '\0')
			return count;
	}
	fail(PAST_LIMIT, "option \"%s\" can join at most %d names", table->option, table->most_chosen);
}
