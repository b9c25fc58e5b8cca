/* The jobs of pgshape_importer. None need free what it returns. */
#pragma once

#include "importer/common/request.h"

/* Fails if there is no such job. */
Reply run_job(const Request *request);
