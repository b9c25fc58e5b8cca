#include "pg/memo.h"

#include "nodes/primnodes.h"
#include "utils/datum.h"

/* Where every row brings a new input, only one call in this many pays for the copies. */
#define RETRY_PERIOD 16

typedef struct Memo
{
	Digest model;
	void *input;  /* as it was passed: a TOAST pointer stays one */
	void *result; /* NULL until the first is kept */
	uint64_t misses;
} Memo;

static bool
input_is_constant(FunctionCallInfo fcinfo)
{
	const Node *call = fcinfo->flinfo->fn_expr;

	return call && IsA(call, FuncExpr) && IsA(linitial(((const FuncExpr *) call)->args), Const);
}

/* Frees the value that it replaces. */
static void
keep(FunctionCallInfo fcinfo, void **slot, const void *value)
{
	if (*slot)
		pfree(*slot);
	*slot = NULL;
	if (value)
		*slot = memcpy(MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, VARSIZE_ANY(value)), value,
					   VARSIZE_ANY(value));
}

Datum
memo_call(FunctionCallInfo fcinfo, Model model, ModelFunction *function)
{
	const void *input = PG_GETARG_POINTER(0);
	Digest digest = model_digest(model.bytes);

	/* A pointer to memory says nothing of the content. */
	if (VARATT_IS_EXTERNAL(input) && !VARATT_IS_EXTERNAL_ONDISK(input))
		return function(fcinfo, model);
	if (!fcinfo->flinfo->fn_extra)
		fcinfo->flinfo->fn_extra = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Memo));

	Memo *memo = fcinfo->flinfo->fn_extra;
	bool constant = input_is_constant(fcinfo);

	if (memo->result && digest_equal(memo->model, digest) &&
		(constant || datumIsEqual(PointerGetDatum(memo->input), PG_GETARG_DATUM(0), false, -1)))
	{
		memo->misses = 0;
		return datumCopy(PointerGetDatum(memo->result), false, -1);
	}

	Datum result = function(fcinfo, model);

	if (!fcinfo->isnull && memo->misses++ % RETRY_PERIOD == 0)
	{
		keep(fcinfo, &memo->result, NULL);
		keep(fcinfo, &memo->input, constant ? NULL : input);
		keep(fcinfo, &memo->result, DatumGetPointer(result));
		memo->model = digest;
	}
	return result;
}
