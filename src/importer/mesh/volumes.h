/*
 * Slicers save an object as volumes, of which only some are printed. The others change settings
 * where they lie, block or force supports, or are cut out of the rest.
 */
#pragma once

#include "importer/common/scene.h"

typedef enum Role
{
	ROLE_SOLID,
	ROLE_NEGATIVE,
	ROLE_HELPER, /* no part of the shape */
} Role;

/* A volume is a range of its object's triangles, or else one of its object's instances. */
typedef struct Volume
{
	Role role;
	const char *name;
	size_t first, count;
	Instance instance;
} Volume;

/* Start one with {0}. */
typedef struct Volumes
{
	Volume *items;
	size_t count, capacity;
} Volumes;

/* Returns a new volume, which is valid until the next. */
Volume *add_volume(Volumes *volumes);

/* Takes in a slicer's metadata. Only the keys for a volume's name or role count. */
void describe_volume(Volume *volume, const char *key, const char *value);

/* The work of one file, which is counted as it goes. Start one with {request, format}. */
typedef struct Slicing
{
	const Request *request;
	const char *format;
	size_t copies;
} Slicing;

/* Makes the object its solid volumes less its negative ones. These are ranges of its triangles. */
void apply_ranges(Slicing *slicing, Node *object, Volumes *volumes);

/* The same, where the volumes have instances. */
void apply_instances(Slicing *slicing, Node *object, const Volumes *volumes);
