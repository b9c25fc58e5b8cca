#pragma once

#include "pg/pg.h"

/* Installs the hooks that get parallel plans chosen for costly calls on small tables. */
void planner_init(void);
