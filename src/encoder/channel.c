#include "encoder/channel.h"

#include "codebook/codebook_io.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

static const Descriptor *
descriptor_of(const Channel *channel)
{
	return channel->recipe->descriptors[channel->number];
}

int
channel_pca_dims(const Channel *channel)
{
	int dims = setting_int(&channel->recipe->settings, "pca");

	return dims <= descriptor_of(channel)->dim ? dims : 0;
}

int
channel_position_dims(const Channel *channel)
{
	return setting_number(&channel->recipe->settings, "position") > 0 ? POSITION_DIMS : 0;
}

void
channel_prepare(Channel *channel)
{
	const Matrix *axes = &channel->axes;
	float *bias = mem_alloc(axes->rows, sizeof(float));

	for (size_t a = 0; a < axes->rows; a++)
		bias[a] = -Kernel(dot)(matrix_row(axes, a), channel->mean, axes->cols);
	channel->projection = panel_with_precision(axes, bias, PANEL_NARROW);
	mem_free(bias);
}

void
channel_positions(const Channel *channel, const View *view, const Keypoint *points, size_t count,
				  Matrix *out)
{
	float weight = (float) setting_number(&channel->recipe->settings, "position");
	float side = (float) MAX(view->grey.width, view->grey.height);
	bool folded = settings_find(&channel->recipe->settings, "fold") &&
				  setting_flag(&channel->recipe->settings, "fold");
	float scale = 0, level = 0;

	*out = (Matrix){count, channel_position_dims(channel)};
	out->data = scratch_alloc(count * out->cols, sizeof(float));
	for (size_t i = 0; i < count && out->cols > 0; i++)
	{
		float *position = matrix_row(out, i);

		if (points[i].scale != scale)
		{
			scale = points[i].scale;
			level = weight * logf(MAX(scale, 0.1F) / side) / 2;
		}
		position[0] = weight * (2 * points[i].x + 1 - (float) view->grey.width) / side;
		position[1] = weight * (2 * points[i].y + 1 - (float) view->grey.height) / side;
		position[2] = level;

		/* Left and right mean nothing to a folded patch, nor do up and down in a turned view. */
		if (folded)
			position[0] = fabsf(position[0]);
		if (folded && channel->recipe->frame == FRAME_PRINCIPAL)
			position[1] = fabsf(position[1]);
	}
}

Matrix
channel_project(const Channel *channel, const Matrix *descriptors, const Matrix *positions)
{
	const Panel *panel = &channel->projection;
	int dims = panel->outputs > 0 ? panel->outputs : descriptors->cols;
	Matrix rows = {descriptors->rows, dims + positions->cols};

	if (panel->outputs == 0 && positions->cols == 0)
		return *descriptors;
	rows.data = scratch_alloc(rows.rows * rows.cols, sizeof(float));

	size_t batch = panel_batch(panel);
	float *buffer = scratch_alloc(batch * panel->stride, sizeof(float));

	for (size_t first = 0; first < rows.rows; first += batch)
	{
		Matrix part = {MIN(batch, rows.rows - first), dims, matrix_row(descriptors, first)};

		/* The default recipe's rows are just as long as the panel's, and so need no copy. */
		float *projected = panel->stride == rows.cols ? matrix_row(&rows, first) : buffer;

		check_interrupts();
		if (panel->outputs > 0)
		{
			Kernel(panel_apply)(panel, part.data, part.rows, projected);
			part = (Matrix){part.rows, panel->stride, projected};
		}
		for (size_t r = 0; r < part.rows; r++)
		{
			float *row = matrix_row(&rows, first + r);

			if (row != matrix_row(&part, r))
				memcpy(row, matrix_row(&part, r), dims * sizeof(float));
			if (positions->cols > 0)
				memcpy(row + dims, matrix_row(positions, first + r), POSITION_DIMS * sizeof(float));
		}
	}
	return rows;
}

Matrix
channel_rows(const Channel *channel, View *view, Keypoints *keypoints)
{
	Matrix descriptors =
		recipe_describe(channel->recipe, channel->number, &channel->selection, view, keypoints);
	Matrix positions;

	channel_positions(channel, view, keypoints->points, descriptors.rows, &positions);
	return channel_project(channel, &descriptors, &positions);
}

int
channel_dim(const Channel *channel)
{
	int projected = channel_pca_dims(channel);

	return (projected > 0 ? projected : descriptor_of(channel)->dim) +
		   channel_position_dims(channel);
}

size_t
channel_length(const Channel *channel)
{
	return channel->recipe->encoding->length(channel->recipe->words, channel_dim(channel));
}

bool
channel_encode(const Channel *channel, View *view, float *out)
{
	ScratchMark mark = scratch_mark();
	Keypoints keypoints = {0};
	Matrix rows = channel_rows(channel, view, &keypoints);

	if (rows.rows > 0)
		channel->recipe->encoding->encode(&channel->codebook, &rows, out);
	else
		memset(out, 0, channel_length(channel) * sizeof(float));
	mem_free(keypoints.points);
	scratch_release(mark);
	return rows.rows > 0;
}

size_t
channel_most_bytes(const Channel *channel)
{
	size_t selection_and_pca =
		(channel_pca_dims(channel) + (size_t) 2) * descriptor_of(channel)->dim;
	size_t codebook = channel->recipe->words * (2 * (size_t) channel_dim(channel) + 1);

	return (selection_and_pca + codebook + 1 + MAX_ITERATIONS) * sizeof(float);
}

void
write_channel(Writer *writer, const Channel *channel)
{
	const Matrix *axes = &channel->axes;

	write_array(writer, channel->selection.columns, channel->selection.count, sizeof(uint32_t));
	write_array(writer, axes->data, axes->rows * axes->cols, sizeof(float));
	write_array(writer, channel->mean, axes->rows > 0 ? axes->cols : 0, sizeof(float));
	write_codebook(writer, &channel->codebook);
}

Channel
read_channel(Reader *reader, const Recipe *recipe, int number)
{
	const Descriptor *descriptor = recipe->descriptors[number];
	Channel channel = {recipe, number, .selection.count = descriptor->select ? descriptor->dim : 0};
	Matrix *axes = &channel.axes;

	channel.selection.columns = read_array(reader, channel.selection.count, sizeof(uint32_t));
	for (int i = 0; i < channel.selection.count; i++)
		if (channel.selection.columns[i] >= (uint32_t) descriptor->candidates)
			reader_reject(reader, "a selected column does not exist");
	*axes = (Matrix){channel_pca_dims(&channel), descriptor->dim};
	axes->data = (float *) read_floats(reader, axes->rows * axes->cols);
	channel.mean = read_floats(reader, axes->rows > 0 ? axes->cols : 0);
	channel_prepare(&channel);
	channel.codebook =
		read_codebook(reader, recipe->words, channel_dim(&channel), recipe->encoding->mixture);
	return channel;
}
