#include "feature/describe/descriptors.h"

#include "feature/brisk.h"
#include "feature/describe/colour.h"
#include "feature/describe/dense.h"
#include "feature/describe/freak.h"
#include "feature/describe/hu.h"
#include "feature/describe/sift.h"
#include "feature/describe/wide_sift.h"
#include "feature/describe/metric_size.h"
#include "feature/describe/point_pairs.h"

static const Descriptor sift_descriptor = {.name = "sift",
										   .options = wide_sift_options,
										   .dim = SIFT_DIM,
										   .describe = wide_sift_describe,
										   .describe_grid = dense_sift,
										   .ignores = wide_sift_ignores};

/* PCA of the SIFT descriptor itself, as in the thesis, and not of the gradients around it. */
static const Descriptor pca_sift_descriptor = {.name = "pca-sift",
											   .options = wide_sift_options,
											   .dim = SIFT_DIM,
											   .suggests = "pca=64",
											   .describe = wide_sift_describe,
											   .describe_grid = dense_sift,
											   .ignores = wide_sift_ignores};

static const void *const descriptors[] = {
	&sift_descriptor,     &pca_sift_descriptor,
	&brisk_descriptor,    &freak_descriptor,
	&rootsift_descriptor, &normals_descriptor,
	&upright_descriptor,  &colour_descriptor,
	&hu_descriptor,       NULL,
};

const MethodTable descriptor_table = {"descriptor", MAX_CHANNELS, descriptors};

/* Their order is that of their numbers in stored vectors, so a new one goes last. */
static const void *const global_descriptors[MAX_GLOBAL_DESCRIPTORS + 1] = {
	&point_pairs_descriptor,
	&metric_size_descriptor,
};

const MethodTable global_descriptor_table = {.methods = global_descriptors};
