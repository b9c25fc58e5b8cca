/* Reading the table that a confusion matrix prints as. */
#include "evaluate/confusion.h"

#include <errno.h>
#include <stdlib.h>

#define SPACES " \t\r\n"

static void
require_syntax(bool valid)
{
	if (!valid)
		fail_hint(BAD_DATA, "Its text form is the table that confusion() prints.",
				  "invalid input syntax for type confusion_matrix");
}

/* Cuts the next word, or quoted string, from the text. */
static char *
next_token(char **text)
{
	char *start = *text + strspn(*text, SPACES), *end = start;

	if (*end == '"')
		for (end++; *end && *end != '"'; end++)
			end += end[0] == '\\' && end[1];
	end += strcspn(end, SPACES);
	require_syntax(end > start);
	*text = end + (*end != '\0');
	*end = '\0';
	return start;
}

static int64_t
parse_count(const char *token)
{
	char *end;

	if (strcmp(token, ".") == 0)
		return 0;
	errno = 0;

	int64_t count = strtoll(token, &end, 10);

	require_syntax(*end == '\0' && errno == 0 && count >= 0);
	return count;
}

Bytes
confusion_parse(char *text, LabelReader *read_label)
{
	int count = 0;

	for (const char *token; strcmp(token = next_token(&text), "NULL") != 0;)
		require_syntax(parse_count(token) == ++count && count <= MAX_CONFUSION_LABELS);
	require_syntax(count > 0 && strlen(text) > (size_t) count * count);

	const char **names = mem_zero(count + 1, sizeof(char *));
	int64_t *cells = mem_alloc((size_t) count * (count + 1), sizeof(int64_t)), *cell = cells;
	ConfusionTally *tally = confusion_create();

	for (int truth = 0; truth < count; truth++)
	{
		check_interrupts();
		require_syntax(parse_count(next_token(&text)) == truth + 1);
		names[truth] = read_label(next_token(&text));
		for (int predicted = 0; predicted <= count; predicted++)
			*cell++ = parse_count(next_token(&text));
	}
	require_syntax(text[strspn(text, SPACES)] == '\0');
	for (int truth = 0; truth < count; truth++)
	{
		check_interrupts();
		for (int predicted = 0; predicted <= count; predicted++, cells++)
			if (*cells > 0 || predicted == count)
				confusion_add(tally, names[truth], names[predicted], *cells);
	}
	return confusion_encode(tally);
}
