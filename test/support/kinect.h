/*
 * Frames as a Kinect would give them, for tests and evaluations. It shares no code or model with
 * the renderer or with the simulator that training uses.
 *
 * The frame is 640 x 480 with fx = fy = 525. Noise follows Nguyen, Izadi and Lovell (2012), and
 * disparity is rounded to an eighth of a pixel.
 */
#pragma once

#include "geometry/space.h"
#include "image/depth.h"
#include "mesh/mesh.h"

/* A faultless camera's frame with nothing in it. From mem_alloc(). */
DepthImage kinect_blank(void);

/*
 * Draws the mesh, turned about the middle of its bounds and scaled to this half diagonal, with that
 * middle at `centre` in the camera's axes.
 */
void kinect_draw(DepthImage *frame, const Mesh *mesh, const Mat3 *turn, Vec3 centre, double radius);

/* Draws it 25 to 45 cm across and 0.7 to 1.5 m away, turned at random, anywhere in the frame. */
void kinect_draw_anywhere(DepthImage *frame, const Mesh *mesh, Rng *rng);

#define KINECT_TABLE_DISTANCE 0.9

/* From the table's axes, with y up and z towards the viewer, to the camera's. */
Mat3 kinect_table_turn(double tilt);

/* A table 1.1 m square, whose middle is 0.9 m ahead, seen `tilt` radians from the level. */
void kinect_draw_table(DepthImage *frame, double tilt);

/* Stands a mesh with y up on that table: `right` of its middle and `back` from it, in metres. */
void kinect_stand(DepthImage *frame, double tilt, const Mesh *mesh, double right, double back,
				  double radius);

/* Adds noise, quantisation, shadows, holes and stray far pixels, and rounds to millimetres. */
DepthImage kinect_measure(const DepthImage *ideal, Rng *rng);

/* A box with these sides. */
Mesh cuboid(double width, double height, double length);
