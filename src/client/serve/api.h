/* What the page asks of the catalog. Each request is a statement of page.sql. */
#pragma once

#include "client/serve/pool.h"
#include "client/serve/reply.h"

typedef struct Api
{
	Pool pool;
	Target target;
	const char *unit; /* the catalog's */
} Api;

Reply api_get(Api *api, struct MHD_Connection *request, const char *name);

/* By the file that the request brought. */
Reply api_search(Api *api, struct MHD_Connection *request, Blob file);
