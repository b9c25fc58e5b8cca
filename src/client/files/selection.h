/* --include and --exclude. */
#pragma once

#include "client/common/text.h"

/*
 * Whether any shell pattern matches the path or a folder on it, in any letter case. One with a
 * slash before its end is matched from the path's start, and one without at any depth.
 */
bool matches_any(Strings patterns, const char *path);

static inline bool
is_selected(Strings include, Strings exclude, const char *path)
{
	return (include.count == 0 || matches_any(include, path)) && !matches_any(exclude, path);
}
