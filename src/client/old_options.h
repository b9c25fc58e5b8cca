/*
 * The options of rows that 0.1.0 loaded. It kept only their hash, but the values show what they may
 * have been: a depth image holds its camera and scale. So guesses are tried against the hash.
 */
#pragma once

#include "client/common/database.h"
#include "client/reading.h"

/* Of the folder's rows with this hash in their stamp; or NULL if no guess is right. */
const Reading *recover_reading(PGconn *connection, const Target *target, const Arguments *arguments,
							   const char *folder, uint64_t hash);
