#include "base/importer.h"

#include "base/host.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define POLL_MILLISECONDS 50

typedef struct Child
{
	const char *path, *job;
	Bytes input;
	double seconds, deadline;
	pid_t pid;  /* 0 once it is reaped */
	int socket; /* -1 until it is open */
	Bytes result;
} Child;

static double
now(void)
{
	struct timespec time;

	(void) clock_gettime(CLOCK_MONOTONIC, &time);
	return (double) time.tv_sec + 1e-9 * (double) time.tv_nsec;
}

/* The child inherits no descriptor but the socket, no variable, and no blocked or ignored signal.
 */
static int
spawn(Child *child, int socket)
{
	char *arguments[] = {(char *) child->path, (char *) child->job, NULL}, *environment[] = {NULL};
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none, all;

	(void) sigemptyset(&none);
	(void) sigfillset(&all);
	(void) posix_spawnattr_init(&attributes);
	(void) posix_spawnattr_setsigmask(&attributes, &none);
	(void) posix_spawnattr_setsigdefault(&attributes, &all);
	(void) posix_spawnattr_setpgroup(&attributes, 0);
	(void) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
													 POSIX_SPAWN_SETPGROUP);
	(void) posix_spawn_file_actions_init(&actions);

	int error = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);

	if (!error)
		error = posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
	if (!error)
		error = posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO);
	if (!error)
		error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	if (!error)
		error =
			posix_spawn(&child->pid, child->path, &actions, &attributes, arguments, environment);
	(void) posix_spawn_file_actions_destroy(&actions);
	(void) posix_spawnattr_destroy(&attributes);
	return error;
}

static void
start(Child *child)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		fail(OUTSIDE_FAULT, "could not start the importer: %s", strerror(errno));
	child->socket = ends[0];

	int error = spawn(child, ends[1]);

	(void) close(ends[1]);
	if (error)
	{
		child->pid = 0;
		fail_hint(OUTSIDE_FAULT, "It is installed with the extension, by \"make install\".",
				  "could not start the importer \"%s\": %s", child->path, strerror(error));
	}
}

/* Ends the child if it still runs, and returns its status. */
static int
reap(Child *child)
{
	int status = 0;

	if (child->pid > 0)
	{
		(void) kill(-child->pid, SIGKILL);
		(void) kill(child->pid, SIGKILL);
		while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
			;
	}
	child->pid = 0;
	return status;
}

static void
check_time(const Child *child)
{
	check_interrupts();
	if (now() > child->deadline)
		fail(OUTSIDE_FAULT, "the importer did not finish with this %s file in %.0f seconds",
			 child->job, child->seconds);
}

/* Sends or receives all of the bytes. False if the child has closed its end. */
static bool
transfer(const Child *child, short direction, void *data, size_t size)
{
	for (size_t done = 0; done < size;)
	{
		char *at = (char *) data + done;
		ssize_t moved = direction == POLLOUT
							? send(child->socket, at, size - done, MSG_DONTWAIT | MSG_NOSIGNAL)
							: recv(child->socket, at, size - done, MSG_DONTWAIT);

		if (moved > 0)
			done += (size_t) moved;
		else if (moved == 0 || (errno != EAGAIN && errno != EINTR))
			return false;
		else
		{
			struct pollfd wait = {child->socket, (short) (direction | POLLIN), 0};

			/* A child that replies early has stopped reading. */
			if (poll(&wait, 1, POLL_MILLISECONDS) > 0 && !(wait.revents & direction))
				return false;
		}
		check_time(child);
	}
	return true;
}

static __attribute__((noreturn)) void
report_death(Child *child)
{
	static const char hint[] = "The file is probably damaged. Export it again, as STL or 3MF.";
	int status = reap(child);

	if (WIFSIGNALED(status))
		fail_hint(OUTSIDE_FAULT, hint, "the importer crashed on this %s file: %s", child->job,
				  strsignal(WTERMSIG(status)));
	fail_hint(OUTSIDE_FAULT, hint, "the importer gave no answer for this %s file: exit code %d",
			  child->job, WEXITSTATUS(status));
}

static void
check_header(ReplyHeader header)
{
	if (header.magic != REPLY_MAGIC || header.failed > 1 || header.size > MAX_VALUE_BYTES ||
		(header.failed && header.size != sizeof(Failure)))
		fail(OUTSIDE_FAULT, "the importer sent a malformed reply");
}

/* Ends the text, and keeps it from forging lines of the server's log. */
static void
tame_text(char *text, size_t size)
{
	text[size - 1] = '\0';
	for (; *text; text++)
		if ((uint8_t) *text < ' ')
			*text = ' ';
}

Bytes
importer_result(ReplyHeader header, Bytes body)
{
	Failure failure;

	check_header(header);
	if (body.size != header.size)
		fail(OUTSIDE_FAULT, "the importer sent a malformed reply");
	if (!header.failed)
		return body;
	memcpy(&failure, body.data, sizeof(failure));
	if ((unsigned) failure.kind > OUTSIDE_FAULT)
		failure.kind = OUTSIDE_FAULT;
	tame_text(failure.message, sizeof(failure.message));
	tame_text(failure.detail, sizeof(failure.detail));
	tame_text(failure.hint, sizeof(failure.hint));
	host_fail(&failure);
}

static void
converse(void *arg)
{
	Child *child = arg;
	uint64_t size = child->input.size;
	ReplyHeader header;

	start(child);
	if (transfer(child, POLLOUT, &size, sizeof(size)))
		(void) transfer(child, POLLOUT, (void *) child->input.data, child->input.size);
	if (!transfer(child, POLLIN, &header, sizeof(header)))
		report_death(child);
	check_header(header);

	uint8_t *body = mem_alloc(header.size, 1);

	if (!transfer(child, POLLIN, body, header.size))
		report_death(child);
	child->result = importer_result(header, (Bytes){body, header.size});
}

static void
clean_up(void *arg)
{
	Child *child = arg;

	(void) reap(child);
	if (child->socket >= 0)
		(void) close(child->socket);
}

Bytes
run_importer_at(const char *path, const char *job, Bytes input, double seconds)
{
	Child child = {path, job, input, seconds, now() + seconds, .socket = -1};

	ensure(converse, clean_up, &child);
	return child.result;
}

Bytes
run_importer(const char *job, Bytes input)
{
	return run_importer_at(host_importer_path(), job, input, importer_seconds(input.size));
}
