#include "base/option_list.h"

/* No table lets more methods be chosen at once. */
#define MOST_CHOSEN 8

void
option_list_add(OptionList *list, const Option *options, const MethodTable *table,
				const void *method)
{
	for (; options && options->name; options++)
	{
		if (list->count == MAX_LISTED_OPTIONS)
			fail(PAST_LIMIT, "the methods have more than %d options", MAX_LISTED_OPTIONS);
		list->items[list->count++] = (ListedOption){options, table, method};
	}
}

void
option_list_add_methods(OptionList *list, const MethodTable *table)
{
	for (int i = 0; i < list->count && table->option; i++)
		if (strcmp(list->items[i].option->name, table->option) == 0)
			list->items[i].chooses = table;
	for (const void *const *method = table->methods; *method; method++)
		option_list_add(list, ((const MethodHead *) *method)->options, table, *method);
}

const Option *
option_list_find(const OptionList *list, const char *name)
{
	for (int i = 0; i < list->count; i++)
		if (strcmp(list->items[i].option->name, name) == 0)
			return list->items[i].option;
	return NULL;
}

void
reject_unknown_option(const char *name)
{
	fail_hint(BAD_ARGUMENT, "Check its spelling. Option names are in lower case.",
			  "unknown option \"%.63s\"", name);
}

void
reject_idle_option(const char *name, const char *reason)
{
	fail_detail(BAD_ARGUMENT, reason, "Leave it out.", "option \"%s\" would have no effect", name);
}

/* The choice that leaves the option's method out, or NULL. */
static const Setting *
excluding_choice(const ListedOption *listed, const Settings *choices)
{
	const MethodTable *table = listed->table;
	const Setting *choice = table && table->option ? settings_find(choices, table->option) : NULL;
	const void *chosen[MOST_CHOSEN];

	for (int i = choice ? methods_named(table, choice->text, chosen) : 0; i > 0; i--)
		if (chosen[i - 1] == listed->method)
			return NULL;
	return choice;
}

__attribute__((noreturn)) static void
reject_other_methods_option(const OptionList *list, const Settings *choices, const char *name)
{
	const char *owners = NULL;
	const Setting *choice = NULL;

	for (const ListedOption *listed = list->items; listed < list->items + list->count; listed++)
		if (strcmp(listed->option->name, name) == 0)
		{
			const char *owner =
				text_printf("%s \"%s\"", listed->table->option, listed->method->name);

			owners = owners ? text_printf("%s or %s", owners, owner) : owner;
			choice = excluding_choice(listed, choices);
		}
	if (!choice)
		reject_unknown_option(name);
	reject_idle_option(name,
					   text_printf("It is for %s, and not for \"%s\".", owners, choice->text));
}

/* Of the options with the setting's name that may apply, the first to take it, or else the last. */
static const ListedOption *
option_for(const OptionList *list, const Settings *choices, const Setting *setting)
{
	const ListedOption *found = NULL;

	for (const ListedOption *listed = list->items; listed < list->items + list->count; listed++)
		if (strcmp(listed->option->name, setting->name) == 0 && !excluding_choice(listed, choices))
		{
			found = listed;
			if (!listed->table || option_accepts(listed->option, setting->text))
				break;
		}
	if (!found)
		reject_other_methods_option(list, choices, setting->name);
	return found;
}

void
options_check(const OptionList *list, const Settings *choices, Settings *given)
{
	for (Setting *setting = given->items; setting < given->items + given->count; setting++)
	{
		const ListedOption *listed = option_for(list, choices, setting);
		const void *chosen[MOST_CHOSEN];

		*setting = option_parse(listed->option, setting->text);
		if (listed->chooses)
			(void) methods_named(listed->chooses, setting->text, chosen);
	}
}

const char *
option_switched_off(const Option *option, const Settings *resolved)
{
	const Setting *needed = option->only_with ? settings_find(resolved, option->only_with) : NULL;

	if (!needed || needed->number != 0)
		return NULL;
	return text_printf("It needs option \"%s\", which is %s.", needed->name, needed->text);
}
