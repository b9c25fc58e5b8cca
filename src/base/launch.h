/*
 * Starts an importer as a child of this process. It has a socket as its standard input and output,
 * and inherits no other descriptor, no variable, and no blocked or ignored signal. Each function
 * returns 0 or an errno, and the caller reaps the child.
 */
#pragma once

#include "base/base.h"

#include <sys/socket.h>

int launch(const char *path, const char *argument, int socket, pid_t *pid);

/*
 * The same, for the one program that takes longer to load than to read a usual file. It is started
 * once, as a fork server, and makes a copy of itself for each call. The server never sees a file,
 * so no file can reach the next. If it cannot start, it is itself returned as the child, and its
 * exit status tells why.
 *
 * The server is sent the socket, and answers with the child's pid or minus an errno. It exits when
 * we do, or after a few idle seconds, and is then reaped by the next call.
 */
int launch_forked(const char *path, int socket, pid_t *pid);

#define FORK_SERVER_ARGUMENT "fork-server"

/* A message of one byte that carries a descriptor. */
typedef struct SocketParcel
{
	struct msghdr message;
	struct iovec vector;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} SocketParcel;

/* Readies it to be sent or received, and returns where the descriptor lies. */
static inline void *
open_parcel(SocketParcel *parcel)
{
	*parcel = (SocketParcel){.message = {.msg_iov = &parcel->vector,
										 .msg_iovlen = 1,
										 .msg_control = parcel->control,
										 .msg_controllen = sizeof(parcel->control)},
							 .vector = {&parcel->byte, 1}};

	struct cmsghdr *header = CMSG_FIRSTHDR(&parcel->message);

	header->cmsg_len = CMSG_LEN(sizeof(int));
	header->cmsg_level = SOL_SOCKET;
	header->cmsg_type = SCM_RIGHTS;
	return CMSG_DATA(header);
}
