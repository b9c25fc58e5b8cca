/* PCD and NumPy files keep a cloud's grid, with NaN in its empty cells. The others list points. */
#include "formats/cloud/cloud_file.h"

#include "formats/image/npy.h"
#include "formats/table.h"
#include "formats/text/output.h"
#include "mesh/measure.h"

typedef struct Table
{
	const Cloud *cloud;
	int columns;
	int size; /* of a number: doubles keep the detail of a far-off cloud */
	uint32_t width, height;
} Table;

static Table
table_of(const Cloud *cloud, bool keep_grid)
{
	bool far_off = cloud->origin[0] != 0 || cloud->origin[1] != 0 || cloud->origin[2] != 0;
	Table table = {cloud, cloud->normals ? 6 : 3, far_off ? 8 : 4, cloud->count, 1};

	if (keep_grid && cloud->cells)
	{
		table.width = (uint32_t) cloud->grid.distance.width;
		table.height = (uint32_t) cloud->grid.distance.height;
	}
	return table;
}

static void
put_number(Output *out, const Table *table, double origin, float offset, bool text)
{
	if (text && isnan(offset))
		put_text(out, "nan");
	else if (text)
		put_coordinate(out, origin, offset);
	else if (table->size == sizeof(double))
		put(out, &(double){origin + offset}, sizeof(double));
	else
		put(out, &offset, sizeof(float));
}

static void
put_rows(Output *out, const Table *table, bool text)
{
	const Cloud *cloud = table->cloud;
	size_t rows = (size_t) table->width * table->height, next = 0;

	output_expect(out, rows * (size_t) (table->columns * (text ? 12 : table->size)));
	for (size_t row = 0; row < rows; row++)
	{
		bool filled = rows == cloud->count || (next < cloud->count && cloud->cells[next] == row);

		allow_cancel(row);
		for (int column = 0; column < table->columns; column++)
		{
			const float *numbers = column < 3 ? cloud->points : cloud->normals;

			put_number(out, table, column < 3 ? cloud->origin[column] : 0,
					   filled ? numbers[3 * next + (size_t) column % 3] : NAN, text);
			if (text)
				put(out, column + 1 < table->columns ? " " : "\n", 1);
		}
		next += filled;
	}
}

static void
write_ply(Output *out, const Cloud *cloud, bool text)
{
	static const char *const names[] = {"x", "y", "z", "nx", "ny", "nz"};
	Table table = table_of(cloud, false);

	put_text(out, text_printf("ply\nformat %s 1.0\nelement vertex %u\n",
							  text ? "ascii" : "binary_little_endian", cloud->count));
	for (int column = 0; column < table.columns; column++)
		put_text(out, text_printf("property %s %s\n", table.size == 8 ? "double" : "float",
								  names[column]));
	put_text(out, "end_header\n");
	put_rows(out, &table, text);
}

static void
write_pcd(Output *out, const Cloud *cloud, bool text)
{
	Table table = table_of(cloud, true);
	int length = 2 * table.columns;

	put_text(out, text_printf("VERSION 0.7\nFIELDS x y z%s\nSIZE%.*s\nTYPE%.*s\nCOUNT%.*s\n"
							  "WIDTH %u\nHEIGHT %u\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS %u\nDATA %s\n",
							  cloud->normals ? " normal_x normal_y normal_z" : "", length,
							  table.size == 8 ? " 8 8 8 8 8 8" : " 4 4 4 4 4 4", length,
							  " F F F F F F", length, " 1 1 1 1 1 1", table.width, table.height,
							  table.width * table.height, text ? "ascii" : "binary"));
	put_rows(out, &table, text);
}

static Bytes
write_npy(const Cloud *cloud)
{
	Table table = table_of(cloud, true);
	Output out = {0};
	Samples array = {(int) table.width, (int) table.height, table.columns, {'f', table.size}};

	if (!cloud->cells)
		array = (Samples){table.columns, (int) table.width, 1, array.type};
	put_rows(&out, &table, false);
	array.first = (const uint8_t *) out.data;
	array.y_step = (ptrdiff_t) out.size / array.height;
	return npy_write(&array);
}

Bytes
cloud_write(const Cloud *cloud, const char *format)
{
	const char *name = format_to_write(HOLDS_CLOUD, format);
	bool text = strstr(name, "-ascii") != NULL;
	Table table = table_of(cloud, false);
	Output out = {0};

	if (strcmp(name, "npy") == 0)
		return write_npy(cloud);
	if (strncmp(name, "ply", 3) == 0)
		write_ply(&out, cloud, text);
	else if (strncmp(name, "pcd", 3) == 0)
		write_pcd(&out, cloud, text);
	else
		put_rows(&out, &table, true);
	return output_bytes(&out);
}
