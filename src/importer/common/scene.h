/* A scene: nodes that hold geometry and instances of other nodes. */
#pragma once

#include "importer/common/request.h"
#include "mesh/affine.h"

#define MAX_NESTING 1000 /* of nodes, and of XML elements */

typedef struct Node Node;

typedef struct Instance
{
	Node *node;
	Affine map;
} Instance;

/* What a node comes to with all that is below it. */
typedef struct Totals
{
	size_t vertices, triangles, instances;
	int height;
} Totals;

/* Start one with {0}. A node's geometry is a part. */
struct Node
{
	const char *name; /* in UTF-8. If NULL or "", its part takes that of the nearest node above. */
	MeshBuilder geometry;
	Instance *instances;
	size_t instance_count, instance_capacity;
	bool is_one_part; /* together with all that is below it */

	/* For scene.c. */
	enum
	{
		UNSEEN,
		ENTERED,
		TOTALLED
	} state;
	Totals totals;
	struct Listed *listed;
};

/* For a builder that was started with {0}. */
void free_builder(const MeshBuilder *builder);

Node *new_node(void);
void add_instance(Node *parent, Node *child, Affine map);

/* Turns about the fixed axes by so many degrees each, in an order such as "xyz". */
Affine euler_rotation(const double degrees[3], const char *order);

/* The map, and then a move. */
Affine moved_by(Affine map, const double move[3]);

/* Fails past MAX_NESTING. */
void check_nesting(int depth, const char *format);

/*
 * A few bytes can ask for any number of copies. This fails if `count` more vertices or triangles
 * are out of proportion to the file. Call it before making them.
 */
void check_copies(const Request *request, size_t count, const char *format);

/* The same for instances or nodes, which take more memory. */
void check_instances(const Request *request, size_t count, const char *format);

/*
 * One mesh of every instance, or the distinct parts, as the request asks. Cycles and scenes past
 * the limits are refused before any copying. `metres_per_unit` is 0 if the file names no unit.
 */
Reply encode_scene(const Request *request, Node *root, const char *format, double metres_per_unit);

/* The length of a unit that 3MF or AMF names. Fails if it is unknown. */
double file_unit(const char *name, const char *format);
