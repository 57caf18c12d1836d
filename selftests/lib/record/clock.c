// SPDX-License-Identifier: GPL-2.0
/*
 * A made-up clock, which a program exports so that the recorder reads it. Each reading takes time,
 * as a real one does, and the recorder must take that out. So every cost is known exactly.
 */
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "units.h"

#define READING_NS 30

static _Atomic long wall_ns, cpu_ns, sleeps;

static void pass(long ns, int running)
{
	wall_ns += ns;
	cpu_ns += running ? ns : 0;
}

/* Each piece of work is preempted too. */
void work(long units)
{
	pass(units * 1000000, 1);
	pass(units * 300000, 0);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int usleep(useconds_t us)
{
	pass(us * 1000L, 0);
	sleeps++;
	return 0;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	const long ns = clock == CLOCK_PROCESS_CPUTIME_ID ? cpu_ns : wall_ns;

	*now = (struct timespec){ ns / 1000000000, ns % 1000000000 };
	pass(READING_NS, 1);
	return 0;
}

int getrusage(__rusage_who_t who, struct rusage *usage)
{
	*usage = (struct rusage){ .ru_nvcsw = sleeps };
	return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
