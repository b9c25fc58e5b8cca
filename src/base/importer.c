#include "base/importer.h"

#include "base/host.h"
#include "base/launch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define POLL_MILLISECONDS 50
#define EXIT_NOT_LOADED 127 /* the dynamic linker's, when a library is missing */
#define INSTALL_HINT "It is installed with the extension, by \"make install\"."

typedef struct Child
{
	const char *path;
	const ImportRequest *request;
	double seconds, deadline;
	pid_t pid;        /* 0 once it is reaped */
	int socket;       /* -1 until it is open */
	int child_socket; /* likewise, and once the child has it */
	Reply reply;
} Child;

static double
now(void)
{
	struct timespec time;

	(void) clock_gettime(CLOCK_MONOTONIC, &time);
	return (double) time.tv_sec + 1e-9 * (double) time.tv_nsec;
}

static bool
needs_cad(const char *job)
{
	return strcmp(job, "step") == 0 || strcmp(job, "iges") == 0;
}

static void
start(Child *child)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		fail(SERVER_FAULT, "could not start the importer: %s", strerror(errno));
	child->socket = ends[0];
	child->child_socket = ends[1];

	int error = needs_cad(child->request->job)
					? launch_forked(child->path, ends[1], &child->pid)
					: launch(child->path, child->request->job, ends[1], &child->pid);

	(void) close(ends[1]);
	child->child_socket = -1;
	if (error)
	{
		child->pid = 0;
		fail_hint(SERVER_FAULT, INSTALL_HINT, "could not start the importer \"%s\": %s",
				  child->path, strerror(error));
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
			 child->request->job, child->seconds);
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

	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NOT_LOADED)
		fail_hint(SERVER_FAULT,
				  needs_cad(child->request->job) ? "STEP and IGES files need OpenCASCADE. Install "
												   "the packages that pgshape recommends."
												 : "A library that it needs is probably missing.",
				  "could not start the importer \"%s\"", child->path);
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
		fail_hint(SERVER_FAULT, "The machine may be out of memory.", "the importer was killed");
	if (WIFSIGNALED(status))
		fail_hint(OUTSIDE_FAULT, hint, "the importer crashed on this %s file: %s",
				  child->request->job, strsignal(WTERMSIG(status)));
	fail_hint(OUTSIDE_FAULT, hint, "the importer gave no answer for this %s file: exit code %d",
			  child->request->job, WEXITSTATUS(status));
}

void
reject_reply(void)
{
	fail(OUTSIDE_FAULT, "the importer sent a malformed reply");
}

static void
check_header(ReplyHeader header)
{
	if (header.magic != REPLY_MAGIC || header.kind > REPLY_NOTICE ||
		header.size > MAX_VALUE_BYTES ||
		(header.kind == REPLY_FAILURE && header.size != sizeof(Failure)))
		reject_reply();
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

Reply
importer_reply(ReplyHeader header, Bytes body)
{
	Failure failure;

	check_header(header);
	if (body.size != header.size)
		reject_reply();
	if (header.kind != REPLY_FAILURE)
		return (Reply){header.kind, body};
	memcpy(&failure, body.data, sizeof(failure));
	if ((unsigned) failure.kind > SERVER_FAULT)
		failure.kind = OUTSIDE_FAULT;
	tame_text(failure.message, sizeof(failure.message));
	tame_text(failure.detail, sizeof(failure.detail));
	tame_text(failure.hint, sizeof(failure.hint));
	host_fail(&failure);
}

static void
send_request(const Child *child)
{
	const ImportRequest *request = child->request;
	RequestHeader header;

	/* Its padding must not hand the child what was on the stack. */
	memset(&header, 0, sizeof(header));
	(void) snprintf(header.job, sizeof(header.job), "%s", request->job);
	(void) snprintf(header.path, sizeof(header.path), "%s", request->path ? request->path : "");
	header.options.parts = request->options.parts;
	header.options.tolerance = request->options.tolerance;
	header.options.tolerance_unit = request->options.tolerance_unit;
	header.file_size = request->file.size;
	header.archive_size = request->archive.size;
	header.packed_size = request->packed_size ? request->packed_size : request->file.size;
	if (transfer(child, POLLOUT, &header, sizeof(header)) &&
		transfer(child, POLLOUT, (void *) request->file.data, request->file.size))
		(void) transfer(child, POLLOUT, (void *) request->archive.data, request->archive.size);
}

static Reply
receive_reply(Child *child)
{
	ReplyHeader header;

	if (!transfer(child, POLLIN, &header, sizeof(header)))
		report_death(child);
	check_header(header);

	uint8_t *body = mem_alloc(header.size, 1);

	if (!transfer(child, POLLIN, body, header.size))
		report_death(child);
	return importer_reply(header, (Bytes){body, header.size});
}

static void
converse(void *arg)
{
	Child *child = arg;

	start(child);
	send_request(child);
	for (int notices = 0; (child->reply = receive_reply(child)).kind == REPLY_NOTICE; notices++)
	{
		char *text = (char *) child->reply.body.data;

		if (notices == MAX_NOTICES || child->reply.body.size == 0)
			reject_reply();
		tame_text(text, child->reply.body.size);
		notice("%s", text);
	}
}

static void
clean_up(void *arg)
{
	Child *child = arg;

	(void) reap(child);
	if (child->socket >= 0)
		(void) close(child->socket);
	if (child->child_socket >= 0)
		(void) close(child->child_socket);
}

Reply
ask_importer_at(const char *path, const ImportRequest *request, double seconds)
{
	Child child = {path, request, seconds, now() + seconds, .socket = -1, .child_socket = -1};

	ensure(converse, clean_up, &child);
	return child.reply;
}

static const char *
beside_importer(const char *program)
{
	const char *importer = host_importer_path(), *slash = strrchr(importer, '/');

	return text_printf("%.*s%s", slash ? (int) (slash + 1 - importer) : 0, importer, program);
}

/* OpenCASCADE takes long to load and is optional, so its jobs have a program of their own. */
static const char *
cad_program(void)
{
	const char *path = beside_importer("pgshape_cad");

	if (access(path, F_OK) != 0)
		fail_hint(
			SERVER_FAULT,
			"Run \"make setup\" to install OpenCASCADE, then build and install pgshape again.",
			"this build of pgshape cannot read STEP or IGES files: it lacks OpenCASCADE");
	return path;
}

Reply
ask_importer(const ImportRequest *request)
{
	return ask_importer_at(needs_cad(request->job) ? cad_program() : host_importer_path(), request,
						   importer_seconds(request->file.size + request->archive.size));
}

Bytes
run_importer(const char *job, Bytes file)
{
	Reply reply = ask_importer_at(beside_importer("pgshape_images"), &(ImportRequest){job, file},
								  importer_seconds(file.size));

	if (reply.kind != REPLY_VALUE)
		reject_reply();
	return reply.body;
}
