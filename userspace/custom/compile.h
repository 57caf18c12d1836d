/* SPDX-License-Identifier: GPL-2.0 */
/* Compiling a queue with part of wsbench's source, and loading it into this process. */
#ifndef WS_COMPILE_H
#define WS_COMPILE_H

#include "custom/queue.h"
#include "observe/image.h"

/* What the code will run on. The last two report every access to the tool. */
enum ws_target {
	WS_FOR_THREADS,
	WS_FOR_SIMULATOR,
	WS_FOR_CHECK
};

/* A user's queue and our own text are separate translation units. Either may be NULL. */
struct ws_compile_request {
	enum ws_target target;
	const char *text;
	const struct ws_queue_source *source;
	u32 words; /* in the user's wsq_task */
};

/*
 * Compile, unless the cache has the result, and load it for good. Only its symbols that start with
 * wsbench_ can be looked up. The compiler's messages go to standard error.
 */
int ws_compile(const struct ws_compile_request *request, struct ws_image *image);

/* Whether @source compiles with tasks of so many @words. This prints nothing. */
bool ws_compiles_with(const struct ws_queue_source *source, u32 words);

/*
 * The user's queue @design in the hot loops of @workload, which becomes the one that is in use.
 * Only the first such call is slow.
 */
int ws_compile_queue(u64 design, u32 workload, enum ws_target target,
		     const struct ws_design **compiled);

/*
 * folder.c:
 * The folders in which queues are compiled and kept, and the source that goes into them.
 */

/* Find the cache of compiled queues, and make it if it is missing. Do not free the string. */
int ws_folder_cache(const char **cache);

/*
 * Make a folder within @cache that has the part of wsbench's source that a queue is compiled with,
 * and the linker's version script "exports". Whatever this returns, give *@folder to
 * ws_folder_remove(), which frees it too.
 */
int ws_folder_make(const char *cache, char **folder);
void ws_folder_remove(char *folder);

/* The text of the file of that source whose path is the end of @path, or NULL. */
const char *ws_carried_text(const char *path);

/* unit.c: the two translation units of a compiled queue: the user's, and ours. */

struct ws_build {
	const struct ws_compile_request *request;
	const struct ws_compiler *compiler;
	char *folder;		 /* it holds the source that the tool carries */
	struct ws_words linking; /* each unit adds its object, and the options that it needs */
	bool not_inlined;
};

int ws_build_users_unit(struct ws_build *build);
int ws_build_our_unit(struct ws_build *build);

#endif
