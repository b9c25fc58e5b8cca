/* pgshape export: streams a table's values into files, which stay within the folder. */
#pragma once

#include "client/common/arguments.h"

/* Returns the exit status. */
int export_command(const Arguments *arguments);
