/* The type confusion_matrix, and the aggregates confusion() and accuracy(). */
#include "pg/label.h"

#include "catalog/pg_collation.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/expandeddatum.h"
#include "utils/json.h"
#include "utils/memutils.h"

#include "evaluate/confusion.h"
#include "pg/aggregate.h"
#include "pg/rows.h"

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
	return bytes_datum(confusion_parse(pstrdup(PG_GETARG_CSTRING(0)), parse_label));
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

/*
 * The state of confusion() is the matrix itself, so that shards can send it. While it is being
 * counted it is an expanded datum, which PostgreSQL flattens when it needs the bytes.
 */
typedef struct Counting
{
	ExpandedObjectHeader header;
	ConfusionTally *tally;
} Counting;

static Size
flat_size(ExpandedObjectHeader *header)
{
	return VARHDRSZ + confusion_size(((const Counting *) header)->tally);
}

static void
flatten(ExpandedObjectHeader *header, void *value, Size size)
{
	SET_VARSIZE(value, size);
	confusion_write(&(Writer){.data = (uint8_t *) VARDATA(value), .capacity = size - VARHDRSZ},
					((const Counting *) header)->tally);
}

/* The first argument, in a form that may be changed. Switches to its memory. */
static Counting *
enter_state(FunctionCallInfo fcinfo)
{
	static const ExpandedObjectMethods methods = {flat_size, flatten};
	MemoryContext owner;

	if (!PG_ARGISNULL(0) && VARATT_IS_EXTERNAL_EXPANDED_RW(PG_GETARG_POINTER(0)))
	{
		Counting *state = (Counting *) DatumGetEOHP(PG_GETARG_DATUM(0));

		MemoryContextSwitchTo(state->header.eoh_context);
		return state;
	}
	if (!AggCheckCallContext(fcinfo, &owner))
		owner = CurrentMemoryContext;

	Confusion start = PG_ARGISNULL(0) ? (Confusion){0} : confusion_decode(ARG_BYTES(0));

	MemoryContextSwitchTo(AllocSetContextCreate(owner, "confusion matrix", ALLOCSET_SMALL_SIZES));

	Counting *state = palloc(sizeof(Counting));

	EOH_init_header(&state->header, &methods, CurrentMemoryContext);
	state->tally = confusion_create();
	confusion_merge(state->tally, &start);
	return state;
}

SQL_FUNCTION(confusion_add)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	const char *truth = argument_label(fcinfo, 1);
	const char *predicted = PG_ARGISNULL(2) ? NULL : argument_label(fcinfo, 2);
	MemoryContext caller = CurrentMemoryContext;
	Counting *state = enter_state(fcinfo);

	confusion_add(state->tally, truth, predicted, 1);
	MemoryContextSwitchTo(caller);
	return EOHPGetRWDatum(&state->header);
}

SQL_FUNCTION(confusion_combine)
{
	Confusion other = confusion_decode(ARG_BYTES(1));
	MemoryContext caller = CurrentMemoryContext;
	Counting *state = enter_state(fcinfo);

	confusion_merge(state->tally, &other);
	MemoryContextSwitchTo(caller);
	return EOHPGetRWDatum(&state->header);
}

/* The state is that of avg(int4): an array of the count and the sum. */
SQL_FUNCTION(accuracy_add)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	ArrayType *state = argument_state(fcinfo, 0);

	if (ARR_HASNULL(state) || ARR_NDIM(state) != 1 || ARR_DIMS(state)[0] != 2)
		fail(BAD_ARGUMENT, "invalid state of accuracy()");

	int64 *counts = (int64 *) ARR_DATA_PTR(state);

	counts[0]++;
	counts[1] += !PG_ARGISNULL(2) &&
				 DatumGetBool(DirectFunctionCall2Coll(texteq, C_COLLATION_OID, PG_GETARG_DATUM(1),
													  PG_GETARG_DATUM(2)));
	PG_RETURN_ARRAYTYPE_P(state);
}
