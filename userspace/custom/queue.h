/* SPDX-License-Identifier: GPL-2.0 */
/* A user's queue: its source, the compiler that builds it, and the loaded result. */
#ifndef WS_CUSTOM_QUEUE_H
#define WS_CUSTOM_QUEUE_H

#include "queues/designs.h"
#include "util/process.h"

/* command.c: the user's compiler, and the tools that go with it. */

struct ws_compiler {
	const char *name; /* it may hold options too, as in make */
	char *version;	  /* NULL if it cannot be run */
	bool clang;
};

/* $CC or cc. For C++ it is $CXX if that is set. One compiler builds all parts of a queue. */
const struct ws_compiler *ws_compiler(bool cxx);

/* A command line that starts with @compiler and then @options, which blanks separate. */
struct ws_words ws_compiler_command(const struct ws_compiler *compiler, const char *options);

/* Start with the path of @compiler's own @tool, such as objdump. */
void ws_words_add_tool(struct ws_words *line, const struct ws_compiler *compiler, const char *tool);

/* Whether the extended regular expression @pattern matches all of @word. */
bool ws_matches(const char *pattern, const char *word);

/*
 * source.c:
 * A user's queue as source. It is read and preprocessed once, with the user's flags and none of our
 * headers, so editing a file cannot change an experiment that is under way.
 */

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

/* queue.c: the users' own queues that this command knows. Each is a further row of ws_designs[]. */

#define WS_QUEUE_NAME_SIZE 40

struct ws_custom_queue {
	struct ws_design design;
	char name[WS_QUEUE_NAME_SIZE];
	struct ws_queue_source source; /* if only the module has this queue, just its hash is set */
};

/*
 * Add the queue in the file @path, which is compiled with @flags, and give its number as a design.
 * Nothing is compiled yet.
 */
int ws_custom_add(const char *path, const char *flags, u64 *design);

/* Add the queues that the module has, from the text of its file "custom". Call this first. */
void ws_custom_add_listed(char *lines);

/* The queue that is design number @design, or NULL if that is built in or unused. */
const struct ws_custom_queue *ws_custom_queue(u64 design);

/*
 * The queue with this @hash, or NULL. Of several, one that is called @name is preferred. If another
 * file has that name, the two exchange names, so that the order of the files does not matter. With
 * @file_only, the hash is that of the queue's main file.
 */
const struct ws_custom_queue *ws_custom_find(const char *hash, const char *name, bool file_only);

/* Whether any queue has come from a file. */
bool ws_custom_has_files(void);

#endif
