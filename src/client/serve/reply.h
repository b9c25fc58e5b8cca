/* The answer to a request. */
#pragma once

#include "client/common/text.h"

#include <microhttpd.h>

typedef struct Reply
{
	unsigned status;
	const char *type;
	Blob body;  /* from malloc() */
	bool lasts; /* the browser may keep it */
} Reply;

/* Takes the text over. */
Reply text_reply(unsigned status, const char *type, char *text);

Reply refusal(unsigned status, const char *reason);

/* Takes the body over. */
enum MHD_Result send_reply(struct MHD_Connection *request, Reply reply);
