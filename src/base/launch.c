#include "base/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MILLISECONDS 50

/* This process's fork server, if pid > 0. It leads a process group, which its children are in. */
static struct
{
	pid_t pid;
	int socket;
} server;

typedef struct Fork
{
	int socket;
	bool answered;
	pid_t child; /* or minus an errno */
} Fork;

int
launch(const char *path, const char *argument, int socket, pid_t *pid)
{
	char *arguments[] = {(char *) path, (char *) argument, NULL}, *environment[] = {NULL};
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
		error = posix_spawn(pid, path, &actions, &attributes, arguments, environment);
	(void) posix_spawn_file_actions_destroy(&actions);
	(void) posix_spawnattr_destroy(&attributes);
	return error;
}

static int
start_server(const char *path)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return errno;

	int error = launch(path, FORK_SERVER_ARGUMENT, ends[1], &server.pid);

	(void) close(ends[1]);
	server.socket = ends[0];
	if (error)
	{
		(void) close(ends[0]);
		server.pid = 0;
	}
	return error;
}

static void
forget_server(void)
{
	(void) close(server.socket);
	server.pid = 0;
}

/* Also ends a child that it has made and not yet told us of. */
static void
stop_server(void)
{
	(void) kill(-server.pid, SIGKILL);
	while (waitpid(-server.pid, NULL, 0) > 0 || errno == EINTR)
		;
	forget_server();
}

static void
ask_for_child(void *arg)
{
	Fork *fork = arg;
	SocketParcel parcel;
	struct pollfd answer = {server.socket, POLLIN, 0};

	memcpy(open_parcel(&parcel), &fork->socket, sizeof(int));
	if (sendmsg(server.socket, &parcel.message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1)
	{
		while (poll(&answer, 1, POLL_MILLISECONDS) <= 0)
			check_interrupts();
		if (recv(server.socket, &fork->child, sizeof(pid_t), MSG_DONTWAIT) != sizeof(pid_t))
			fork->child = 0;
	}
	fork->answered = true;
}

static void
stop_if_cancelled(void *arg)
{
	if (!((Fork *) arg)->answered)
		stop_server();
}

/* 0 if the server is gone. */
static pid_t
fork_child(int socket)
{
	Fork fork = {socket};

	ensure(ask_for_child, stop_if_cancelled, &fork);
	return fork.child;
}

int
launch_forked(const char *path, int socket, pid_t *pid)
{
	pid_t child = server.pid > 0 ? fork_child(socket) : 0;

	if (child == 0)
	{
		if (server.pid > 0)
			stop_server();

		int error = start_server(path);

		if (error)
			return error;
		child = fork_child(socket);
	}
	if (child == 0)
	{
		child = server.pid;
		forget_server();
	}
	*pid = MAX(child, 0);
	return MAX(-child, 0);
}
