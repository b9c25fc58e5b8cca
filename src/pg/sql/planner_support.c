/* The support function of costly calls and of training. */
#include "pg/planner/planner.h"

SQL_FUNCTION(planner_support)
{
	planner_meets_call((Node *) PG_GETARG_POINTER(0));
	PG_RETURN_POINTER(NULL);
}
