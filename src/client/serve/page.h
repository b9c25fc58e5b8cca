/* The files of src/client/page, which are linked into the program. No request opens a file. */
#pragma once

#include "client/serve/reply.h"

/* By a path such as "/app.js". */
Reply page_file(const char *path);
