/* Point clouds: neighbours, normals, samples, views and files. */
#include "support/unit.h"

#include "cloud/normals.h"
#include "cloud/sample.h"
#include "cloud/skin.h"
#include "cloud/view.h"
#include "formats/cloud/cloud_file.h"
#include "formats/image/npy.h"
#include "generate/generate.h"
#include "geometry/kd_tree.h"
#include "geometry/quantile.h"
#include "mesh/measure.h"
#include "support/kinect.h"
#include "support/meshes.h"
#include "support/pieces.h"

static void
neighbours_are_those_of_a_full_search(void **state)
{
	Rng rng = {1};

	for (uint32_t count = 1; count < 3000; count = 3 * count + 1)
	{
		float *points = random_floats(&rng, 3 * (size_t) count),
			  *squares = mem_alloc(count, sizeof(float));
		Neighbour found[9];

		/* Many coordinates are equal, as they are on a flat face. */
		for (size_t i = 0; i < 3 * (size_t) count; i += 2)
			points[i] = roundf(points[i]);

		const KdTree *tree = kd_tree_build(points, count);

		for (int query = 0; query < 30; query++)
		{
			const float *place = random_floats(&rng, 3);

			assert_int_equal(kd_tree_nearest(tree, place, 9, found), MIN(count, 9));
			for (size_t i = 0; i < count; i++)
				squares[i] = (float) pow(
					vec3_length(vec3_sub(vec3_load(points + 3 * i), vec3_load(place))), 2);
			for (uint32_t k = 0; k < MIN(count, 9); k++)
			{
				assert_near(found[k].squared_distance, quantile(squares, count, (k + 0.5) / count),
							1e-5);
				assert_near(found[k].squared_distance, squares[found[k].number], 1e-5);
			}
		}
	}
}

static Cloud
sphere_cloud(uint32_t count, Vec3 centre)
{
	Vec3 *points = mem_alloc(count, sizeof(Vec3));

	for (uint32_t i = 0; i < count; i++)
		points[i] = vec3_add(centre, spiral_direction((int) i, (int) count));
	return cloud_from_rows((PointRows){count, 0, (double *) points});
}

static void
a_sphere_has_radial_normals_and_a_skin_of_its_area(void **state)
{
	Vec3 centre = {5e6, -4e5, 300};
	Cloud bare = sphere_cloud(3000, centre), cloud = cloud_with_normals(&bare, 16);
	Mesh skin = cloud_skin(&bare);

	for (size_t i = 0; i < cloud.count; i++)
	{
		Surfel surfel = cloud_surfel(&cloud, i);

		assert_between(vec3_dot(surfel.normal, vec3_sub(surfel.point, centre)), 0.999, 1.00001);
	}
	assert_near(mesh_area(&skin) / (4 * M_PI), 1, 0.03);
}

/* Of a torus with radii 2 and 0.7, the outer half has this share of the area. */
static void
each_prefix_of_a_sample_follows_the_area(void **state)
{
	Mesh torus = torus_mesh(60);
	Cloud sample = mesh_sample(&torus, 30030, 1, NULL), fewer = cloud_sample(&sample, 5000, 2);
	const Cloud *clouds[] = {&sample, &fewer};

	for (size_t c = 0; c < 2; c++)
	{
		double outer = 0;
		Vec3 sum = {0};

		for (size_t i = 0; i < 2000; i++)
		{
			Surfel surfel = cloud_surfel(clouds[c], i);
			Vec3 core = vec3_step(surfel.point, surfel.normal, -0.7),
				 other = vec3_step(surfel.point, surfel.normal, 0.7);

			assert_between(fmin(fabs(vec3_length(core) - 2), fabs(vec3_length(other) - 2)), 0,
						   0.06);
			outer += vec3_dot(surfel.point, surfel.point) > 4.49;
			sum = vec3_add(sum, surfel.point);
		}
		assert_near(outer / 2000, 0.5 + 0.7 / (2 * M_PI), 0.025);
		assert_between(vec3_length(sum) / 2000, 0, 0.1);
	}
}

static DepthImage
frame_of(const char *family, Rng *rng)
{
	Mesh mesh = generate_mesh(1, family);
	DepthImage ideal = kinect_blank();

	kinect_draw_anywhere(&ideal, &mesh, rng);
	return kinect_measure(&ideal, rng);
}

static Cloud
through_file(const Cloud *cloud, const char *format)
{
	return cloud_read(cloud_write(cloud, format), NULL, &(Settings){0});
}

static void
a_list_of_points_gives_back_the_pixels(void **state)
{
	Rng rng = {3};
	DepthImage frame = frame_of("mug", &rng);
	Cloud seen = cloud_from_depth(&frame);
	static const char *const formats[] = {"pcd", "npy", "ply", "xyz"};

	for (size_t f = 0; f < COUNT_OF(formats); f++)
	{
		Cloud read = through_file(&seen, formats[f]);
		DepthImage depth = cloud_to_depth(&read);
		Cloud again = cloud_from_depth(&depth);

		assert_int_equal(read.cells != NULL, f < 2);
		assert_true(cloud_is_view(&read));
		assert_near(depth.fx, frame.fx, 0.05);
		assert_int_equal(again.count, seen.count);
		for (size_t i = 0; i < seen.count; i++)
			assert_between(vec3_length(vec3_sub(cloud_point(&again, i), cloud_point(&seen, i))), 0,
						   2e-5);
	}

	Cloud thinned = cloud_sample(&seen, seen.count / 3, 0);

	thinned = through_file(&thinned, "ply");
	assert_true(cloud_is_view(&thinned));
}

/* OpenGL's axes, a robot's, and a left-handed set, which only a grid can show. */
static void
a_view_keeps_its_pixels_in_other_axes(void **state)
{
	static const Affine maps[] = {
		{{{1}, {0, -1}, {0, 0, -1}}}, {{{0, 0, 1}, {-1}, {0, -1}}}, {{{1}, {0, -1}, {0, 0, 1}}}};
	DepthImage frame = frame_of("box", &(Rng){5});
	Cloud seen = cloud_from_depth(&frame);

	for (size_t m = 0; m < COUNT_OF(maps); m++)
	{
		Cloud turned = cloud_transform(&seen, &maps[m]),
			  read = through_file(&turned, m == 0 ? "xyz" : "pcd");
		DepthImage depth = cloud_to_depth(&read);
		Cloud again = cloud_from_depth(&depth);
		Mat3 axes = cloud_camera_axes(&read);

		assert_int_equal(again.count, seen.count);
		for (size_t i = 0; i < seen.count; i++)
		{
			Vec3 own = mat3_apply_transposed(&axes, cloud_point(&again, i));

			assert_between(vec3_length(vec3_sub(own, cloud_point(&turned, i))), 0, 2e-5);
		}
	}
}

static void
a_whole_object_is_no_view_wherever_it_stands(void **state)
{
	static const char *const families[] = {"mug", "chair", "gear", "box"};
	Rng rng = {4};

	for (size_t i = 0; i < 3 * COUNT_OF(families); i++)
	{
		Mesh mesh = generate_mesh(i, families[i / 3]);
		Motion place = {mat3_random_rotation(&rng), {0, 0, 4.0 * (double) (i % 3)}, 1};

		mesh = moved_mesh(&mesh, &place);

		Cloud cloud = noisy_cloud(&mesh, 10000, 0, 0, &rng);

		assert_false(cloud_is_view(&cloud));
	}

	Mesh plate = cuboid(100, 60, 2);

	plate = moved_mesh(&plate, &(Motion){MAT3_IDENTITY, {0, 0, 400}, 1});

	Cloud faces = noisy_cloud(&plate, 3000, 0, 0, &rng);

	assert_false(cloud_is_view(&faces));
}

static void
files_lose_nothing(void **state)
{
	static const char *const formats[] = {"ply", "ply-ascii", "pcd", "pcd-ascii", "npy", "xyz"};

	for (size_t i = 0; i < 2 * COUNT_OF(formats); i++)
	{
		Cloud bare = sphere_cloud(50, vec3(i % 2 ? 5e6 : 0, 0, 0)),
			  cloud = cloud_with_normals(&bare, 8);
		Cloud read = through_file(&cloud, formats[i / 2]);

		assert_int_equal(read.count, cloud.count);
		assert_memory_equal(read.normals, cloud.normals, cloud.count * sizeof(float[3]));
		for (size_t k = 0; k < cloud.count; k++)
			assert_between(vec3_length(vec3_sub(cloud_point(&read, k), cloud_point(&cloud, k))), 0,
						   2e-7);
	}
}

static void
assert_two_points(Bytes file, bool normals)
{
	Cloud cloud = cloud_read(file, NULL, &(Settings){0});

	assert_int_equal(cloud.count, 2);
	assert_memory_equal(cloud.points, ((float[]){1.5F, -2, 3, 4, 0.25F, 600}), sizeof(float[6]));
	assert_int_equal(cloud.normals != NULL, normals);
}

static void
text_is_read_as_people_save_it(void **state)
{
	static const char *const plain[] = {
		"1.5 -2 3\n4 .25 6e2",
		"\xef\xbb\xbfScan of a part\r\n\r\nx,y,z\r\n1.5,-2,3\r\n,,\r\n4,0.25,600\r\n",
		"1.5, -2, 3\rnan, nan, nan\r4, 0.25, 600\r",
		"X (mm);Y (mm);Z (mm);\n1,5;-2;3;\n4;0,25;600;\n",
		"1,5 -2 3\n4 0,25 600\n",
		"\"1,5\",\"-2\",\"3\"\n\"4\",\"0,25\",\"600\"\n",
		"id\tz\ty\tx\tname\n1\t3\t-2\t1.5\ta b\n2\t600\t0.25\t4\tc\n",
		"2\n1.5 -2 3 -1200 255 0 0\n4 0.25 600 -900 0 255 0\n",
		"# 9 9 9\n1.5 -2 3 255 0 0 # red\n4 0.25 600 0 9 0\n",
		"FIELDS x y z rgb\nPOINTS 3\nDATA ascii\n1.5 -2 3 0\nnan nan nan 0\n4 0.25 600 0\n"};

	for (size_t i = 0; i < COUNT_OF(plain); i++)
		assert_two_points(TEXT_BYTES(plain[i]), false);
	assert_two_points(
		TEXT_BYTES(
			"ply\nformat ascii 1.0\nelement camera 1\nproperty float f\nelement vertex 2\nproperty "
			"float z\n"
			"property uchar red\nproperty double x\nproperty float y\nend_header\n9\n3 7 1.5 "
			"-2\n600 7 "
			"4 0.25\n"),
		false);
	assert_two_points(TEXT_BYTES("1.5 -2 3 0 0.6 0.8\n4 0.25 600 1 0 0\n"), true);
	assert_two_points(
		TEXT_BYTES("//X Y Z R G B Nx Ny Nz\n1.5 -2 3 9 9 9 0 0 2\n4 0.25 600 9 9 9 2 0 0\n"), true);
}

static void
arrays_are_read_in_either_order(void **state)
{
	const double rows[] = {1.5, -2, 3, 77, 4, 0.25, 600, 78},
				 columns[] = {1.5, 4, -2, 0.25, 3, 600};
	Samples with_intensity = dense_samples(rows, 4, 2, 1, (SampleType){'f', 8});
	Samples by_column = dense_samples(columns, 3, 2, 1, (SampleType){'f', 8});
	Bytes fortran = npy_write(&by_column);

	memcpy(memmem(fortran.data, fortran.size, "False", 5), (char[5]){"True "}, 5);
	assert_two_points(npy_write(&with_intensity), false);
	assert_two_points(fortran, false);
}

static void
read_text(void *text)
{
	(void) cloud_read(TEXT_BYTES(text), NULL, &(Settings){0});
}

static void
damaged_files_are_refused(void **state)
{
	static const char ply[] = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\n"
							  "property float y\nproperty float z\nend_header\n1 2 3\n";

	assert_fails(read_text, "no numbers here\n", "no rows of x, y and z");
	assert_fails(read_text, "1 2 3\n4 5\n7 8 9\n", "line 2");
	assert_fails(read_text, "1 2 3\n4 five 6\n", "line 2");
	assert_fails(read_text, "1 two 3\n4 5 6\n", "line 1");
	assert_fails(read_text, "3\n1 2 3\n4 5 6\n", "2 of the 3");
	assert_fails(read_text, "nan nan nan\n1 inf 2\n", "NaN");
	assert_fails(read_text, "1e30 0 0\n", "past the limit");
	assert_fails(read_text, (void *) ply, "truncated");
	assert_fails(read_text, formatted("%s4 5 6\n7 8 9\n", ply), "more than the 2");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(neighbours_are_those_of_a_full_search),
		cmocka_unit_test(a_sphere_has_radial_normals_and_a_skin_of_its_area),
		cmocka_unit_test(each_prefix_of_a_sample_follows_the_area),
		cmocka_unit_test(a_list_of_points_gives_back_the_pixels),
		cmocka_unit_test(a_view_keeps_its_pixels_in_other_axes),
		cmocka_unit_test(a_whole_object_is_no_view_wherever_it_stands),
		cmocka_unit_test(files_lose_nothing),
		cmocka_unit_test(text_is_read_as_people_save_it),
		cmocka_unit_test(arrays_are_read_in_either_order),
		cmocka_unit_test(damaged_files_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
