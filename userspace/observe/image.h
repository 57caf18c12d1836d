/* SPDX-License-Identifier: GPL-2.0 */
/* A compiled queue once it is loaded into this process, and the memory that came with it. */
#ifndef WS_IMAGE_H
#define WS_IMAGE_H

#include "observe/observer.h"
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

#endif
