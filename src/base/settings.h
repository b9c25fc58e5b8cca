/*
 * Options by name. Each method declares the options that it reads in a table of its own; a model
 * stores the value of every option that applied, so a later change of default cannot alter it.
 */
#pragma once

#include "base/bytes.h"

#define MAX_SETTINGS 64
#define MAX_SETTING_TEXT 64

typedef enum OptionKind
{
	OPTION_INTEGER,
	OPTION_NUMBER,
	OPTION_FLAG,
	OPTION_TEXT,
} OptionKind;

/* A table of these ends with {0}. */
typedef struct Option
{
	const char *name;
	OptionKind kind;
	const char *fallback;  /* the default, as a user would type it; NULL leaves the option unset */
	double min, max;       /* for integers and numbers */
	const char *choices;   /* for text: "a|b|c", or NULL for any */
	const char *only_with; /* an option that leaves this one no effect when it is 0 or false */
} Option;

typedef struct Setting
{
	char name[MAX_SETTING_TEXT / 2];
	char text[MAX_SETTING_TEXT];
	OptionKind kind; /* OPTION_TEXT until resolved */
	double number;
} Setting;

/* Start one with {0}. */
typedef struct Settings
{
	int count;
	Setting items[MAX_SETTINGS];
} Settings;

/* Adds or replaces a setting, unchecked. */
void settings_put(Settings *settings, const char *name, const char *text);

/* The same for a number. */
void settings_put_number(Settings *settings, const char *name, double number);

/* Adds those of "name=value name=value ..." that are not set yet. */
void settings_suggest(Settings *settings, const char *pairs);

/* Whether they hold the same names and texts, in the same order. */
bool settings_equal(const Settings *a, const Settings *b);

/* These return NULL if the name is not there. A table may be NULL. */
const Setting *settings_find(const Settings *settings, const char *name);
const Option *option_find(const Option *table, const char *name);

/* Whether the text is a valid value of the option. option_parse() fails if it is not. */
bool option_accepts(const Option *option, const char *text);
Setting option_parse(const Option *option, const char *text);

/* Adds each option of the table to *resolved: its checked value in *given, or else its default. */
void settings_resolve(Settings *resolved, const Settings *given, const Option *table);

/* The values of resolved settings. */
int setting_int(const Settings *settings, const char *name);
double setting_number(const Settings *settings, const char *name);
bool setting_flag(const Settings *settings, const char *name);
const char *setting_text(const Settings *settings, const char *name);
bool setting_is(const Settings *settings, const char *name, const char *text);

/* What is read back must be resolved again, which checks it. */
void write_settings(Writer *writer, const Settings *settings);
void read_settings(Reader *reader, Settings *settings);
