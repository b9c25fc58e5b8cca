#include "pg/label.h"

#include "mb/pg_wchar.h"

const char *
label_from_server(const char *text)
{
	return pg_server_to_any(text, (int) strlen(text), PG_UTF8);
}

const char *
label_to_server(const char *label)
{
	return pg_any_to_server(label, (int) strlen(label), PG_UTF8);
}

const char *
argument_label(FunctionCallInfo fcinfo, int n)
{
	return label_from_server(ARG_STRING(n));
}

Datum
label_datum(const char *label)
{
	return CStringGetTextDatum(label_to_server(label));
}

Datum
return_best_label(FunctionCallInfo fcinfo, const Scores *scores)
{
	if (scores->best == NO_LABEL)
		PG_RETURN_NULL();
	return label_datum(scores->labels.names[scores->best]);
}

void
verify_labels(const Labels *labels)
{
	for (int i = 0; i < labels->count; i++)
		pg_verify_mbstr(PG_UTF8, labels->names[i], (int) strlen(labels->names[i]), false);
}
