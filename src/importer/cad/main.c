/*
 * pgshape_cad: the importer for STEP and IGES files, which alone links OpenCASCADE. Loading that
 * takes as long as reading two usual parts, so this is a fork server: see base/launch.h.
 */
#include "base/launch.h"
#include "importer/cad/kernel.h"
#include "importer/cad/readers.h"
#include "importer/common/serve.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#define BASE_MEMORY ((size_t) 1 << 30)
#define IDLE_MILLISECONDS 5000

static Reply
run_job(const Request *request)
{
	return strcmp(request->job, "iges") == 0 ? import_iges(request) : import_step(request);
}

/* The backend's socket for one file, or -1 if the backend has gone or has no more for now. */
static int
next_socket(void)
{
	struct pollfd backend = {STDIN_FILENO, POLLIN, 0};
	SocketParcel parcel;
	const void *descriptor = open_parcel(&parcel);
	int socket = -1;

	if (poll(&backend, 1, IDLE_MILLISECONDS) > 0 &&
		recvmsg(STDIN_FILENO, &parcel.message, 0) == 1 && parcel.message.msg_controllen > 0)
		memcpy(&socket, descriptor, sizeof(socket));
	return socket;
}

/*
 * The copy is the backend's child and not ours, so the backend kills and reaps it like any other.
 */
static pid_t
start_child(int socket)
{
	pid_t child = (pid_t) syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);

	if (child != 0)
		return child < 0 ? -errno : child;

	/* This also closes its way to the server. */
	if (dup2(socket, STDIN_FILENO) < 0 || dup2(socket, STDOUT_FILENO) < 0 || close(socket) < 0)
		_exit(1);
	serve(run_job, BASE_MEMORY);
}

int
main(int argc, char **argv)
{
	if (argc != 2 || strcmp(argv[1], FORK_SERVER_ARGUMENT) != 0)
	{
		(void) fputs("pgshape_cad is a part of the pgshape extension, which starts it.\n", stderr);
		return 2;
	}
	kernel_start();
	for (int socket; (socket = next_socket()) >= 0;)
	{
		pid_t child = start_child(socket);

		(void) close(socket);
		(void) send(STDOUT_FILENO, &child, sizeof(child), MSG_NOSIGNAL);
	}

	/* In a container the postmaster may adopt us, and it takes any other ending for a crash. */
	_exit(0);
}
