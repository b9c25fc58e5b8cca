/*
 * The importer's jobs. Each turns bytes into bytes, or calls fail(). It runs in the sandbox, so it
 * cannot open files, load libraries or start threads, and it need not free what it returns.
 */
#pragma once

#include "base/base.h"

/* Fails if there is no such job. */
Bytes run_job(const char *name, Bytes input);

struct Archive;

/* These return an encoded mesh. */
Bytes import_gltf(Bytes file);
Bytes read_3mf(struct Archive *archive);
Bytes import_zip(Bytes file);
Bytes import_collada(Bytes file);
Bytes import_with_assimp(Bytes file, const char *extension);

/* These return the samples of an image as a NumPy file. */
Bytes import_tiff(Bytes file);
Bytes import_exr(Bytes file);

bool assimp_reads(const char *extension);
