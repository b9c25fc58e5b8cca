#include "client/serve/api.h"

#include "client/ask/specimen.h"
#include "client/common/linked.h"
#include "client/common/script.h"

LINK_TEXT(page_sql, "serve/page.sql");

typedef struct Route
{
	const char *name;
	const char *parameters[MAX_VALUES]; /* in the statement's order; see value_of() */
	const char *type;                   /* of its one field, if that is a file and not JSON */
} Route;

static const Route routes[] = {
	{"catalog"},
	{"parts", {"name", "label", "least", "most", "offset"}},
	{"count", {"name", "label", "least", "most", "limit"}},
	{"labels"},
	{"part", {"id", "up"}},
	{"thumbnail", {"id", "up"}, "image/png"},
	{"mesh", {"id"}, "model/stl"},
	{"bodies", {"id", "up"}},
	{"nearest", {"id", "mode"}},
	{"duplicates", {"revisions"}},
	{"diff", {"a", "b", "up", "unit"}},
	{"failures", {"offset"}},
};

/* NULL if it is absent or empty. */
static const char *
parameter(struct MHD_Connection *request, const char *name)
{
	const char *value = MHD_lookup_connection_value(request, MHD_GET_ARGUMENT_KIND, name);

	return value && *value ? value : NULL;
}

/* Two of a route's parameters are not the page's to give. */
static const char *
value_of(const Api *api, struct MHD_Connection *request, const char *name)
{
	if (strcmp(name, "up") == 0)
		return api->pool.arguments->up;
	return strcmp(name, "unit") == 0 ? api->unit : parameter(request, name);
}

/* A browser closes the socket when it closes the tab, or when the page aborts the request. */
static bool
begin_session(Api *api, struct MHD_Connection *request, Session *session, Reply *failure)
{
	int socket = MHD_get_connection_info(request, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
	char *error = NULL;

	*session = (Session){pool_begin(&api->pool, &error), api->target, {socket, POLLRDHUP}};
	if (error)
		*failure = refusal(MHD_HTTP_SERVICE_UNAVAILABLE, error);
	free(error);
	return session->connection != NULL;
}

static unsigned
status_of_failure(const PGresult *result)
{
	if (failed_with(result, "42501"))
		return MHD_HTTP_FORBIDDEN;
	if (failed_with(result, "P0002"))
		return MHD_HTTP_NOT_FOUND;
	if (failed_with(result, "22") || failed_with(result, "0A") || failed_with(result, "54"))
		return MHD_HTTP_BAD_REQUEST;
	return MHD_HTTP_INTERNAL_SERVER_ERROR;
}

static Reply
failure_reply(const Session *session, const PGresult *result)
{
	char *error = error_of(session->connection, result);
	Reply reply = refusal(status_of_failure(result), error);

	free(error);
	return reply;
}

/* Takes the JSON over. */
static Reply
json_reply(json_t *json)
{
	char *text = allocated(json_dumps(json, JSON_COMPACT | JSON_DIGITS));

	json_decref(json);
	return text_reply(MHD_HTTP_OK, "application/json", text);
}

static Reply
file_reply(const PGresult *result, const char *type, bool lasts)
{
	if (PQntuples(result) == 0 || PQgetisnull(result, 0, 0))
		return refusal(MHD_HTTP_NOT_FOUND, "There is no such part.");

	size_t size = (size_t) PQgetlength(result, 0, 0);

	return (Reply){MHD_HTTP_OK,
				   type,
				   {memcpy(allocated(malloc(size + 1)), PQgetvalue(result, 0, 0), size), size},
				   lasts};
}

Reply
api_get(Api *api, struct MHD_Connection *request, const char *name)
{
	const Route *route = routes;
	Values values = {0};
	Session session;
	Reply reply;

	while (strcmp(route->name, name) != 0)
		if (++route == routes + COUNT_OF(routes))
			return refusal(MHD_HTTP_NOT_FOUND, "There is no such request.");
	for (const char *const *key = route->parameters; *key; key++)
		add_text(&values, value_of(api, request, *key));
	if (!begin_session(api, request, &session, &reply))
		return reply;

	PGresult *result = session_run(&session, script_sql(page_sql, name, &api->target, "bigint"),
								   &values, route->type != NULL);

	if (!has_rows(result))
		reply = failure_reply(&session, result);
	else if (route->type)
		reply = file_reply(result, route->type, parameter(request, "version") != NULL);
	else
		reply = json_reply(rows_json(result));
	PQclear(result);
	pool_end(&api->pool, session.connection);
	return reply;
}

/* The names end with NULL. */
static json_t *
options_among(struct MHD_Connection *request, const char *const *names)
{
	json_t *options = allocated(json_object());

	for (; *names; names++)
		if (parameter(request, *names))
		{
			char *value = printable(parameter(request, *names), true);

			(void) json_object_set_new(options, *names, json_string(value));
			free(value);
		}
	return options;
}

static Reply
search_by_value(Api *api, Session *session, const Specimen *specimen, const PGresult *value,
				const char *mode)
{
	char *type = specimen_type(session, specimen), *picture = NULL;
	Values values = {0};

	add_field(&values, value);
	add_text(&values, mode);

	PGresult *found =
		session_run(session, script_sql(page_sql, "nearest", &api->target, type), &values, false);

	if (has_rows(found))
		picture = specimen_picture(session, specimen, value, api->pool.arguments->up);

	Reply reply =
		has_rows(found)
			? json_reply(allocated(json_pack("{ss ss so}", "kind", specimen->kind->name, "picture",
											 picture ? picture : "", "rows", rows_json(found))))
			: failure_reply(session, found);

	PQclear(found);
	free(picture);
	free(type);
	return reply;
}

Reply
api_search(Api *api, struct MHD_Connection *request, Blob file)
{
	const char *name = parameter(request, "name");
	Session session;
	Reply reply;

	if (!begin_session(api, request, &session, &reply))
		return reply;

	Specimen specimen = {
		name ? name : "", file, .options = options_among(request, (const char *[]){"unit", NULL}),
		.depth_options = options_among(request, (const char *[]){"fx", "scale", NULL})};
	PGresult *value = read_specimen(&session, &specimen, BEGIN_ANEW);

	reply = has_rows(value)
				? search_by_value(api, &session, &specimen, value, parameter(request, "mode"))
				: failure_reply(&session, value);
	PQclear(value);
	json_decref(specimen.options);
	json_decref(specimen.depth_options);
	pool_end(&api->pool, session.connection);
	return reply;
}
