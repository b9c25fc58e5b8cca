/* Labels from the names of folders. */
#pragma once

/* From malloc(): "chair" for chair/train/1.off, train/chair/1.off and chair.zip/1.off; or NULL. */
char *label_of(const char *path);
