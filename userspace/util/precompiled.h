/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The system headers that take longest to parse. The Makefile compiles them once for the tool's
 * upper layers. Each file still includes what it uses, and `make lint` reads it without these.
 */
#include <ctype.h>
#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
