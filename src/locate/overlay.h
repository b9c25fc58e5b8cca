/* The inner loops of fitting and of glancing: a look's points are laid over the frame's cells. */
#pragma once

#include "locate/terrain.h"
#include "match/step.h"

/* The first so many points of a look, at a pose. */
typedef struct Overlay
{
	const Terrain *terrain;
	const Look *look;
	int faces, rim;
	float turn[3][3], shift[3]; /* from the look's rows to the camera */
	float diameter;
	float tolerance, cell_width; /* at the mesh's centre */
} Overlay;

/*
 * Fills in the equations, whose ball is set, for gaps of up to about `width`. Returns the mean
 * weight of the faces; or 0, with no equations, if the pose is hopeless.
 */
DECLARE_KERNEL(float, pull_overlay, (const Overlay *overlay, float width, Equations *equations));

/* What may be so of a point. */
typedef enum Sign
{
	/* Of the faces. */
	FACE_FITS,    /* it lies on the frame's surface; the next six are of those that do */
	FACE_CLOSE,   /* how closely */
	FACE_AGREES,  /* how well the normals agree */
	FACE_BORDER,  /* near a border */
	FACE_FLOOR,   /* on a plane that is too wide for the mesh */
	FACE_CLAIMED, /* on an object that is found already */
	FACE_OWN,     /* on the patch that the guess came from */
	FACE_THROUGH, /* the camera sees through it, away from any border */
	FACE_FRAYED,  /* the same near a border */
	FACE_BURIED,  /* it is a little behind the frame's surface */
	FACE_HIDDEN,  /* it is well behind it */
	FACE_COVERED, /* it is behind an object that is found already */
	FACE_UNDER,   /* it is behind its own patch, or a floor */
	FACE_MISSING, /* the frame has no data there */
	FACE_X,       /* the normals of those that fit */
	FACE_Y,
	FACE_Z,

	/* Of the rim. */
	RIM_STEP,   /* the frame falls away behind it */
	RIM_VOID,   /* the frame has no data beyond it */
	RIM_CREASE, /* it ends at some other border, as where it touches the floor */
	RIM_BARE,   /* the frame's surface runs on */
	RIM_LOOSE,  /* the frame has nothing there */
	RIM_HIDDEN,
	RIM_NEAR,   /* the frame has a step nearby */
	RIM_CLOSE,  /* how closely it lies on that */
	RIM_OFFSET, /* how many cells outside it that is, and the square of that */
	RIM_OFFSET_SQUARED,
	RIM_NOTCH,       /* it is in a notch, and in view */
	RIM_NOTCH_CLOSE, /* and it lies closely on a step */
	SIGN_COUNT
} Sign;

/* Writes the share of the faces, or of the rim, that shows each sign. */
DECLARE_KERNEL(void, survey_overlay, (const Overlay *overlay, int patch, float shares[SIGN_COUNT]));
