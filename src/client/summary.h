/* What a load prints at its end. */
#pragma once

#include "client/plan.h"
#include "client/sync.h"

void print_summary(const Load *load, const Library *library, const Plan *plan,
				   const Synced *synced);
