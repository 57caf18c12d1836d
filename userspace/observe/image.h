/* SPDX-License-Identifier: GPL-2.0 */
/* A compiled queue once it is loaded into this process, and the memory that came with it. */
#ifndef WS_IMAGE_H
#define WS_IMAGE_H

#include "observe/observer.h"
#include "queues/custom.h"
#include "util/message.h"

struct ws_range {
	u8 *at;
	size_t size;
};

static inline bool ws_range_has(const struct ws_range *range, const void *at)
{
	return (uintptr_t)at - (uintptr_t)range->at < range->size;
}

/* For qsort() and bsearch(): order items that start with a u64, such as an address, by that. */
static inline int ws_by_first_word(const void *first, const void *second)
{
	const u64 a = *(const u64 *)first, b = *(const u64 *)second;

	return (a > b) - (a < b);
}

/* Address space whose pages cost nothing until they are written. */
void *ws_reserve(size_t bytes);

/* The file-scope variables, and the blocks that their constructors allocated. */
enum {
	WS_VARIABLES,
	WS_EARLY_BLOCKS,
	WS_NR_GLOBALS
};

struct ws_image {
	const char *path;
	void *library; /* for dlsym() */
	uintptr_t base;
	struct ws_range constants; /* and the code */
	struct ws_range globals[WS_NR_GLOBALS];

	/* The loading thread's copy. A new thread's starts with @initial, and then is zero. */
	struct ws_range thread_locals;
	struct ws_range initial;
	size_t thread_alignment;

	const struct ws_types *types;		  /* NULL unless the queue is to be observed */
	const struct ws_custom_member *variables; /* NULL unless it is to be simulated */
};

/* The queue that is in use. Whoever starts a run or a check sets it. */
extern const struct ws_image *ws_image;

/* The address in its file of the call that returns to @site, or 0 if that is NULL. */
static inline u64 ws_image_address(const void *site)
{
	return site ? (uintptr_t)site - 1 - ws_image->base : 0;
}

/* The names of the functions that allocate and free, with blanks between them. */
extern const char *const ws_heap_functions;

/* Load the shared object at @path for good. @name is what a message calls it. */
int ws_image_load(struct ws_image *image, const char *path, const char *name);

/* A constructor's block is never freed. */
bool ws_is_early_block(const void *memory);
size_t ws_early_block_size(const void *memory);

/* The dynamic loader's way to a thread-local variable. */
struct ws_tls_index {
	size_t module;
	size_t offset;
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
void *__tls_get_addr(const struct ws_tls_index *index);

/* lines.c: from an address in a compiled queue back to its source. */

struct ws_source_line {
	char *path; /* NULL if the line is not known */
	long number;
};

/* Whether @path is one of the headers that come with a compiler, its C++ library's included. */
bool ws_is_compilers_header(const char *path);

/*
 * Fill in @lines for the @count @addresses in the file @object. Where one of the compiler's headers
 * was inlined, the line is that which called it. The caller frees each path.
 */
void ws_find_lines(const char *object, const u64 *addresses, size_t count,
		   struct ws_source_line *lines);

/* Say that the code at @address in @object does @what, and that this cannot be seen. */
void ws_complain_unseen(const char *object, u64 address, const char *what);

/* types.c: the names of a compiled queue's members and variables, from its debug information. */

/* Where a name lies. An offset counts from the start of that: for a variable, from the file's. */
enum ws_scope {
	WS_IN_QUEUE, /* a member of struct wsq */
	WS_IN_FILE,
	WS_IN_THREAD
};

struct ws_types;

/* Read the file @object. If that fails, which is reported, the result has no names. */
const struct ws_types *ws_types_read(const char *object);

/*
 * Add to @text the name of the @size bytes at @offset, such as "stamp.first" or "cell[3]". Return
 * false if they have none.
 */
bool ws_types_name(const struct ws_types *types, enum ws_scope scope, u64 offset, u64 size,
		   struct ws_text *text);

/*
 * Find the bounds of the array or scalar in struct wsq that holds the byte at @offset. Return false
 * only if that byte is certain to be padding.
 */
bool ws_types_find_member(const struct ws_types *types, u64 offset, u64 *start, u64 *end);

/*
 * List each member or variable, or the members of one that is a struct. An array is listed whole.
 * No two overlap. The list ends with a NULL name, and is NULL if it would be empty.
 */
const struct ws_custom_member *ws_types_list(const struct ws_types *types, enum ws_scope scope);

#endif
