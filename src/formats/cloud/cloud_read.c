#include "formats/cloud/cloud_file.h"

#include "formats/cloud/xyz.h"
#include "formats/image/camera_fit.h"
#include "formats/image/npy.h"
#include "formats/image/pcd.h"
#include "formats/mesh/readers.h"
#include "formats/table.h"
#include "mesh/unit.h"

#define MAX_ARRAY_COLUMNS 16

/* A mesh's corner at the origin comes a few times. A list with more than both of these has gaps. */
#define MOST_ZEROS 16
#define MOST_ZEROS_SHARE 0.01

const Option cloud_options[] = {
	{"unit", OPTION_TEXT, ""},
	{"width", OPTION_INTEGER, "1", 1, MAX_IMAGE_SIDE},
	{"view", OPTION_FLAG, "false"},
	{"isolated", OPTION_FLAG, "false"},
	{0},
};

static PointRows
rows_of_ply(Bytes file)
{
	static const char *const names[][3] = {
		{"x", "y", "z"}, {"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}};
	PointRows rows = {0};

	rows.count = read_ply_vertices(file, names[0], &rows.points);
	for (size_t i = 1; i < COUNT_OF(names) && !rows.normals; i++)
		(void) read_ply_vertices(file, names[i], &rows.normals);
	return rows;
}

static PointRows
rows_of_samples(const Samples *points, const Samples *normals)
{
	size_t count = (size_t) points->width * (size_t) points->height;

	cloud_check_count(count);
	return (PointRows){count, points->height > 1 && points->width > 1 ? (size_t) points->width : 0,
					   samples_as_doubles(points),
					   normals->channels > 0 ? samples_as_doubles(normals) : NULL};
}

static PointRows
rows_of_pcd(Bytes file)
{
	PcdCloud cloud = pcd_read_cloud(file);

	return rows_of_samples(&cloud.points, &cloud.normals);
}

/* The shape is (points, columns) or (height, width, columns), or else (3, points). */
static PointRows
rows_of_npy(Bytes file)
{
	NpyArray array = npy_open(file);
	const int64_t *length = array.shape.length;
	int axes = array.shape.axes;
	bool transposed = axes == 2 && length[0] == 3 && length[1] > MAX_ARRAY_COLUMNS;
	int64_t columns = transposed ? 3 : axes > 0 ? length[axes - 1] : 0;

	if (axes < 2 || axes > 3 || columns < 3 || columns > MAX_ARRAY_COLUMNS)
		fail_hint(BAD_DATA,
				  "Save the points with the shape (N, 3) or (height, width, 3). For a depth image, "
				  "use depth_read().",
				  "NumPy array is not a point cloud: its rows are not of x, y and z");

	int64_t height = axes == 3 ? length[0] : 1, width = length[axes == 3 || transposed];

	cloud_check_count((size_t) MAX(height, width));
	cloud_check_count((size_t) (height * width));
	if ((size_t) (height * width * columns * array.type.size) > array.data.size)
		fail(BAD_DATA, "NumPy file is truncated");

	bool by_column = array.fortran_order != transposed;
	ptrdiff_t size = array.type.size, column_step = by_column ? size * height * width : size;
	Samples points = {(int) width,
					  (int) height,
					  3,
					  array.type,
					  array.data.data,
					  .x_step = by_column ? size * height : size * columns,
					  .y_step = by_column ? size : size * columns * width,
					  .channel_offset = {0, column_step, 2 * column_step}};
	Samples normals = points;

	normals.channels = columns >= 6 ? 3 : 0;
	normals.first += columns >= 6 ? 3 * column_step : 0;
	return without_false_normals(rows_of_samples(&points, &normals));
}

static const struct
{
	const char *name;
	PointRows (*read)(Bytes file);
} readers[] = {{"ply", rows_of_ply}, {"pcd", rows_of_pcd}, {"npy", rows_of_npy}, {"xyz", xyz_read}};

static PointRows
read_rows(Bytes file, const char *name)
{
	file = text_in_utf8(file);

	const Format *format = format_to_read(HOLDS_CLOUD, file, name);

	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (strcmp(format->name, readers[i].name) == 0)
			return readers[i].read(file);
	fail(UNSUPPORTED, "%s files cannot be read as point clouds", format->title);
}

static bool
is_zero(const double point[3])
{
	return point[0] == 0 && point[1] == 0 && point[2] == 0;
}

/* Cameras write zeros where they measured nothing, also when the grid is saved as a mere list. */
static void
blank_out_gaps(PointRows rows)
{
	size_t zeros = 0;

	for (size_t i = 0; i < rows.count; i++)
		zeros += is_zero(rows.points + 3 * i);
	if (zeros <= MOST_ZEROS || (double) zeros <= MOST_ZEROS_SHARE * (double) rows.count ||
		zeros == rows.count)
		return;
	for (size_t i = 0; i < rows.count; i++)
		if (is_zero(rows.points + 3 * i))
			rows.points[3 * i] = NAN;
}

/* The pinhole camera that saw the rows of a grid, if one did. */
static DepthImage
grid_camera(PointRows rows)
{
	DepthImage camera = {0};
	float z_sign;

	if (rows.width == 0 || rows.count == 0)
		return camera;

	Samples grid = dense_samples(rows.points, (int) rows.width, (int) (rows.count / rows.width), 3,
								 (SampleType){'f', sizeof(double)});

	(void) fit_camera(&grid, &camera, &z_sign);
	return camera;
}

Cloud
cloud_read(Bytes file, const char *name, const Settings *given)
{
	Settings settings = {0};

	settings_resolve(&settings, given, cloud_options);

	const char *unit =
		settings_find(given, "unit") ? unit_text(unit_metres(setting_text(&settings, "unit"))) : "";
	ScratchMark mark = scratch_mark();
	PointRows rows = read_rows(file, name);

	if (settings_find(given, "width"))
		rows.width = (size_t) setting_int(&settings, "width");
	if (rows.width == 0)
		blank_out_gaps(rows);

	DepthImage camera = grid_camera(rows);
	Cloud cloud = cloud_from_rows(rows);

	scratch_release(mark);
	if (cloud.cells && camera.projection == PROJECTION_PERSPECTIVE)
	{
		camera.distance = cloud.grid.distance;
		cloud.grid = camera;
		cloud.coverage = COVERAGE_VIEW;
	}
	if (settings_find(given, "view"))
		cloud.coverage = setting_flag(&settings, "view") ? COVERAGE_VIEW : COVERAGE_WHOLE;
	cloud.grid.isolated = setting_flag(&settings, "isolated");
	cloud.unit = unit;
	return cloud;
}
