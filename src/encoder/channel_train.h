/* Learning a channel from a seeded sample of the descriptors in a corpus. */
#pragma once

#include "encoder/channel.h"

/* What it needs however much of its sample goes to a temporary file. */
size_t channel_least_memory(const Recipe *recipe, int number);

Channel channel_train(const Recipe *recipe, int number, const Corpus *corpus, size_t memory);
