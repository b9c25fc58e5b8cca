/* pgshape serve: a page on a catalog, for the user's own browser. */
#pragma once

#include "client/common/arguments.h"

/* Runs until a signal ends it. */
int serve_command(const Arguments *arguments);
