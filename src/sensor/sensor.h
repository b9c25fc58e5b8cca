/* What sets a sensor's frames apart from rendered views. Results are in scratch memory. */
#pragma once

#include "base/random.h"
#include "image/depth.h"

/*
 * The orthographic view, from the same direction, of the one object in the image: without stray
 * pixels, holes or noise. It keeps the unit of the distances. An orthographic image is returned as
 * it is. Fails on an empty image, and on a whole scene, with a hint to use depth_objects().
 */
DepthImage depth_rectify(const DepthImage *depth);

/* Whether a sensor took it: it has intrinsics, or no camera and does not look rendered. */
bool depth_is_scan(const DepthImage *depth);

/* As depth_rectify(), for one object and a known camera. It repairs an orthographic image too. */
DepthImage depth_repair(const DepthImage *depth);

/*
 * What depth_rectify() might give for some sensor's image, from some distance, of the object in
 * this orthographic view. An empty view is returned as it is.
 */
DepthImage depth_simulate_sensor(const DepthImage *view, Rng *rng);

/*
 * An orthographic view less the part, up to 70% of it, on one side of a random plane: what is left
 * when something hides the object. Some data always stays.
 */
DepthImage depth_cut(const DepthImage *view, Rng *rng);

/* A deeper cut; or one of the view's surfaces, since a segmenter may break an object at a jump. */
DepthImage depth_fragment(const DepthImage *view, Rng *rng);

/*
 * The size of the object in an orthographic view: the root mean square distance of its points from
 * their centre. It is in metres if the view was rectified from a perspective image.
 */
float depth_object_size(const DepthImage *view);

/* 1 if the pixels form surfaces, and 0 if they are as rough as noise. The image holds data. */
float depth_coherence(const DepthImage *depth);
