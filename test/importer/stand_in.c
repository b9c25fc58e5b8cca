/*
 * Takes the importer's place and misbehaves, in the way that a word of its input names. It uses the
 * real sandbox, so it can also report what that lets it do.
 */
#include "base/importer.h"
#include "importer/common/serve.h"
#include "support/meshes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int inherited_descriptors;
static pid_t parent;

static void
send_bytes(const void *data, size_t size)
{
	if (write(STDOUT_FILENO, data, size) < 0)
		_exit(EXIT_FAILURE);
}

static __attribute__((noreturn)) void
hang(void)
{
	for (;;)
		(void) getpid();
}

static void
claim(ReplyKind kind, uint64_t size)
{
	send_bytes(&(ReplyHeader){REPLY_MAGIC, kind, size}, sizeof(ReplyHeader));
}

static __attribute__((noreturn)) void
flood(void)
{
	static const char block[65536] = {1};

	for (;;)
		send_bytes(block, sizeof(block));
}

/* Names whatever succeeded that should not have. Each attempt is harmless even if it does. */
static Bytes
probe_sandbox(void)
{
	const struct
	{
		const char *name;
		bool allowed;
	} probes[] = {
		{"inherit", inherited_descriptors > 0 || environ[0]},
		{"open", open("/dev/null", O_RDONLY) >= 0 || errno != EPERM},
		{"stat", stat(".", &(struct stat){0}) == 0},
		{"socket", socket(AF_UNIX, SOCK_STREAM, 0) >= 0 || errno != EPERM},
		{"signal", kill(parent, 0) == 0},
		{"exec", execl("", "", NULL) == 0 || errno != EPERM},
		{"code", mmap(NULL, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED},
		{"memory",
		 mmap(NULL, (size_t) 9 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED},
		{"limits", setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0},
	};
	Writer report = {0};
	pid_t child = fork();

	if (child == 0)
		_exit(EXIT_SUCCESS);
	append_text(&report, "allowed:%s", child > 0 ? " fork" : "");
	for (size_t i = 0; i < COUNT_OF(probes); i++)
		if (probes[i].allowed)
			append_text(&report, " %s", probes[i].name);
	return writer_bytes(&report);
}

static Bytes
misbehave(const char *name, Bytes input)
{
#define ASKED(word) memmem(input.data, MIN(input.size, 64), word, strlen(word))
	Failure garbled;

	memset(&garbled, '\n', sizeof(garbled));
	if (ASKED("crash"))
		__builtin_trap();
	if (ASKED("quit"))
		_exit(3);
	if (ASKED("unlinked"))
		_exit(127);
	if (ASKED("greedy"))
		(void) mem_alloc(1 << 30, 1);
	if (ASKED("boast"))
		claim(REPLY_VALUE, (uint64_t) 1 << 40);
	if (ASKED("promise"))
		claim(REPLY_VALUE, 1000);
	if (ASKED("garble"))
	{
		claim(REPLY_FAILURE, sizeof(garbled));
		send_bytes(&garbled, sizeof(garbled));
	}
	if (ASKED("notice"))
		notice("left out\nsomething");
	for (int i = 0; ASKED("chatter") && i <= MAX_NOTICES; i++)
	{
		claim(REPLY_NOTICE, 1);
		send_bytes("!", 1);
	}
	if (ASKED("hang"))
		hang();
	if (ASKED("flood"))
		flood();
	if (ASKED("refuse"))
		fail_hint(UNSUPPORTED, "A hint.", "refused job %s", name);
	if (ASKED("forge"))
		return mesh_encode(&(Mesh){1, 1, {0}, (float[3]){0}, (uint32_t[]){0, 0, 1 << 30}, ""});
	return ASKED("probe") ? probe_sandbox() : input;
}

static Reply
answer(const Request *request)
{
	return (Reply){REPLY_VALUE, misbehave(request->job, request->file)};
}

int
main(int argc, char **argv)
{
	for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; descriptor++)
		inherited_descriptors += fcntl(descriptor, F_GETFD) >= 0;
	parent = getppid();
	if (strcmp(argv[1], "deaf") == 0)
		hang();
	serve(answer, (size_t) 256 << 20);
}
