/* SPDX-License-Identifier: GPL-2.0 */
/* Other programs, and the signals that interrupt this one. */
#ifndef WS_UTIL_PROCESS_H
#define WS_UTIL_PROCESS_H

#include <poll.h>
#include <signal.h>

#include "base/platform.h"
#include "util/message.h"

/* spawn.c: building a command line, and running it without a shell. */

/*
 * Run @argv to its end, with @input as its standard input. Its standard error is ours. Return
 * WS_EXIT_UNABLE if it cannot be started, and, without a message, WS_EXIT_FAILED if it fails.
 * Otherwise *@output is what it printed, which the caller frees. @output may be NULL.
 */
int ws_spawn(const char *const *argv, struct ws_span input, char **output);

/* The same for output that is not text, and has *@size bytes. */
int ws_spawn_binary(const char *const *argv, struct ws_span input, char **output, size_t *size);

/* It owns its words, which end with NULL. */
struct ws_words {
	char **words;
	int count;
	bool quiet; /* nothing is printed, by the program or about it */
};

/* Add one word, each of the @words that blanks separate, or all of a @list, which may be NULL. */
__printf(2, 3) void ws_words_add(struct ws_words *line, const char *format, ...);
void ws_words_split(struct ws_words *line, const char *words);
void ws_words_extend(struct ws_words *line, char *const *list);

void ws_words_free(struct ws_words *line);

/* Run @line as ws_spawn() does, and free it. */
int ws_words_run(struct ws_words *line, const char *input, char **output);

/* A child that has not ended this long after it was told to stop is hung. */
#define WS_GRACE_S 5

/*
 * Wait for @child, and return its status as waitpid() gives it. The pipe @alive closes when it
 * ends. It gets a SIGINT after a Ctrl-C or @timeout_ns, and a SIGALRM if it is then hung.
 */
int ws_await(pid_t child, int alive, u64 timeout_ns);

/*
 * Run this tool with the arguments @line and the standard output @out, and wait for it in that way.
 * Return its exit status, or 128 and the signal that ended it.
 */
int ws_run_self(const struct ws_words *line, int out, u64 timeout_ns);

/* public.c: commands and their output for others to read. A folder's name may be its user's. */

/* Remove the folders from each absolute path in @text, and return it. */
char *ws_strip_folders(char *text);

/* A compiler's @flags, with PATH in place of each path. A phrase. */
const char *ws_public_flags(const char *flags);

/* "wsbench" and @arguments, quoted for a shell and without the folders of any file. A phrase. */
const char *ws_public_command(char *const *arguments);

/* interrupt.c: ctrl-C, as a request to stop the run and keep what it has. */

/*
 * From here on, SIGINT, SIGTERM and SIGHUP only set a flag and end a blocking
 * call with EINTR. ws_backend_arm() calls this.
 */
void ws_catch_interrupts(void);

bool ws_interrupted(void);

/* Block those signals in this thread and any that it starts. @mask gets the old mask. */
void ws_block_interrupts(sigset_t *mask);

/*
 * Sleep until @fd is readable, a signal comes or @timeout_ns have passed. With @heed, return
 * false if there has been an interrupt. One that came just before the call is not missed,
 * and prevents the sleep.
 */
bool ws_sleep_on(int fd, u64 timeout_ns, bool heed);

/* The same, until any of @files is ready. */
bool ws_sleep_on_any(struct pollfd *files, nfds_t count, u64 timeout_ns, bool heed);

#endif
