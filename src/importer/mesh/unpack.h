/* Packed files. A 3MF package is read here, and any other model goes back to be identified. */
#pragma once

#include "importer/common/request.h"

/* The main member is the one that the request names, or the only model that no other refers to. */
Reply import_zip(const Request *request);

Reply import_gzip(const Request *request);
