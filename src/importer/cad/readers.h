/* The jobs of pgshape_cad. */
#pragma once

#include "importer/common/request.h"

#define NO_SURFACES_HINT "Points and curves are not a surface. Export the solid bodies."

Reply import_step(const Request *request);
Reply import_iges(const Request *request);
