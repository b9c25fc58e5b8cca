/*
 * The rows of an answer, for people and for programs. A column whose name ends in "picture" holds a
 * PNG file in base64, and is only for HTML. One that ends in "folder" or "transform" is only for
 * JSON and CSV. People are not shown a column that is null throughout.
 */
#pragma once

#include "client/ask/session.h"

#include <stdio.h>

void print_table(FILE *out, const PGresult *result);
void print_json(FILE *out, const PGresult *result, bool one_object);
void print_csv(FILE *out, const PGresult *result);

typedef struct Heading
{
	const char *title, *note;
	const char *picture; /* or NULL */
} Heading;

/* A whole page. A picture in the first column is taken for the heading's. */
void print_html(FILE *out, const PGresult *result, Heading heading);
