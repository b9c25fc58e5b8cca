#include "importer/sandbox.h"

#include "base/importer.h"

#include <errno.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Zipped files grow the most: a 3MF takes about 12 bytes for a triangle, and we need 100. */
#define BASE_MEMORY ((rlim_t) 2 << 30)
#define MEMORY_PER_BYTE 16
#define MAX_MEMORY ((rlim_t) 8 << 30)

static void
require(int error)
{
	if (error)
		fail_hint(OUTSIDE_FAULT, "It needs a Linux kernel with seccomp filters.",
				  "the importer could not enter its sandbox: %s", strerror(abs(error)));
}

static void
limit(int resource, rlim_t most)
{
	struct rlimit bounds;

	require(getrlimit(resource, &bounds) == 0 ? 0 : errno);
	bounds.rlim_cur = bounds.rlim_max = MIN(bounds.rlim_cur, most);
	require(setrlimit(resource, &bounds) == 0 ? 0 : errno);
}

/* A refused call fails with EPERM, so that a parser that looks for a texture can go on without. */
static void
filter_system_calls(void)
{
	static const int harmless[] = {
		SCMP_SYS(brk),          SCMP_SYS(munmap),        SCMP_SYS(mremap),
		SCMP_SYS(futex),        SCMP_SYS(clock_gettime), SCMP_SYS(rt_sigprocmask),
		SCMP_SYS(rt_sigreturn), SCMP_SYS(getrandom),     SCMP_SYS(getpid),
		SCMP_SYS(gettid),       SCMP_SYS(exit),          SCMP_SYS(exit_group)};
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));

	require(filter ? 0 : ENOSYS);
	for (size_t i = 0; i < COUNT_OF(harmless); i++)
		require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless[i], 0));
	require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(read), 1,
							 SCMP_A0(SCMP_CMP_EQ, STDIN_FILENO)));
	require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(write), 1,
							 SCMP_A0(SCMP_CMP_EQ, STDOUT_FILENO)));
	require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 2,
							 SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0),
							 SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, MAP_ANONYMOUS)));
	/* For abort(). */
	require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
							 SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t) getpid())));
	require(seccomp_load(filter));
	seccomp_release(filter);
}

void
enter_sandbox(size_t input_size)
{
	require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 ? 0 : errno);
	require(prctl(PR_SET_DUMPABLE, 0) == 0 ? 0 : errno);
	limit(RLIMIT_AS, MIN(BASE_MEMORY + MEMORY_PER_BYTE * input_size, MAX_MEMORY));
	limit(RLIMIT_CPU, (rlim_t) importer_seconds(input_size) + 1);
	limit(RLIMIT_CORE, 0);
	limit(RLIMIT_FSIZE, 0);
	limit(RLIMIT_NOFILE, 0);
	limit(RLIMIT_NPROC, 0);
	filter_system_calls();
}
