/* Dense descriptors and the thesis's Fisher vectors, against VLFeat and their definitions. */
#include "support/unit.h"

#include "feature/cells.h"
#include "image/filter.h"
#include "support/shapes.h"
#include "support/vlfeat.h"

static Matrix
our_descriptors(const char *options, View *view, Keypoints *keypoints)
{
	Settings settings = {0};
	Recipe recipe;

	settings_suggest(&settings, options);
	recipe_choose(&recipe, &settings, INPUT_DEPTH);
	return recipe_describe(&recipe, 0, NULL, view, keypoints);
}

static void
assert_same_descriptors(View *view)
{
	Matrix theirs = vlfeat_dense_sift(&view->grey);

	assert_true(theirs.rows > 50);
	EACH_CPU_LEVEL()
	{
		Matrix ours = our_descriptors("preset=kayim2014", view, &(Keypoints){0});

		assert_int_equal(ours.rows, theirs.rows);
		for (size_t r = 0; r < ours.rows; r++)
			assert_between(cosine(matrix_row(&ours, r), matrix_row(&theirs, r), 128), 0.999, 1.001);
	}
}

static void
descriptors_of_views_match_vlfeat(void **state)
{
	for (uint64_t seed = 100; seed < 104; seed++)
	{
		DepthImage depth = generated_view(seed, 256);
		View view = depth_view(&depth, FRAME_IMAGE, 0, (Distortion){0});
		Image grey = vlfeat_grey(&depth);

		assert_between(cosine(view.grey.pixels, grey.pixels, image_area(&grey)), 0.999999, 1.001);
		assert_same_descriptors(&view);
	}
}

static void
descriptors_match_vlfeat_up_to_the_edge(void **state)
{
	Rng rng = {5};
	View view = {.grey = scratch_image(88, 56)};

	for (size_t i = 0; i < image_area(&view.grey); i++)
		view.grey.pixels[i] = (float) rng_uniform(&rng);
	assert_same_descriptors(&view);
}

static void
a_finer_step_adds_patches_and_changes_none(void **state)
{
	DepthImage depth = generated_view(7, 96);
	View view = depth_view(&depth, FRAME_IMAGE, 0, (Distortion){0});
	Keypoints coarse = {0}, fine = {0};
	Matrix sixes = our_descriptors("preset=kayim2014 step=6", &view, &coarse);
	Matrix ones = our_descriptors("preset=kayim2014 step=1", &view, &fine);
	size_t matched = 0;

	for (size_t i = 0; i < coarse.count; i++)
		for (size_t j = 0; j < fine.count; j++)
			if (coarse.points[i].x == fine.points[j].x && coarse.points[i].y == fine.points[j].y &&
				coarse.points[i].scale == fine.points[j].scale)
				matched += cosine(matrix_row(&sixes, i), matrix_row(&ones, j), 128) > 0.99999;
	assert_true(coarse.count > 20);
	assert_int_equal(matched, coarse.count);
}

/* The lengths of the gradients under a cell's tent, where the edge's pixels repeat. */
static double
mass_by_definition(const Image *dx, const Image *dy, const Cells *cells, int column, int row)
{
	double mass = 0;

	for (int j = 1 - cells->width; j < cells->width; j++)
		for (int i = 1 - cells->width; i < cells->width; i++)
		{
			int x = CLAMP(cells->origin[0] + column * cells->spacing + i, 0, dx->width - 1);
			int y = cells->origin[1] + row * cells->spacing + j;

			mass += hypotf(image_row_clamped(dx, y)[x], image_row_clamped(dy, y)[x]) *
					(1 - fabs((double) i) / cells->width) * (1 - fabs((double) j) / cells->width);
		}
	return mass;
}

static void
grids_filled_together_sum_their_tents(void **state)
{
	Rng rng = {6};

	for (int trial = 0; trial < 30; trial++)
	{
		Image image = {1 + (int) rng_below(&rng, 40), 1 + (int) rng_below(&rng, 40)}, dx, dy;
		int widths[2] = {2 + (int) rng_below(&rng, 5), 2 + (int) rng_below(&rng, 20)};

		image.pixels = random_floats(&rng, image_area(&image));
		image_gradients(&image, &dx, &dy);
		EACH_CPU_LEVEL()
		{
			Cells grids[2] = {cells_around(&image, DIRECTIONS, widths[0]),
							  cells_around(&image, DIRECTIONS, widths[1])};

			Kernel(fill_cells)(&image, Kernel(vote_gradients), grids, 2);
			for (const Cells *cells = grids; cells < grids + 2; cells++)
				for (int cell = 0; cell < cells->columns * cells->rows; cell++)
				{
					double mass = 0,
						   expected = mass_by_definition(&dx, &dy, cells, cell % cells->columns,
														 cell / cells->columns);

					for (int bin = 0; bin < DIRECTIONS; bin++)
						mass += cells->values[cell * DIRECTIONS + bin];
					assert_near(mass, expected, 1e-5 * expected);
				}
		}
	}
}

static void
fisher_vectors_match_vlfeat(void **state)
{
	const Encoder *encoder = generated_encoder("preset=kayim2014 samples=20000", 40);
	const Codebook *words = &encoder->channels[0].codebook;
	Gaussians gaussians = {words->words, words->dim, words->means, words->variances, words->priors};

	assert_int_equal(encoder->dim, 32768);
	for (uint64_t seed = 200; seed < 206; seed++)
	{
		DepthImage depth = generated_view(seed, 256);
		Image grey = vlfeat_grey(&depth);
		Matrix rows = vlfeat_dense_sift(&grey);
		const float *theirs = vlfeat_fisher(&gaussians, &rows), *portable = NULL;

		EACH_CPU_LEVEL()
		{
			const float *ours = embedded(encoder, depth_input(&depth));

			portable = portable ? portable : ours;
			assert_between(cosine(ours, theirs, 32768), 0.99, 1.001);
			assert_between(cosine(ours, portable, 32768), 0.9999, 1.001);
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(descriptors_of_views_match_vlfeat),
		cmocka_unit_test(descriptors_match_vlfeat_up_to_the_edge),
		cmocka_unit_test(a_finer_step_adds_patches_and_changes_none),
		cmocka_unit_test(grids_filled_together_sum_their_tents),
		cmocka_unit_test(fisher_vectors_match_vlfeat),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
