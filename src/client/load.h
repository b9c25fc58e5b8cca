/* pgshape load: brings a table up to date with files. */
#pragma once

#include "client/common/arguments.h"

/* Returns the exit status. */
int load_command(const Arguments *arguments);
