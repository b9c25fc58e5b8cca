/*
 * Who may ask. Only this machine can connect, but so can its other users and any site that is open
 * in a browser. The first lack the token, which leads every path. A site lacks it too, and is also
 * given away by its Origin, or by its Host if it has pointed a name of its own at 127.0.0.1. A
 * cookie would not do, since browsers send it to every port.
 */
#pragma once

#include <microhttpd.h>

#define TOKEN_DIGITS 32

typedef struct Guard
{
	char token[TOKEN_DIGITS + 1];
	int port;
} Guard;

/* With a new random token. */
Guard guard_for(int port);

/* What follows "/TOKEN" in the path, or NULL if the request is to be refused. */
const char *admitted_path(const Guard *guard, struct MHD_Connection *request, const char *path);
