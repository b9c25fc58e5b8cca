/*
 * No mesher copes with every face, and the kernel's says nothing when it leaves a hole or cuts a
 * corner. So each mesh is checked, by its border and its area. Ours comes first, since it is the
 * faster, and the kernel's is tried if that fails.
 */
#pragma once

#include "importer/cad/kernel.h"

/* Returns scratch memory. Fails, and names the face, if no sound mesh can be made. */
FaceMesh checked_face_mesh(const BodyFace *face, const char *format);
