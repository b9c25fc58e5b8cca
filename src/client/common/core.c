#include "client/common/core.h"

#include "base/standalone.h"

#include <pthread.h>

bool
call_core(void (*work)(void *), void *arg, Failure *failure)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

	(void) pthread_mutex_lock(&lock);

	bool succeeded = attempt(work, arg, failure);

	standalone_reset();
	(void) pthread_mutex_unlock(&lock);
	return succeeded;
}
