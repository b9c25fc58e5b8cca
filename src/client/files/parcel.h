/* A file together with those that it refers to, as they go to the server for one row. */
#pragma once

#include "client/files/source.h"

typedef struct Piece
{
	char *name; /* within the source */
	Blob content;
	State state;
} Piece;

typedef struct Parcel
{
	Piece *pieces; /* the file itself comes first */
	size_t count;
	bool lacks_a_file; /* which is left for the server to name, if it needs it */
} Parcel;

/* Returns NULL, or an error from malloc(). The caller frees the parcel either way. */
char *parcel_read(Parcel *parcel, const Source *source, const char *name, bool follow_references);
void parcel_free(Parcel *parcel);

typedef struct ContentDigest
{
	char text[33];
} ContentDigest;

/* XXH3's 128 bits, of all the contents. */
ContentDigest parcel_digest(const Parcel *parcel, uint64_t seed);

/*
 * Takes the bytes to send out of the parcel. Several pieces become a ZIP archive, and *main_name
 * gets the first one's name in it, from malloc().
 */
Blob parcel_pack(Parcel *parcel, char **main_name);
