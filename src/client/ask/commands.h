/* pgshape search, duplicates and diff. Each returns the exit status. */
#pragma once

#include "client/common/arguments.h"

int search_command(const Arguments *arguments);
int duplicates_command(const Arguments *arguments);
int diff_command(const Arguments *arguments);
