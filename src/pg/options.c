#include "pg/options.h"

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "funcapi.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/syscache.h"

#include "pg/rows.h"

/*
 * One of these is set. A lookup's options are checked as they are read, and a list's only once all
 * are there, since their ranges depend on the methods that the others choose.
 */
typedef struct KnownOptions
{
	OptionLookup *lookup;
	const OptionList *list;
} KnownOptions;

static const Option *
known_option(KnownOptions known, const char *name)
{
	const Option *option = known.list ? option_list_find(known.list, name) : known.lookup(name);

	if (!option)
		reject_unknown_option(name);
	return option;
}

static void
put_option(Settings *settings, KnownOptions known, const Option *option, const char *text)
{
	if (settings_find(settings, option->name))
		fail(BAD_ARGUMENT, "option \"%s\" is given twice", option->name);
	settings_put(settings, option->name, known.list ? text : option_parse(option, text).text);
}

static const char *
json_text(const JsonbValue *value, const char *name)
{
	switch (value->type)
	{
		case jbvString:
			return pnstrdup(value->val.string.val, value->val.string.len);
		case jbvBool:
			return value->val.boolean ? "true" : "false";
		case jbvNumeric:
			return double_to_shortest_decimal(DatumGetFloat8(DirectFunctionCall1(
				numeric_float8_no_overflow, NumericGetDatum(value->val.numeric))));
		default:
			fail(BAD_ARGUMENT, "option \"%s\" cannot be an array or an object", name);
	}
}

static void
read_jsonb(Settings *settings, Jsonb *object, KnownOptions known)
{
	if (!JB_ROOT_IS_OBJECT(object))
		fail_hint(BAD_ARGUMENT, "Write them as '{\"name\": value, ...}'.",
				  "options must be a JSON object");

	JsonbIterator *iterator = JsonbIteratorInit(&object->root);
	JsonbValue key, value;

	JsonbIteratorNext(&iterator, &key, true);
	while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
	{
		const Option *option = known_option(known, json_text(&key, ""));

		JsonbIteratorNext(&iterator, &value, true);
		if (value.type != jbvNull)
			put_option(settings, known, option, json_text(&value, option->name));
	}
}

void
settings_from_jsonb(Settings *settings, Jsonb *object, OptionLookup *lookup)
{
	read_jsonb(settings, object, (KnownOptions){lookup});
}

void
model_options_from_jsonb(Settings *settings, Jsonb *object, OptionLister *lister)
{
	OptionList list = {0};

	lister(&list);
	read_jsonb(settings, object, (KnownOptions){.list = &list});
	options_check(&list, settings, settings);
}

static void
push_setting(JsonbParseState **state, const Setting *setting)
{
	if (setting->kind == OPTION_TEXT)
		push_text(state, setting->name, setting->text);
	else if (setting->kind == OPTION_FLAG)
		push_value(state, setting->name,
				   (JsonbValue){.type = jbvBool, .val.boolean = setting->number != 0});
	else
	{
		Datum number = DirectFunctionCall1(float8_numeric, Float8GetDatum(setting->number));

		push_value(state, setting->name,
				   (JsonbValue){.type = jbvNumeric, .val.numeric = DatumGetNumeric(number)});
	}
}

void
push_settings(JsonbParseState **state, const Settings *settings)
{
	for (int i = 0; i < settings->count; i++)
		push_setting(state, &settings->items[i]);
}

/* A float's own output function would depend on extra_float_digits. */
static const char *
argument_text(Datum value, Oid type)
{
	Oid output;
	bool is_varlena;

	switch (type)
	{
		case BOOLOID:
			return DatumGetBool(value) ? "true" : "false";
		case FLOAT4OID:
			return float_to_shortest_decimal(DatumGetFloat4(value));
		case FLOAT8OID:
			return double_to_shortest_decimal(DatumGetFloat8(value));
		default:
			getTypeOutputInfo(type, &output, &is_varlena);
			return OidOutputFunctionCall(output, value);
	}
}

static void
read_arguments(Settings *settings, FunctionCallInfo fcinfo, int first, KnownOptions known)
{
	HeapTuple function = catalog_row(PROCOID, fcinfo->flinfo->fn_oid);
	int extra = PG_NARGS() - 1;
	Oid *types;
	char **names, *modes;

	get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);
	if (!PG_ARGISNULL(extra))
		read_jsonb(settings, PG_GETARG_JSONB_P(extra), known);
	for (int i = first; i < extra; i++)
		if (!PG_ARGISNULL(i))
			put_option(settings, known, known_option(known, names[i]),
					   argument_text(PG_GETARG_DATUM(i), types[i]));
}

void
settings_from_arguments(Settings *settings, FunctionCallInfo fcinfo, int first,
						OptionLookup *lookup)
{
	read_arguments(settings, fcinfo, first, (KnownOptions){lookup});
}

Datum
model_options_from_arguments(FunctionCallInfo fcinfo, OptionLister *lister)
{
	OptionList list = {0};
	Settings settings = {0};
	JsonbParseState *state = NULL;

	lister(&list);
	read_arguments(&settings, fcinfo, 0, (KnownOptions){.list = &list});
	options_check(&list, &settings, &settings);
	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_settings(&state, &settings);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}
