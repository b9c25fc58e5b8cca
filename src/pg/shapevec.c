/* The type shapevec. */
#include "pg/pg.h"

#include "encode/shapevec.h"

VALUE_INPUT_FUNCTIONS(shapevec, shapevec_decode)
