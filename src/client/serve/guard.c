#include "client/serve/guard.h"

#include "client/common/text.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/random.h>

#define HTTP_PORT 80

Guard
guard_for(int port)
{
	Guard guard = {.port = port};
	uint8_t random[TOKEN_DIGITS / 2];

	if (getentropy(random, sizeof(random)) != 0)
		die("could not make a token: %s", strerror(errno));
	for (size_t i = 0; i < sizeof(random); i++)
		(void) snprintf(guard.token + 2 * i, 3, "%02x", random[i]);
	return guard;
}

static bool
is_our_host(const Guard *guard, const char *host)
{
	static const char *const names[] = {"127.0.0.1", "localhost"};
	bool found = false;

	for (size_t i = 0; i < COUNT_OF(names); i++)
	{
		char *ours = text_of("%s:%d", names[i], guard->port);

		found |= strcasecmp(host, guard->port == HTTP_PORT ? names[i] : ours) == 0;
		free(ours);
	}
	return found;
}

/* It takes as long for a near miss as for a far one. */
static bool
starts_with_token(const Guard *guard, const char *path)
{
	int difference = 0;

	if (*path != '/' || strlen(path + 1) < TOKEN_DIGITS)
		return false;
	for (int i = 0; i < TOKEN_DIGITS; i++)
		difference |= path[1 + i] ^ guard->token[i];
	return difference == 0;
}

const char *
admitted_path(const Guard *guard, struct MHD_Connection *request, const char *path)
{
	static const char scheme[] = "http://";
	const char *host = MHD_lookup_connection_value(request, MHD_HEADER_KIND, "Host");
	const char *origin = MHD_lookup_connection_value(request, MHD_HEADER_KIND, "Origin");

	if (!host || !is_our_host(guard, host))
		return NULL;
	if (origin && (strncmp(origin, scheme, strlen(scheme)) != 0 ||
				   strcasecmp(origin + strlen(scheme), host) != 0))
		return NULL;
	return starts_with_token(guard, path) ? path + 1 + TOKEN_DIGITS : NULL;
}
