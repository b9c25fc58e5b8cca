/*
 * Statements that are kept in a .sql file. Each starts with a line "-- name: NAME", and ends with a
 * semicolon at the end of a line. In one, these stand for something else:
 *
 *		@schema@	the extension's schema
 *		@table@		the table, and @catalog@ the same as a regclass
 *		@given@		SQL that the caller gives, such as a type
 *		@NAME@		another statement of the file
 */
#pragma once

#include "client/common/database.h"

/* From malloc(). `given` may be NULL. */
char *script_sql(const char *script, const char *name, const Target *target, const char *given);
