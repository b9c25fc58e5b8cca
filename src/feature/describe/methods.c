/* The tables of detectors and descriptors. */
#include "feature/brisk.h"
#include "feature/describe/colour.h"
#include "feature/describe/dense.h"
#include "feature/describe/freak.h"
#include "feature/describe/hu.h"
#include "feature/describe/sift.h"
#include "feature/describe/wide_sift.h"
#include "feature/detect/hessian_laplace.h"
#include "feature/detect/surf.h"

static const Descriptor sift_descriptor = {.name = "sift",
										   .options = wide_sift_options,
										   .dim = SIFT_DIM,
										   .describe = wide_sift_describe,
										   .describe_grid = dense_sift};

/* PCA of the SIFT descriptor itself, as in the thesis, and not of the gradients around it. */
static const Descriptor pca_sift_descriptor = {.name = "pca-sift",
											   .options = wide_sift_options,
											   .dim = SIFT_DIM,
											   .suggests = "pca=64",
											   .describe = wide_sift_describe,
											   .describe_grid = dense_sift};

const Detector *const detectors[] = {
	&dense_detector,           &sift_detector, &surf_detector, &brisk_detector,
	&hessian_laplace_detector, NULL,
};

const Descriptor *const descriptors[] = {
	&sift_descriptor,     &pca_sift_descriptor,
	&brisk_descriptor,    &freak_descriptor,
	&rootsift_descriptor, &normals_descriptor,
	&upright_descriptor,  &colour_descriptor,
	&hu_descriptor,       NULL,
};
