/*
 * The z-buffer is stored in tiles of 4x4 pixels. Triangles are set up a vector at a time, and each
 * tile that one may touch becomes a job. Jobs are then drawn in one loop without branches, which
 * matters because most triangles cover only a few pixels. The tiles are the same at every width of
 * vector, since they decide how far the tip of a sliver is drawn.
 */
#include "render/raster.h"

#include "base/simd.h"

#define TILE_WIDTH 4
#define TILE_HEIGHT (WIDEST_LANES / TILE_WIDTH)
#define VECTOR_HEIGHT (LANES / TILE_WIDTH)

/* A triangle within this many tiles gets a job for each tile of its bounding box. */
#define SMALL_COLUMNS 2
#define SMALL_ROWS 2

/* A job holds a triangle's slot, a tile's column and its row, from the low bits up. */
#define SLOT_BITS 7
#define COLUMN_BITS 11
#define SLOTS (1 << SLOT_BITS)
#define NEXT_COLUMN (1 << SLOT_BITS)
#define NEXT_ROW (1 << (SLOT_BITS + COLUMN_BITS))
#define JOBS_TO_DRAW 1024
#define JOB_ROOM (JOBS_TO_DRAW + MAX_VIEW_SIZE / TILE_WIDTH + 8 * LANES)

/* How far edges are moved out, as a share of the image. */
#define MARGIN 0x1p-21F

/* Nearness is this less the distance, so that 0 lies behind everything. */
#define FAR_DISTANCE 4.0F
#define CAMERA_DISTANCE 2.0F
#define MIDDLE_NEARNESS (FAR_DISTANCE - CAMERA_DISTANCE)

/* constant + per_x dx + per_y dy, where dx and dy are measured from the first corner. */
typedef struct Planes
{
	float constant[SLOTS], per_x[SLOTS], per_y[SLOTS];
} Planes;

typedef struct Queue
{
	float x[SLOTS], y[SLOTS]; /* the first corner */
	Planes edges[3];          /* not negative inside */
	Planes nearness;
	float lowest[SLOTS], highest[SLOTS];
	int32_t jobs[JOB_ROOM];
	int job_count;
	int columns;
	float *tiles, *behind;
} Queue;

/* Triangles in pixel coordinates, and the whole pixels that their bounding boxes hold. */
typedef struct Projected
{
	vf x[3], y[3];
	vi left, right, top, bottom;
} Projected;

SIMD_INLINE vf
min3(const vf v[3])
{
	return vf_min(vf_min(v[0], v[1]), v[2]);
}

SIMD_INLINE vf
max3(const vf v[3])
{
	return vf_max(vf_max(v[0], v[1]), v[2]);
}

SIMD_INLINE vf
plane_at(const Planes *planes, int slot, vf dx, vf dy)
{
	return planes->constant[slot] + planes->per_x[slot] * dx + planes->per_y[slot] * dy;
}

/* Keeps the nearer, unless the pixel is outside, which its sign bit tells. */
SIMD_INLINE void
draw_pixels(float *pixels, vf nearness, vi outside)
{
	vf_store(pixels, vf_max(vf_load(pixels), (vf) ((vi) nearness | (outside & INT32_MIN))));
}

SIMD_INLINE void
draw_sides(const Queue *queue, float *tiles, float *behind)
{
	vi lane_x = vi_iota() % TILE_WIDTH, lane_y = vi_iota() / TILE_WIDTH;
	int count = queue->job_count, columns = queue->columns;

	for (int j = 0; j < count; j++)
	{
		uint32_t job = queue->jobs[j];
		int slot = (int) (job % SLOTS), column = (int) (job % NEXT_ROW / NEXT_COLUMN);
		int row = (int) (job / NEXT_ROW);
		ptrdiff_t at = (ptrdiff_t) (row * columns + column) * WIDEST_LANES;
		vf dx = vf_from_int(lane_x + column * TILE_WIDTH) - queue->x[slot];
		vf nearness[WIDE_PARTS];
		vi outside[WIDE_PARTS];

		for (int p = 0; p < WIDE_PARTS; p++)
		{
			vf dy = vf_from_int(lane_y + (row * TILE_HEIGHT + p * VECTOR_HEIGHT)) - queue->y[slot];

			outside[p] = (vi) plane_at(&queue->edges[0], slot, dx, dy) |
						 (vi) plane_at(&queue->edges[1], slot, dx, dy) |
						 (vi) plane_at(&queue->edges[2], slot, dx, dy);

			/*
			 * The plane of a triangle seen nearly edge-on is too steep to trust beyond its corners.
			 */
			nearness[p] = vf_min(
				vf_max(plane_at(&queue->nearness, slot, dx, dy), vf_set(queue->lowest[slot])),
				vf_set(queue->highest[slot]));
		}
		for (int p = 0; p < WIDE_PARTS; p++, at += LANES)
		{
			draw_pixels(tiles + at, nearness[p], outside[p]);
			if (behind)
				draw_pixels(behind + at, 2 * MIDDLE_NEARNESS - nearness[p], outside[p]);
		}
	}
}

static void
draw_jobs(Queue *queue)
{
	if (queue->behind)
		draw_sides(queue, queue->tiles, queue->behind);
	else
		draw_sides(queue, queue->tiles, NULL);
	queue->job_count = 0;
	check_interrupts();
}

/* For each of a vector of tile rows, the columns of tiles that the triangle can reach. */
SIMD_INLINE void
row_spans(const Queue *queue, int slot, vi rows, int left, int right, vi *first, vi *last)
{
	vf top = vf_from_int(rows * TILE_HEIGHT) - queue->y[slot];
	float last_line = (float) WIDEST_LANES / TILE_WIDTH - 1;
	vf low = vf_set((float) left), high = vf_set((float) right);

	for (int e = 0; e < 3; e++)
	{
		const Planes *edge = &queue->edges[e];
		vf per_x = vf_set(edge->per_x[slot]), per_y = vf_set(edge->per_y[slot]);
		vf reach = edge->constant[slot] + vf_max(per_y * top, per_y * (top + last_line));
		vf crossing = queue->x[slot] - reach / per_x;

		low = vf_select(per_x > 0, vf_max(low, crossing + 0.9F), low);
		high = vf_select(per_x < 0, vf_min(high, crossing + 0.1F), high);
	}
	*first = vi_from_float(vf_min(low, vf_set((float) right))) / TILE_WIDTH;
	*last = vi_from_float(vf_max(high, vf_from_int(*first * TILE_WIDTH))) / TILE_WIDTH;
}

SIMD_INLINE void
queue_large(Queue *queue, int slot, int left, int right, int top, int bottom)
{
	for (; top <= bottom; top += LANES)
	{
		vi first, last;

		row_spans(queue, slot, top + vi_iota(), left, right, &first, &last);

		vi starts = slot + first * NEXT_COLUMN + (top + vi_iota()) * NEXT_ROW;
		vi lengths = last - first + 1;

		for (int i = 0; i < MIN(LANES, bottom - top + 1); i++)
		{
			int32_t *jobs = queue->jobs + queue->job_count;
			int done = 0;

			do
				vi_store(jobs + done, starts[i] + (done + vi_iota()) * NEXT_COLUMN);
			while ((done += LANES) < lengths[i]);
			queue->job_count += lengths[i];
			if (queue->job_count >= JOBS_TO_DRAW)
				draw_jobs(queue);
		}
	}
}

SIMD_INLINE void
queue_triangles(Queue *queue, int slot, const Projected *p, uint32_t visible)
{
	vi left = p->left / TILE_WIDTH, width = p->right / TILE_WIDTH - left;
	vi top = p->top / TILE_HEIGHT, height = p->bottom / TILE_HEIGHT - top;
	uint32_t small = visible & vi_bits((width < SMALL_COLUMNS) & (height < SMALL_ROWS));
	vi jobs = slot + vi_iota() + left * NEXT_COLUMN + top * NEXT_ROW;

	for (int row = 0; row < SMALL_ROWS; row++)
		for (int column = 0; column < SMALL_COLUMNS; column++)
			queue->job_count += vi_store_chosen(
				queue->jobs + queue->job_count, jobs + (row * NEXT_ROW + column * NEXT_COLUMN),
				small & vi_bits((width >= column) & (height >= row)));
	for (uint32_t large = visible & ~small; large; large &= large - 1)
	{
		int i = __builtin_ctz(large);

		queue_large(queue, slot + i, p->left[i], p->right[i], top[i], top[i] + height[i]);
	}
}

SIMD_INLINE void
store_planes(Planes *planes, int slot, vf constant, vf per_x, vf per_y)
{
	vf_store(planes->constant + slot, constant);
	vf_store(planes->per_x + slot, per_x);
	vf_store(planes->per_y + slot, per_y);
}

/* Fills a vector of slots. Returns the lanes whose triangles are not seen edge-on. */
SIMD_INLINE uint32_t
set_up(Queue *queue, int slot, const Projected *p, const vf z[3], float margin)
{
	vf dx[3], dy[3], lengths[3];

	for (int e = 0; e < 3; e++)
	{
		dx[e] = p->x[(e + 1) % 3] - p->x[e];
		dy[e] = p->y[(e + 1) % 3] - p->y[e];
		lengths[e] = vf_abs(dx[e]) + vf_abs(dy[e]);
	}

	vf area = dx[2] * dy[0] - dx[0] * dy[2];
	vf sign = vf_with_sign(vf_set(1), area), inverse = 1 / area;
	vf dz0 = z[1] - z[0], dz2 = z[0] - z[2];

	vf_store(queue->x + slot, p->x[0]);
	vf_store(queue->y + slot, p->y[0]);
	for (int e = 0; e < 3; e++)
		store_planes(&queue->edges[e], slot,
					 lengths[e] * margin + (e == 1 ? vf_abs(area) : (vf){0}), -dy[e] * sign,
					 dx[e] * sign);
	store_planes(&queue->nearness, slot, z[0], (dz2 * dy[0] - dz0 * dy[2]) * inverse,
				 (dz0 * dx[2] - dz2 * dx[0]) * inverse);
	vf_store(queue->lowest + slot, min3(z));
	vf_store(queue->highest + slot, max3(z));
	return vi_bits(vf_abs(area) > max3(lengths) * (margin / 32));
}

SIMD_INLINE void
project(const TriangleBlock *block, int lane, const float axis[3], float scale, float shift,
		vf out[3])
{
	for (int c = 0; c < 3; c++)
		out[c] = shift + vf_load(block->corner[c][0] + lane) * (axis[0] * scale) +
				 vf_load(block->corner[c][1] + lane) * (axis[1] * scale) +
				 vf_load(block->corner[c][2] + lane) * (axis[2] * scale);
}

/* The first and last pixel of the image that lie between the coordinates. */
SIMD_INLINE void
pixel_range(const vf v[3], int size, vi *first, vi *last)
{
	float margin = MARGIN * (float) size;

	*first = vi_from_float(vf_max(min3(v) + (1 - 2 * margin), vf_set(0)));
	*last = vi_from_float(vf_min(max3(v) + (1 + margin), vf_set((float) size))) - 1;
}

/* Returns the lanes whose bounding boxes hold a pixel. */
SIMD_INLINE uint32_t
locate(const TriangleBlock *block, int lane, const ZBuffer *buffer, Projected *p)
{
	float half = (float) buffer->size / 2;

	project(block, lane, buffer->viewpoint.right, half, half - 0.5F, p->x);
	project(block, lane, buffer->viewpoint.up, -half, half - 0.5F, p->y);
	pixel_range(p->x, buffer->size, &p->left, &p->right);
	pixel_range(p->y, buffer->size, &p->top, &p->bottom);
	return vi_bits((p->left <= p->right) & (p->top <= p->bottom));
}

size_t
Kernel(cull_triangles)(const TriangleBlock *blocks, size_t count, const ZBuffer *buffer,
					   TriangleBlock out[CHUNK_BLOCKS])
{
	ZBuffer view = *buffer;
	uint32_t kept[CHUNK_TRIANGLES + LANES];
	size_t total = 0;

	for (size_t t = 0; t < count * BLOCK_TRIANGLES; t += LANES)
	{
		Projected p;
		uint32_t visible = locate(&blocks[t / BLOCK_TRIANGLES], t % BLOCK_TRIANGLES, &view, &p);

		total += vi_store_chosen((int32_t *) kept + total, (int) t + vi_iota(), visible);
	}

	/* Spare lanes draw the last triangle again. */
	for (; total % BLOCK_TRIANGLES; total++)
		kept[total] = kept[total - 1];
	for (size_t t = 0; t < total; t++)
	{
		const TriangleBlock *from = &blocks[kept[t] / BLOCK_TRIANGLES];
		size_t lane = kept[t] % BLOCK_TRIANGLES;

		for (int row = 0; row < 9; row++)
			out[t / BLOCK_TRIANGLES].corner[row / 3][row % 3][t % BLOCK_TRIANGLES] =
				from->corner[row / 3][row % 3][lane];
	}
	return total / BLOCK_TRIANGLES;
}

void
Kernel(rasterise)(const TriangleBlock *blocks, size_t count, const ZBuffer *buffer)
{
	ZBuffer view = *buffer;
	Queue queue;
	int slot = 0;

	queue.job_count = 0;
	queue.columns = ROUND_UP(view.size, TILE_WIDTH) / TILE_WIDTH;
	queue.tiles = view.nearness;
	queue.behind = view.behind;
	for (const TriangleBlock *block = blocks; block < blocks + count; block++)
		for (int lane = 0; lane < BLOCK_TRIANGLES; lane += LANES)
		{
			Projected p;
			vf z[3];
			uint32_t visible = locate(block, lane, &view, &p);

			if (!visible)
				continue;
			project(block, lane, view.viewpoint.back, 1, MIDDLE_NEARNESS, z);
			visible &= set_up(&queue, slot, &p, z, MARGIN * (float) view.size);
			queue_triangles(&queue, slot, &p, visible);
			slot = (slot + LANES) % SLOTS;
			if (slot == 0 || queue.job_count >= JOBS_TO_DRAW)
				draw_jobs(&queue);
		}
	draw_jobs(&queue);
}

static void
to_distances(float *plane, ptrdiff_t size, float unit, bool mirror)
{
	ptrdiff_t width = ROUND_UP(size, TILE_WIDTH);
	float rows[TILE_HEIGHT][MAX_VIEW_SIZE + LANES];

	for (ptrdiff_t top = 0; top < size; top += TILE_HEIGHT)
	{
		for (ptrdiff_t x = 0; x < width; x += TILE_WIDTH)
			for (ptrdiff_t first = 0; first < TILE_HEIGHT; first += VECTOR_HEIGHT)
			{
				vf nearness = vf_load(plane + top * width + x * TILE_HEIGHT + first * TILE_WIDTH);
				vf distance =
					vf_keep(nearness > 0, vf_max(FAR_DISTANCE - nearness, vf_set(0)) * unit);

				for (ptrdiff_t y = 0; y < VECTOR_HEIGHT; y++)
					memcpy(&rows[first + y][x], (float *) &distance + y * TILE_WIDTH,
						   sizeof(float[TILE_WIDTH]));
			}
		for (ptrdiff_t y = 0; y < MIN(TILE_HEIGHT, size - top); y++)
		{
			float *out = plane + (top + y) * size;

			if (mirror)
				for (ptrdiff_t x = 0; x < size; x++)
					out[x] = rows[y][size - 1 - x];
			else
				memcpy(out, rows[y], size * sizeof(float));
		}
	}
}

void
Kernel(zbuffer_to_distances)(const ZBuffer *buffer, float unit)
{
	to_distances(buffer->nearness, buffer->size, unit, false);
	if (buffer->behind)
		to_distances(buffer->behind, buffer->size, unit, true);
}
