/* Point clouds from and to files. */
#pragma once

#include "base/settings.h"
#include "cloud/cloud.h"

extern const Option cloud_options[];

/*
 * `name` is a format's or a file's name, or NULL to go by the content. The settings are checked
 * already. The cloud is from mem_alloc().
 */
Cloud cloud_read(Bytes file, const char *name, const Settings *given);

/* `format` is ply, pcd or npy (binary), ply-ascii, pcd-ascii, xyz, or a file name. */
Bytes cloud_write(const Cloud *cloud, const char *format);
