/* Clouds that one camera saw, and depth images. x points right, y down and z away. */
#pragma once

#include "cloud/cloud.h"

/* An organised cloud, from mem_alloc(). Fails if the image is empty or its camera is not known. */
Cloud cloud_from_depth(const DepthImage *depth);

/*
 * Unless the cloud says which it is: whether it lies in front of a camera at the origin, and few of
 * its points would hide others from there.
 */
bool cloud_is_view(const Cloud *cloud);

/*
 * What a camera at the origin sees, in scratch memory. It is the grid's camera if the cloud has
 * one. Any other looks along the axis that is nearest to the points, and has the pixels that they
 * were made from, if they still show them, or else pixels that few gaps open between. Fails if the
 * cloud does not lie before the origin.
 */
DepthImage cloud_to_depth(const Cloud *cloud);

/* The same, but scattered points get pixels of their own, for a caller that fills the gaps. */
DepthImage cloud_to_sparse_depth(const Cloud *cloud);

/*
 * Right, down and ahead of the camera that cloud_to_depth() takes, in the cloud's axes. A grid's
 * file may have reversed any of them, so they may be left-handed.
 */
Mat3 cloud_camera_axes(const Cloud *cloud);
