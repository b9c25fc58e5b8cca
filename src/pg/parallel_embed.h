/* Embeds the rows that a classifier is trained on, with parallel workers if the job is long. */
#pragma once

#include "learn/embedding.h"

void embed_in_parallel(Embedding *embedding);
