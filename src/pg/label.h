/* Labels between the database's encoding and the UTF-8 in which values hold them. */
#pragma once

#include "pg/pg.h"

#include "learn/method/scores.h"

const char *label_from_server(const char *text);
const char *label_to_server(const char *label);

const char *argument_label(FunctionCallInfo fcinfo, int n);
Datum label_datum(const char *label);

/* The decision as a function's result: NULL if there is none. */
Datum return_best_label(FunctionCallInfo fcinfo, const Scores *scores);

/* Fails unless every one is valid UTF-8. */
void verify_labels(const Labels *labels);
