/* Learning a channel from a seeded sample of the descriptors in a corpus. */
#pragma once

#include "encoder/channel.h"

Channel channel_train(const Recipe *recipe, int number, const Corpus *corpus, size_t memory);
