/*
 * The aggregates accuracy() and confusion(), and the type confusion_matrix. Its text form is a
 * table with a row for each true label, and a column, by number, for each prediction and for NULL:
 *
 *		                1  2 NULL
 *		1 bowl         10  2    .
 *		2 "coffee mug"  . 12    1
 *
 * A label is quoted as in JSON unless it is one plain word.
 */
#include "pg/label.h"

#include "catalog/pg_collation.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/jsonb.h"

#include "learn/confusion.h"
#include "pg/aggregate.h"
#include "pg/rows.h"

#define SPACES " \t\r\n"

/* A longer label pushes only its own row out of line. */
#define WIDEST_LABEL 40

static void
validate_confusion(Bytes bytes)
{
	Confusion confusion = confusion_decode(bytes);

	verify_labels(&confusion.labels);
}

SQL_FUNCTION(confusion_matrix_recv)
{
	return value_recv(fcinfo, validate_confusion);
}

static const char *
quoted_label(const char *label)
{
	const char *text = label_to_server(label);
	bool plain = *text != '\0';

	for (const char *at = text; *at; at++)
		plain &= (unsigned char) *at > ' ' && *at != '"';
	if (plain)
		return text;

	StringInfo out = makeStringInfo();

	escape_json(out, text);
	return out->data;
}

static int
display_width(const char *text)
{
	int width = 0;

	for (; *text; text += pg_mblen(text))
		width += Max(pg_dsplen(text), 0);
	return width;
}

static int
digits(int64 number)
{
	char text[MAXINT8LEN + 1];

	return pg_lltoa(number, text);
}

static void
append_cell(StringInfo out, int64 count, int width)
{
	char text[MAXINT8LEN + 1] = ".";

	appendStringInfoSpaces(out, 1 + width - (count > 0 ? pg_lltoa(count, text) : 1));
	appendStringInfoString(out, text);
}

SQL_FUNCTION(confusion_matrix_out)
{
	Confusion confusion = confusion_decode(ARG_BYTES(0));
	int count = confusion.labels.count, label_width = 0;
	const char **names = palloc(count * sizeof(char *));
	int64 largest = count;
	StringInfo out = makeStringInfo();

	for (int truth = 0; truth < count; truth++)
	{
		names[truth] = quoted_label(confusion.labels.names[truth]);
		label_width = Max(label_width, Min(display_width(names[truth]), WIDEST_LABEL));
		for (int predicted = 0; predicted <= count; predicted++)
			largest = Max(largest, confusion_count(&confusion, truth, predicted));
	}

	int width = digits(largest), null_width = Max(width, 4);

	appendStringInfoSpaces(out, digits(count) + 1 + label_width);
	for (int predicted = 0; predicted < count; predicted++)
		append_cell(out, predicted + 1, width);
	appendStringInfo(out, " %*s", null_width, "NULL");
	for (int truth = 0; truth < count; truth++)
	{
		check_interrupts();
		appendStringInfo(out, "\n%*d %s", digits(count), truth + 1, names[truth]);
		appendStringInfoSpaces(out, label_width - display_width(names[truth]));
		for (int predicted = 0; predicted <= count; predicted++)
			append_cell(out, confusion_count(&confusion, truth, predicted),
						predicted < count ? width : null_width);
	}
	PG_RETURN_CSTRING(out->data);
}

static void
require_syntax(bool valid)
{
	if (!valid)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type confusion_matrix"),
				errdetail("Its text form is the table that confusion() prints."));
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

static int64
parse_count(const char *token)
{
	int64 count = strcmp(token, ".") == 0 ? 0 : pg_strtoint64(token);

	require_syntax(count >= 0);
	return count;
}

static const char *
parse_label(const char *token)
{
	JsonbValue value;

	if (*token != '"')
		return label_from_server(token);
	JsonbExtractScalar(&DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(token)))->root,
					   &value);
	return label_from_server(pnstrdup(value.val.string.val, value.val.string.len));
}

SQL_FUNCTION(confusion_matrix_in)
{
	char *text = pstrdup(PG_GETARG_CSTRING(0));
	int count = 0;

	for (const char *token; strcmp(token = next_token(&text), "NULL") != 0;)
		require_syntax(parse_count(token) == ++count && count <= MAX_CONFUSION_LABELS);
	require_syntax(count > 0 && strlen(text) > (size_t) count * count);

	const char **names = palloc0((count + 1) * sizeof(char *));
	int64 *cells = palloc(sizeof(int64) * count * (count + 1)), *cell = cells;
	ConfusionTally *tally = confusion_create();

	for (int truth = 0; truth < count; truth++)
	{
		check_interrupts();
		require_syntax(parse_count(next_token(&text)) == truth + 1);
		names[truth] = parse_label(next_token(&text));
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
	return bytes_datum(confusion_encode(tally));
}

SQL_FUNCTION(confusion_unnest)
{
	Confusion confusion = confusion_decode(ARG_BYTES(0));
	int count = confusion.labels.count;
	Datum *names = palloc0((count + 1) * sizeof(Datum));

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < count; i++)
		names[i] = label_datum(confusion.labels.names[i]);
	for (int truth = 0; truth < count; truth++)
		for (int predicted = 0; predicted <= count; predicted++)
		{
			int64 cell = confusion_count(&confusion, truth, predicted);

			check_interrupts();
			if (cell > 0)
				put_row(fcinfo, (Datum[]){names[truth], names[predicted], Int64GetDatum(cell)},
						(bool[]){false, predicted == count, false});
		}
	return 0;
}

/* The state passes between processes as the finished matrix. */
static ConfusionTally *
state_or_new(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(0) ? confusion_create() : (ConfusionTally *) PG_GETARG_POINTER(0);
}

SQL_FUNCTION(confusion_add)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	const char *truth = argument_label(fcinfo, 1);
	const char *predicted = PG_ARGISNULL(2) ? NULL : argument_label(fcinfo, 2);
	MemoryContext caller = enter_group_context(fcinfo);
	ConfusionTally *tally = state_or_new(fcinfo);

	confusion_add(tally, truth, predicted, 1);
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(tally);
}

SQL_FUNCTION(confusion_combine)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	Confusion other = confusion_decode(confusion_encode((ConfusionTally *) PG_GETARG_POINTER(1)));
	MemoryContext caller = enter_group_context(fcinfo);
	ConfusionTally *tally = state_or_new(fcinfo);

	confusion_merge(tally, &other);
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(tally);
}

SQL_FUNCTION(confusion_final)
{
	return bytes_datum(confusion_encode((ConfusionTally *) PG_GETARG_POINTER(0)));
}

SQL_FUNCTION(confusion_deserialize)
{
	Confusion confusion = confusion_decode(ARG_BYTES(0));
	ConfusionTally *tally = confusion_create();

	confusion_merge(tally, &confusion);
	PG_RETURN_POINTER(tally);
}

/* The state is that of avg(int4): an array of the count and the sum. */
SQL_FUNCTION(accuracy_add)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	ArrayType *state = AggCheckCallContext(fcinfo, NULL) ? PG_GETARG_ARRAYTYPE_P(0)
														 : PG_GETARG_ARRAYTYPE_P_COPY(0);

	if (ARR_HASNULL(state) || ARR_NDIM(state) != 1 || ARR_DIMS(state)[0] != 2)
		fail(BAD_ARGUMENT, "invalid state of accuracy()");

	int64 *counts = (int64 *) ARR_DATA_PTR(state);

	counts[0]++;
	counts[1] += !PG_ARGISNULL(2) &&
				 DatumGetBool(DirectFunctionCall2Coll(texteq, C_COLLATION_OID, PG_GETARG_DATUM(1),
													  PG_GETARG_DATUM(2)));
	PG_RETURN_ARRAYTYPE_P(state);
}
