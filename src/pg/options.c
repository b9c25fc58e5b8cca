#include "pg/options.h"

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "funcapi.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/syscache.h"

#include "pg/rows.h"

static const Option *
known_option(const char *name, OptionLookup *lookup)
{
	const Option *option = lookup(name);

	if (!option)
		fail_hint(BAD_ARGUMENT, "Check its spelling. Option names are in lower case.",
				  "unknown option \"%.63s\"", name);
	return option;
}

static void
put_checked(Settings *settings, const Option *option, const char *text)
{
	if (settings_find(settings, option->name))
		fail(BAD_ARGUMENT, "option \"%s\" is given twice", option->name);
	settings_put(settings, option->name, option_parse(option, text).text);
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

void
settings_from_jsonb(Settings *settings, Jsonb *object, OptionLookup *lookup)
{
	if (!JB_ROOT_IS_OBJECT(object))
		fail_hint(BAD_ARGUMENT, "Write them as '{\"name\": value, ...}'.",
				  "options must be a JSON object");

	JsonbIterator *iterator = JsonbIteratorInit(&object->root);
	JsonbValue key, value;

	JsonbIteratorNext(&iterator, &key, true);
	while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
	{
		const Option *option = known_option(json_text(&key, ""), lookup);

		JsonbIteratorNext(&iterator, &value, true);
		if (value.type != jbvNull)
			settings_put(settings, option->name,
						 option_parse(option, json_text(&value, option->name)).text);
	}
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

void
settings_from_arguments(Settings *settings, FunctionCallInfo fcinfo, int first,
						OptionLookup *lookup)
{
	HeapTuple function = catalog_row(PROCOID, fcinfo->flinfo->fn_oid);
	int extra = PG_NARGS() - 1;
	Oid *types;
	char **names, *modes;

	get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);
	if (!PG_ARGISNULL(extra))
		settings_from_jsonb(settings, PG_GETARG_JSONB_P(extra), lookup);
	for (int i = first; i < extra; i++)
		if (!PG_ARGISNULL(i))
			put_checked(settings, known_option(names[i], lookup),
						argument_text(PG_GETARG_DATUM(i), types[i]));
}

Datum
options_from_arguments(FunctionCallInfo fcinfo, OptionLookup *lookup)
{
	Settings settings = {0};
	JsonbParseState *state = NULL;

	settings_from_arguments(&settings, fcinfo, 0, lookup);
	for (int i = 0; i < settings.count; i++)
		settings.items[i] = option_parse(lookup(settings.items[i].name), settings.items[i].text);
	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_settings(&state, &settings);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}
