/* What report_progress() has shown to other sessions. */
#pragma once

#include "pg/pg.h"

bool progress_is_shown(void);
void progress_clear(void);
