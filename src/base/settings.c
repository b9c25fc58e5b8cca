#include "base/settings.h"

#include <stdio.h>
#include <stdlib.h>

static void
copy_text(char *to, size_t room, const char *text, const char *name)
{
	size_t length = strlen(text);

	if (length >= room)
		fail(BAD_ARGUMENT, "name or value of option \"%.63s\" is longer than %zu bytes", name,
			 room - 1);
	memcpy(to, text, length + 1);
}

static Setting
unchecked(const char *name, const char *text)
{
	Setting setting = {.kind = OPTION_TEXT};

	copy_text(setting.name, sizeof(setting.name), name, name);
	copy_text(setting.text, sizeof(setting.text), text, name);
	return setting;
}

static void
store(Settings *settings, Setting setting)
{
	const Setting *old = settings_find(settings, setting.name);

	if (!old && settings->count == MAX_SETTINGS)
		fail(PAST_LIMIT, "more than %d options", MAX_SETTINGS);
	settings->items[old ? old - settings->items : settings->count++] = setting;
}

void
settings_put(Settings *settings, const char *name, const char *text)
{
	store(settings, unchecked(name, text));
}

/* One spelling for each number, so that 1 and 1.0 give the same model. */
static void
spell_number(Setting *setting, double number)
{
	(void) snprintf(setting->text, sizeof(setting->text), "%.15g", number);
	setting->number = strtod(setting->text, NULL);
}

void
settings_put_number(Settings *settings, const char *name, double number)
{
	Setting setting = unchecked(name, "");

	spell_number(&setting, number);
	store(settings, setting);
}

void
settings_suggest(Settings *settings, const char *pairs)
{
	Setting pair;
	int used;

	for (; sscanf(pairs, " %31[^=]=%63s%n", pair.name, pair.text, &used) == 2; pairs += used)
		if (!settings_find(settings, pair.name))
			settings_put(settings, pair.name, pair.text);
}

bool
settings_equal(const Settings *a, const Settings *b)
{
	bool equal = a->count == b->count;

	for (int i = 0; equal && i < a->count; i++)
		equal = strcmp(a->items[i].name, b->items[i].name) == 0 &&
				strcmp(a->items[i].text, b->items[i].text) == 0;
	return equal;
}

const Setting *
settings_find(const Settings *settings, const char *name)
{
	for (int i = 0; i < settings->count; i++)
		if (settings->items[i].name[0] == name[0] && strcmp(settings->items[i].name, name) == 0)
			return &settings->items[i];
	return NULL;
}

const Option *
option_find(const Option *table, const char *name)
{
	for (; table && table->name; table++)
		if (strcmp(table->name, name) == 0)
			return table;
	return NULL;
}

static bool
is_choice(const char *choices, const char *text)
{
	for (size_t length;; choices += length + 1)
	{
		length = strcspn(choices, "|");
		if (length == strlen(text) && memcmp(choices, text, length) == 0)
			return true;
		if (choices[length] == '\0')
			return false;
	}
}

static const char *
choices_of(const Option *option)
{
	return option->kind == OPTION_FLAG ? "true|false" : option->choices;
}

bool
option_accepts(const Option *option, const char *text)
{
	if (option->kind == OPTION_FLAG || option->kind == OPTION_TEXT)
		return !choices_of(option) || is_choice(choices_of(option), text);

	char *end;
	double number = strtod(text, &end);

	return end != text && *end == '\0' && number >= option->min && number <= option->max &&
		   (option->kind == OPTION_NUMBER || number == floor(number));
}

Setting
option_parse(const Option *option, const char *text)
{
	Setting setting = unchecked(option->name, text);

	if (!option_accepts(option, text))
	{
		if (choices_of(option))
			fail(BAD_ARGUMENT, "option \"%s\" must be one of %s, not \"%s\"", option->name,
				 choices_of(option), text);
		fail(BAD_ARGUMENT, "option \"%s\" must be %s from %.10g to %.10g, not \"%s\"", option->name,
			 option->kind == OPTION_INTEGER ? "an integer" : "a number", option->min, option->max,
			 text);
	}
	setting.kind = option->kind;
	if (option->kind == OPTION_FLAG)
		setting.number = strcmp(text, "true") == 0;
	else if (option->kind != OPTION_TEXT)
		spell_number(&setting, strtod(text, NULL));
	return setting;
}

void
settings_resolve(Settings *resolved, const Settings *given, const Option *table)
{
	for (; table && table->name; table++)
	{
		const Setting *setting = settings_find(given, table->name);

		if (setting || table->fallback)
			store(resolved, option_parse(table, setting ? setting->text : table->fallback));
	}
}

static const Setting *
required(const Settings *settings, const char *name)
{
	const Setting *setting = settings_find(settings, name);

	if (!setting)
		fail(BAD_ARGUMENT, "option \"%s\" is not set", name);
	return setting;
}

int
setting_int(const Settings *settings, const char *name)
{
	return (int) required(settings, name)->number;
}

double
setting_number(const Settings *settings, const char *name)
{
	return required(settings, name)->number;
}

bool
setting_flag(const Settings *settings, const char *name)
{
	return required(settings, name)->number != 0;
}

const char *
setting_text(const Settings *settings, const char *name)
{
	return required(settings, name)->text;
}

bool
setting_is(const Settings *settings, const char *name, const char *text)
{
	return strcmp(setting_text(settings, name), text) == 0;
}

void
write_settings(Writer *writer, const Settings *settings)
{
	write_u32(writer, settings->count);
	for (int i = 0; i < settings->count; i++)
	{
		write_string(writer, settings->items[i].name);
		write_string(writer, settings->items[i].text);
	}
}

void
read_settings(Reader *reader, Settings *settings)
{
	settings->count = 0;
	for (int left = read_int(reader, 0, MAX_SETTINGS); left > 0; left--)
	{
		const char *name = read_string(reader);

		settings_put(settings, name, read_string(reader));
	}
}
