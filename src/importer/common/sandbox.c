#include "importer/common/sandbox.h"

#include "base/importer.h"

#include <errno.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/*
 * A file gets the lesser of two allowances. A small one may be packed a hundredfold, and then take
 * ten times that to parse. A large 3MF has about 12 bytes for a triangle, and we need 100.
 */
#define SMALL_FILE_MEMORY_PER_BYTE 1000
#define LARGE_FILE_MEMORY ((rlim_t) 2 << 30)
#define LARGE_FILE_MEMORY_PER_BYTE 16
#define MAX_MEMORY ((rlim_t) 8 << 30)

static void
require(int error)
{
	if (error)
		fail_hint(SERVER_FAULT, "It needs a Linux kernel with seccomp filters.",
				  "the importer could not enter its sandbox: %s", strerror(abs(error)));
}

/* False if the limit was lower already. */
static bool
limit(int resource, rlim_t most)
{
	struct rlimit bounds;

	require(getrlimit(resource, &bounds) == 0 ? 0 : errno);
	bounds.rlim_cur = bounds.rlim_max = MIN(bounds.rlim_cur, most);
	require(setrlimit(resource, &bounds) == 0 ? 0 : errno);
	return bounds.rlim_cur == most;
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

bool
enter_sandbox(size_t input_size, size_t base_memory)
{
	rlim_t memory = MIN(base_memory + SMALL_FILE_MEMORY_PER_BYTE * input_size,
						LARGE_FILE_MEMORY + LARGE_FILE_MEMORY_PER_BYTE * input_size);
	bool has_full_memory = limit(RLIMIT_AS, MIN(memory, MAX_MEMORY));

	require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 ? 0 : errno);
	require(prctl(PR_SET_DUMPABLE, 0) == 0 ? 0 : errno);
	(void) limit(RLIMIT_CPU, (rlim_t) importer_seconds(input_size) + 1);
	(void) limit(RLIMIT_CORE, 0);
	(void) limit(RLIMIT_FSIZE, 0);
	(void) limit(RLIMIT_NOFILE, 0);
	(void) limit(RLIMIT_NPROC, 0);
	filter_system_calls();
	return has_full_memory;
}
