/* Shared by the tests of detectors and descriptors. */
#pragma once

#include "feature/feature.h"
#include "peers/local_features.h"

/* The table's defaults, but for the pairs "name=value ...". */
const Settings *settings_with(const Option *table, const char *pairs);

Keypoints detect_with(const Detector *detector, Image grey, const char *pairs);

Keypoints peer_keypoints(PeerFeatures features);

/*
 * The index of a keypoint within `tolerance` of the given one, or -1. The tolerance applies to the
 * distance over the scale, to log2 of the ratio of scales, and to the angle where both have one.
 */
ptrdiff_t find_keypoint(const Keypoints *keypoints, Keypoint point, float tolerance);

/* Uniform noise from 0 to 1, in scratch memory. */
Image noise_image(int width, int height);
