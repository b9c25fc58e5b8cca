/* What the modes of catalog_search() share. */
#pragma once

#include "pg/catalog/table.h"

#include "catalog/holding.h"
#include "catalog/shortlist.h"

typedef struct Search
{
	FunctionCallInfo fcinfo;
	Catalog catalog;
	int top;
	ArrayType *among; /* or NULL */
	const Settings *settings;
	double assumed; /* the millimetres in a query's unit, if it states none */

	/* A query by id, whose own row is left out. */
	bool by_id;
	int64 id;
} Search;

static inline bool
is_own_row(const Search *search, int64 id)
{
	return search->by_id && id == search->id;
}

ArrayType *shortlist_ids(const Shortlist *list, int count);

/* Adds the rows of the mode 'part' to the result. */
void search_for_part(const Search *search, const Sought *sought);
