#include "client/serve/page.h"

#include "client/common/linked.h"

#define HTML "text/html; charset=utf-8"
#define SCRIPT "text/javascript; charset=utf-8"

/* clang-format off */
#define EACH_FILE(DO) \
	DO(index, html, HTML) DO(style, css, "text/css; charset=utf-8") DO(icon, svg, "image/svg+xml") \
	DO(api, js, SCRIPT) DO(app, js, SCRIPT) DO(cards, js, SCRIPT) DO(compare, js, SCRIPT) \
	DO(dom, js, SCRIPT) DO(duplicates, js, SCRIPT) DO(facets, js, SCRIPT) DO(failures, js, SCRIPT) \
	DO(grid, js, SCRIPT) DO(part, js, SCRIPT) DO(scene, js, SCRIPT) DO(search, js, SCRIPT) \
	DO(shelf, js, SCRIPT) DO(viewer, js, SCRIPT)
/* clang-format on */

#define LINK_FILE(name, extension, type) LINK_TEXT(page_##name, "page/" #name "." #extension);
#define LIST_FILE(name, extension, type) {"/" #name "." #extension, type, page_##name},

EACH_FILE(LINK_FILE)

static const struct
{
	const char *path, *type, *text;
} files[] = {{"/", HTML, page_index}, EACH_FILE(LIST_FILE)};

Reply
page_file(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (strcmp(path, files[i].path) == 0)
			return text_reply(MHD_HTTP_OK, files[i].type, text_of("%s", files[i].text));
	return refusal(MHD_HTTP_NOT_FOUND, "There is no such page.");
}
