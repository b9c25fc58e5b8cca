#include "client/common/script.h"

#include <stdio.h>

static void
put_statement(FILE *sql, const char *script, const char *name, const Target *target,
			  const char *given)
{
	char *heading = text_of("-- name: %s\n", name);
	const char *at = strstr(script, heading), *end = at ? strstr(at, ";\n") : NULL;

	if (!end)
		die("this program lacks its statement \"%s\"", name);
	at += strlen(heading);
	free(heading);
	for (const char *mark; (mark = memchr(at, '@', (size_t) (end - at)));)
	{
		char *word = text_of("%.*s", (int) strcspn(mark + 1, "@"), mark + 1);

		(void) fwrite(at, 1, (size_t) (mark - at), sql);
		if (strcmp(word, "schema") == 0)
			(void) fputs(target->schema, sql);
		else if (strcmp(word, "table") == 0)
			(void) fputs(target->table, sql);
		else if (strcmp(word, "catalog") == 0)
			(void) fprintf(sql, "%s::regclass", target->literal);
		else if (given && strcmp(word, "given") == 0)
			(void) fputs(given, sql);
		else
			put_statement(sql, script, word, target, given);
		at = mark + strlen(word) + 2;
		free(word);
	}
	(void) fwrite(at, 1, (size_t) (end - at), sql);
}

char *
script_sql(const char *script, const char *name, const Target *target, const char *given)
{
	Blob text;
	FILE *sql = allocated(open_memstream(&text.data, &text.size));

	put_statement(sql, script, name, target, given);
	return allocated(fclose(sql) == 0 ? text.data : NULL);
}
