/* Packed files. 3MF, AMF and COLLADA are read here, and other models go back to be identified. */
#pragma once

#include "importer/common/request.h"

/* The main member is the one that the request names, or the only model that no other refers to. */
Reply import_zip(const Request *request);

Reply import_gzip(const Request *request);
