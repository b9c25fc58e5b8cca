/* A scene: nodes that hold geometry and instances of other nodes. */
#pragma once

#include "mesh/affine.h"

#define MAX_NESTING 1000 /* of nodes, and of XML elements */

typedef struct Node Node;

typedef struct Instance
{
	Node *node;
	Affine map;
} Instance;

/* Start one with {0}. */
struct Node
{
	MeshBuilder geometry;
	Instance *instances;
	size_t instance_count, instance_capacity;

	/* For encode_scene(). The totals include all that is below the node. */
	enum
	{
		UNSEEN,
		ENTERED,
		TOTALLED
	} state;
	size_t vertex_total, triangle_total, instance_total;
	int height;
};

Node *new_node(void);
void add_instance(Node *parent, Node *child, Affine map);

/* Fails past MAX_NESTING. */
void check_nesting(int depth, const char *format);

/* One mesh of every instance. Cycles and scenes past the limits are refused before any copying. */
Bytes encode_scene(Node *root, const char *format, double metres_per_unit);

/* The length of a unit that 3MF or AMF names. Fails if it is unknown. */
double unit_in_metres(const char *name, const char *format);
