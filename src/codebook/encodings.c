/* The table of encodings. */
#include "codebook/encoding.h"

static const void *const encodings[] = {
	&bow_encoding, &vlad_encoding, &fisher_encoding, &mean_encoding, NULL,
};

const MethodTable encoding_table = {"encoding", 1, encodings};
