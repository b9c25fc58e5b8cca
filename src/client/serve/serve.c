#include "client/serve/serve.h"

#include "client/ask/session.h"
#include "client/serve/api.h"
#include "client/serve/guard.h"
#include "client/serve/page.h"

#include <errno.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>

/* page/search.js has it too. */
#define MAX_UPLOAD_MB 256

/* Each has a thread, and a connection to the database while it is being answered. */
#define MAX_CLIENTS 48
#define IDLE_SECONDS 60

typedef struct Server
{
	Guard guard;
	Api api;
} Server;

/* The body of a request, as it comes in. */
typedef struct Upload
{
	Blob file;
	size_t announced;
} Upload;

static Reply
answer_get(Server *server, struct MHD_Connection *request, const char *path)
{
	static const char prefix[] = "/api/";

	if (!*path)
		return refusal(MHD_HTTP_NOT_FOUND, "The address must end with a slash.");
	return strncmp(path, prefix, strlen(prefix)) == 0
			   ? api_get(&server->api, request, path + strlen(prefix))
			   : page_file(path);
}

/* All that can be refused is refused here, before the body is read. Otherwise the status is 0. */
static Reply
check_headers(struct MHD_Connection *request, const char *path, const char *method, size_t *size)
{
	const char *length = MHD_lookup_connection_value(request, MHD_HEADER_KIND, "Content-Length");

	*size = length ? strtoull(length, NULL, 10) : 0;
	if (!path)
		return refusal(
			MHD_HTTP_FORBIDDEN,
			"Open the address that \"pgshape serve\" printed. It is a new one each time.");

	bool uploads = strcmp(path, "/api/search") == 0;

	if (uploads ? strcmp(method, "POST") != 0
				: strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "This address does not take that method.");
	if (MHD_lookup_connection_value(request, MHD_HEADER_KIND, "Transfer-Encoding"))
		return refusal(MHD_HTTP_LENGTH_REQUIRED, "A file must come with its length.");
	if (*size > (uploads ? (size_t) MAX_UPLOAD_MB << 20 : 0))
		return refusal(MHD_HTTP_CONTENT_TOO_LARGE, "The file is too large.");
	return (Reply){0};
}

/* It is called with the headers, then with each piece of the body, and once more at the end. */
static enum MHD_Result
handle(void *arg, struct MHD_Connection *request, const char *address, const char *method,
	   const char *version, const char *piece, size_t *piece_size, void **state)
{
	Server *server = arg;
	const char *path = admitted_path(&server->guard, request, address);
	Upload *upload = *state;

	if (!upload)
	{
		size_t size;
		Reply refused = check_headers(request, path, method, &size);

		if (refused.status != 0)
			return send_reply(request, refused);
		*state = upload = allocated(malloc(sizeof(Upload)));
		*upload = (Upload){{malloc(size + 1)}, size};
		return upload->file.data ? MHD_YES : MHD_NO;
	}
	if (*piece_size > upload->announced - upload->file.size)
		return MHD_NO;
	if (*piece_size > 0)
	{
		memcpy(upload->file.data + upload->file.size, piece, *piece_size);
		upload->file.size += *piece_size;
		*piece_size = 0;
		return MHD_YES;
	}
	return send_reply(request, strcmp(method, "POST") == 0
								   ? api_search(&server->api, request, upload->file)
								   : answer_get(server, request, path));
}

static void
forget_request(void *arg, struct MHD_Connection *request, void **state,
			   enum MHD_RequestTerminationCode ending)
{
	Upload *upload = *state;

	if (upload)
		free(upload->file.data);
	free(upload);
	*state = NULL;
}

/* A port of 0 becomes the one that the system chose. */
static int
listen_on_loopback(int *port)
{
	struct sockaddr_in address = {AF_INET, htons((uint16_t) *port), {htonl(INADDR_LOOPBACK)}};
	int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);

	if (listener < 0 ||
		setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
		bind(listener, (struct sockaddr *) &address, sizeof(address)) != 0 ||
		listen(listener, SOMAXCONN) != 0 ||
		getsockname(listener, (struct sockaddr *) &address, &(socklen_t){sizeof(address)}) != 0)
		die("could not listen on port %d: %s", *port, strerror(errno));
	*port = ntohs(address.sin_port);
	return listener;
}

int
serve_command(const Arguments *arguments)
{
	PGconn *connection = connect_to(arguments);
	Target target = find_catalog(connection, arguments->table);
	int port = arguments->listen_port, listener = listen_on_loopback(&port);
	Server server = {guard_for(port),
					 {{arguments, PTHREAD_MUTEX_INITIALIZER, {connection}, 1},
					  target,
					  catalog_unit(connection, &target)}};
	sigset_t endings;

	/* The threads inherit the mask, so that the signals come to this one. */
	(void) sigemptyset(&endings);
	(void) sigaddset(&endings, SIGINT);
	(void) sigaddset(&endings, SIGTERM);
	(void) pthread_sigmask(SIG_BLOCK, &endings, NULL);

	struct MHD_Daemon *daemon = MHD_start_daemon(
		MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
		handle, &server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
		MAX_CLIENTS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED,
		forget_request, NULL, MHD_OPTION_END);

	if (!daemon)
		die("could not start the web server");
	printf("http://127.0.0.1:%d/%s/\n", port, server.guard.token);
	if (!arguments->quiet)
		printf("Open this address to browse %s. Ctrl-C stops it.\n", target.table);
	(void) fflush(stdout);
	(void) sigwait(&endings, &(int){0});

	/* This closes the browser's sockets, which cancels the statements under way. */
	MHD_stop_daemon(daemon);
	while (server.api.pool.count > 0)
		PQfinish(server.api.pool.idle[--server.api.pool.count]);
	return EXIT_SUCCESS;
}
