#include "feature/detect/detectors.h"

#include "feature/brisk.h"
#include "feature/detect/hessian_laplace.h"
#include "feature/detect/surf.h"

static const void *const detectors[] = {
	&dense_detector,           &sift_detector, &surf_detector, &brisk_detector,
	&hessian_laplace_detector, NULL,
};

const MethodTable detector_table = {"keypoints", 1, detectors};
