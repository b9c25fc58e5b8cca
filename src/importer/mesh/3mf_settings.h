/* What a slicer's project says of the objects of its 3MF package, in a file of its own. */
#pragma once

#include "importer/mesh/volumes.h"

typedef struct ObjectSettings
{
	const char *id, *name;
	Volumes ranges;   /* the volumes of PrusaSlicer 2 */
	Volumes parts;    /* those of the others, which are the object's components */
	const char **ids; /* of the object that each of those parts is */
	size_t id_capacity;
	struct ObjectSettings *next;
} ObjectSettings;

/* A list, or NULL if the package has no such file. */
ObjectSettings *read_3mf_settings(Archive *archive);
