/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A user's queue as source. It is read and preprocessed once, with the user's flags and none of our
 * headers, so editing a file cannot change an experiment that is under way.
 */
#ifndef WS_QUEUE_SOURCE_H
#define WS_QUEUE_SOURCE_H

#include "custom/command.h"

#define WS_MAX_QUEUE_BYTES (1 << 20)
#define WS_QUEUE_HASH_DIGITS 64

struct ws_queue_source {
	const char *path;
	const char *flags; /* as the user gave them */
	struct ws_words compiling, linking;
	const struct ws_compiler *compiler;
	const char *standard; /* the option -std */
	bool cxx;
	bool has_destroy, has_batch; /* the optional functions */

	/* Without a compiler, which the module's queues do not need, this is the file itself. */
	char *text;

	/*
	 * SHA-256 of the file, and of that with its includes and flags. Without any, they are
	 * equal.
	 */
	char file_hash[WS_QUEUE_HASH_DIGITS + 1];
	char hash[WS_QUEUE_HASH_DIGITS + 1];
};

/* @path and @flags must last as long as @source does. */
int ws_source_read(struct ws_queue_source *source, const char *path, const char *flags);

/* A command line that starts with the compiler, our usual options and the user's. */
struct ws_words ws_source_command(const struct ws_queue_source *source);

/* The options that choose the CPU start so. Code is inlined only into code for the same one. */
#define WS_MACHINE_FLAGS "-m"

/* Add the user's options for compiling that start with @prefix. @source may be NULL. */
void ws_source_add_flags(const struct ws_queue_source *source, const char *prefix,
			 struct ws_words *line);

/* The length of the identifier that starts at @text. */
size_t ws_identifier_length(const char *text);

/* Whether @text has the identifier @name, outside any string. */
bool ws_mentions(const char *text, const char *name);

#endif
