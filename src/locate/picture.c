#include "locate/picture.h"

#include "formats/image/png.h"
#include "render/raster.h"

/* Slopes are taken between pixels this far to each side, which calms a camera's noise. */
#define SLOPE_REACH 2

/* A dot of a digit is a pixel for each so many of the frame's height. */
#define PIXELS_PER_DOT 160

typedef uint8_t Colour[3];

typedef struct Canvas
{
	PixelBox box;
	Colour *pixels;
} Canvas;

/* Okabe and Ito's, which the colour-blind can tell apart. */
static const Colour palette[] = {{230, 159, 0}, {86, 180, 233}, {0, 158, 115},  {240, 228, 66},
								 {0, 114, 178}, {213, 94, 0},   {204, 121, 167}};
static const Colour white = {255, 255, 255}, black = {20, 20, 20};

/* Three dots by five. Each octal digit is a row. */
static const uint16_t digits[10] = {075557, 026227, 071747, 071717, 055711,
									074717, 074757, 071111, 075757, 075717};

static void
paint(const Canvas *canvas, int x, int y, const Colour colour, double light)
{
	for (int c = 0; c < 3 && box_holds(canvas->box, x, y); c++)
		canvas->pixels[(size_t) y * canvas->box.right + x][c] = (uint8_t) (colour[c] * light);
}

static float
wide_slope(const Sprite *frame, int x, int y, int dx, int dy)
{
	float before = sprite_at(frame, x - dx, y - dy), after = sprite_at(frame, x + dx, y + dy);

	return before > 0 && after > 0 ? (after - before) / (2 * SLOPE_REACH) : 0;
}

/* Lit from the top left. */
static double
light_at(const Sprite *frame, const Lens *lens, int x, int y)
{
	float z = sprite_at(frame, x, y);
	Vec3 normal = slope_normal(lens, x, y, z, wide_slope(frame, x, y, SLOPE_REACH, 0),
							   wide_slope(frame, x, y, 0, SLOPE_REACH));

	return z > 0 ? 0.35 + 0.64 * fmax(vec3_dot(normal, vec3(-0.36, -0.48, -0.8)), 0) : 0.1;
}

static void
draw_outline(const Canvas *canvas, const Sprite *sprite, const Colour colour)
{
	for (int y = sprite->box.top; y < sprite->box.bottom; y++)
		for (int x = sprite->box.left; x < sprite->box.right; x++)
			if (sprite_on_rim(sprite, x, y))
				paint(canvas, x, y, colour, 1);
}

static void
draw_number(const Canvas *canvas, Point2 middle, int number)
{
	char *text = text_printf("%d", number);
	int dot = 1 + canvas->box.bottom / PIXELS_PER_DOT / 2;
	int width = (4 * (int) strlen(text) + 1) * dot, height = 7 * dot;
	int left = (int) CLAMP(middle.x - width / 2.0, 0, canvas->box.right - width);
	int top = (int) CLAMP(middle.y - height / 2.0, 0, canvas->box.bottom - height);

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
		{
			int row = y / dot, column = x / dot % 4;
			bool lit = row > 0 && row < 6 && column > 0 &&
					   digits[text[x / dot / 4] - '0'] >> (3 * (5 - row) + 3 - column) & 1;

			paint(canvas, left + x, top + y, lit ? white : black, 1);
		}
	mem_free(text);
}

static const uint8_t *
colour_of(const Locator *locator, const Found *found)
{
	return palette[locator->label_of[found->item] % COUNT_OF(palette)];
}

Bytes
findings_picture(const Locator *locator, const DepthImage *frame, const Findings *findings)
{
	const Image *image = &frame->distance;

	if (MAX(image->width, image->height) > MAX_VIEW_SIZE)
		fail(PAST_LIMIT, "a frame to draw in is at most %d pixels a side, not %d x %d",
			 MAX_VIEW_SIZE, image->width, image->height);

	ScratchMark start = scratch_mark();
	Canvas canvas = {{0, 0, image->width, image->height},
					 scratch_alloc(image_area(image), sizeof(Colour))};
	Lens lens = depth_lens(frame);
	const int16_t *owner = findings->owners;

	for (int y = 0; y < image->height; y++, check_interrupts())
		for (int x = 0; x < image->width; x++, owner++)
			paint(&canvas, x, y, *owner < 0 ? white : colour_of(locator, &findings->found[*owner]),
				  light_at(&(Sprite){canvas.box, *image}, &lens, x, y));
	for (const Found *found = findings->found; found < findings->found + findings->count; found++)
	{
		ScratchMark mark = scratch_mark();
		Sprite sprite = sprite_draw(&locator->meshes[found->item], &found->pose, &lens, canvas.box);

		draw_outline(&canvas, &sprite, colour_of(locator, found));
		scratch_release(mark);
	}
	for (int i = findings->count - 1; i >= 0; i--)
	{
		const Found *found = &findings->found[i];
		Vec3 centre = motion_apply(&found->pose, locator->items[found->item].ball.centre);

		draw_number(&canvas, lens_pixel(&lens, centre), i + 1);
	}

	Bytes png = png_write(&(Raster){image->width, image->height, 3, 8, canvas.pixels});

	scratch_release(start);
	return png;
}
