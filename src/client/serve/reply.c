#include "client/serve/reply.h"

/* The page may load and run only its own files, may not be framed, and tells no site its token. */
static const char *const safety_headers[][2] = {
	{"Content-Security-Policy",
	 "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
	 "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
	{"Cross-Origin-Resource-Policy", "same-origin"},
	{"Referrer-Policy", "same-origin"},
	{"X-Content-Type-Options", "nosniff"},
};

Reply
text_reply(unsigned status, const char *type, char *text)
{
	return (Reply){status, type, {text, strlen(text)}};
}

Reply
refusal(unsigned status, const char *reason)
{
	return text_reply(status, "text/plain; charset=utf-8", printable(reason, false));
}

enum MHD_Result
send_reply(struct MHD_Connection *request, Reply reply)
{
	struct MHD_Response *response = allocated(
		MHD_create_response_from_buffer_with_free_callback(reply.body.size, reply.body.data, free));

	for (size_t i = 0; i < COUNT_OF(safety_headers); i++)
		(void) MHD_add_response_header(response, safety_headers[i][0], safety_headers[i][1]);
	(void) MHD_add_response_header(response, "Content-Type", reply.type);
	(void) MHD_add_response_header(response, "Cache-Control",
								   reply.lasts ? "private, max-age=86400" : "no-store");

	enum MHD_Result result = MHD_queue_response(request, reply.status, response);

	MHD_destroy_response(response);
	return result;
}
