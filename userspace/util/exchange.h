/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the tool in the hosted kernel has the tool on the host do what only the host can. They share
 * a folder, and a terminal line on which they tell each other to look there.
 *
 *   guest                                        host
 *   writes N.request, sends "N"   ------------>  reads it, and does the work
 *   sends "stop" on Ctrl-C        ------------>  any further line stops a run
 *   reads N.reply                 <------------  writes N.reply, sends "N"
 *
 * The guest's first line is "ready", which the host echoes once it has pinned the CPUs and written
 * the files WS_EXCHANGE_MACHINE and WS_EXCHANGE_CPUS.
 */
#ifndef WS_EXCHANGE_H
#define WS_EXCHANGE_H

#include "base/topology.h"
#include "util/message.h"

/* The guest's name for the folder, and where it copies those two files for any user to read. */
#define WS_EXCHANGE "/etc/vm/exchange"
#define WS_EXCHANGE_COPIES "/etc/vm/"

#define WS_EXCHANGE_MACHINE "machine.json"
#define WS_EXCHANGE_CPUS "cpus"
#define WS_EXCHANGE_GRAPH "%s/graph-%016llx"

#define WS_MAX_HOSTED_CPUS 64

/* Where perf looks for the names of the code that a process has made for itself. */
#define WS_PERF_MAP "/tmp/perf-%d.map"

/* One of the guest's CPUs: the host's thread that it is, and the host's CPU that it has. */
struct ws_hosted_cpu {
	struct ws_cpu place;
	s32 tid;
};

enum ws_request {
	WS_REQUEST_RUN,		/* a struct ws_run_request; the reply is the record */
	WS_REQUEST_PERF_START,	/* patience, program, command and words, each with a NUL */
	WS_REQUEST_PERF_FINISH, /* nothing */
};

/* A request, or a reply with an exit status and what was printed on standard error. */
struct ws_letter {
	u64 code;
	u64 notes_size;
	u64 size;
	char data[]; /* then the notes */
};

/* Write a new file "@folder/@name.@suffix". Return false, with errno set, if that fails. */
bool __must_check ws_letter_write(const char *folder, const char *name, const char *suffix,
				  u64 code, struct ws_span data, struct ws_span notes);

/* Read and delete such a file. Return NULL unless it is whole. */
struct ws_letter *ws_letter_take(const char *folder, const char *name, const char *suffix);

/* Read the next line from @fd, without its newline. Return false at the end. */
bool __must_check ws_exchange_read_line(int fd, char *line, size_t size);

/* The rest is for the guest. */

/* Whether the tool is running in the hosted kernel of scripts/vm. */
bool ws_hosted(void);

/* There: the guest's CPU number @cpu. */
const struct ws_hosted_cpu *ws_hosted_cpu(u32 cpu);

/* Make a request, print the reply's notes, and return its status. Free *@reply, if it is wanted. */
int ws_ask_host(enum ws_request request, struct ws_span data, struct ws_letter **reply);

#endif
