/* The table of encodings. */
#include "codebook/encoding.h"

const Encoding *const encodings[] = {
	&bow_encoding, &vlad_encoding, &fisher_encoding, &mean_encoding, NULL,
};
