/*
 * Which shells are solids and which are cavities. A shell is a cavity if the smallest shell that it
 * lies within is a solid's. But a cavity has a wall all round: a shell with a face flush against
 * that one is a solid embedded in it, such as the chip in a diode's lens.
 */
#pragma once

#include "mesh/shells.h"

typedef struct Role
{
	uint32_t solid; /* the shell itself, or the one whose cavity or copy it is */

	/*
	 * What its volume, as it is wound, is multiplied by: 1 or -1, so that a solid adds and a cavity
	 * takes away, or 0 for a second copy of a shell.
	 */
	int sign;

	bool film; /* closed, but with no thickness: what is left where two faces cancel */
} Role;

/* One for each shell, in scratch memory. */
Role *nest_shells(const Shells *shells);
