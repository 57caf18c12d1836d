// SPDX-License-Identifier: GPL-2.0
/* What a queue gets in place of the C and C++ libraries' copies and allocation. */
#include "observe/image.h"

/* A copy moves this many bytes at a time, as a vector register would. */
#define STRIDE 16

#define USUAL_ALIGNMENT _Alignof(max_align_t)

struct node {
	struct node *next, *previous;
};

static struct ws_touch piece_of(const void *at, size_t offset, size_t size, const void *site)
{
	return (struct ws_touch){ (u8 *)at + offset, min_t(size_t, size - offset, STRIDE),
				  WS_NOT_ATOMIC, site };
}

static void *copy(void *to, const void *from, size_t size, const void *site)
{
	const bool backwards = (uintptr_t)to - (uintptr_t)from < size;

	if (!ws_observer)
		return memmove(to, from, size);
	for (size_t done = 0; done < size; done += STRIDE) {
		const size_t offset = backwards ? (size - 1 - done) / STRIDE * STRIDE : done;
		struct ws_touch touch = piece_of(from, offset, size, site);
		u8 bytes[STRIDE];

		ws_touch_load(&touch, bytes);
		touch.at = to + offset;
		ws_touch_store(&touch, bytes);
	}
	return to;
}

static void release(void *memory, const void *site)
{
	if (memory && !ws_is_early_block(memory))
		ws_allocator->release(memory, site);
}

static void *resize(void *old, size_t size, const void *site)
{
	size_t old_size;
	void *memory;

	if (!old)
		return ws_allocator->take(size, USUAL_ALIGNMENT, false, site);
	if (ws_allocator->resize && !ws_is_early_block(old))
		return ws_allocator->resize(old, size);
	old_size = ws_is_early_block(old) ? ws_early_block_size(old) :
					    ws_allocator->size(old, site);
	memory = ws_allocator->take(size, USUAL_ALIGNMENT, false, site);
	copy(memory, old, min_t(size_t, size, old_size), site);
	release(old, site);
	return memory;
}

static u8 byte_at(const char *at, const void *site)
{
	u8 byte;

	ws_touch_load(&(struct ws_touch){ (void *)at, 1, WS_NOT_ATOMIC, site }, &byte);
	return byte;
}

static void *take_aligned(size_t size, size_t align, const void *site)
{
	return ws_allocator->take(size, max_t(size_t, align, USUAL_ALIGNMENT), false, site);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */

void *WS_WRAP(memmove)(void *to, const void *from, size_t size)
{
	return copy(to, from, size, WS_SITE);
}

void *WS_WRAP(memset)(void *to, int byte, size_t size)
{
	u8 bytes[STRIDE];

	memset(bytes, byte, sizeof(bytes));
	for (size_t done = 0; done < size; done += STRIDE) {
		const struct ws_touch touch = piece_of(to, done, size, WS_SITE);

		ws_touch_store(&touch, bytes);
	}
	return to;
}

int WS_WRAP(memcmp)(const void *first, const void *second, size_t size)
{
	int difference = 0;

	for (size_t done = 0; !difference && done < size; done += STRIDE) {
		struct ws_touch touch = piece_of(first, done, size, WS_SITE);
		u8 bytes[2][STRIDE];

		ws_touch_load(&touch, bytes[0]);
		touch.at = (u8 *)second + done;
		ws_touch_load(&touch, bytes[1]);
		difference = memcmp(bytes[0], bytes[1], touch.size);
	}
	return difference;
}

/* C++ compares types by their names, as in every std::shared_ptr. */
int WS_WRAP(strcmp)(const char *first, const char *second)
{
	for (;; first++, second++) {
		const u8 byte = byte_at(first, WS_SITE), other = byte_at(second, WS_SITE);

		if (byte != other || !byte)
			return byte - other;
	}
}

/* These link a node of a std::list before @position, and unlink one. */
void WS_WRAP(_ZNSt8__detail15_List_node_base7_M_hookEPS0_)(struct node *node, struct node *position)
{
	struct node links = { position };

	copy(&links.previous, &position->previous, sizeof(void *), WS_SITE);
	copy(node, &links, sizeof(links), WS_SITE);
	copy(&links.previous->next, &node, sizeof(void *), WS_SITE);
	copy(&position->previous, &node, sizeof(void *), WS_SITE);
}

void WS_WRAP(_ZNSt8__detail15_List_node_base9_M_unhookEv)(struct node *node)
{
	struct node links;

	copy(&links, node, sizeof(links), WS_SITE);
	copy(&links.previous->next, &links.next, sizeof(void *), WS_SITE);
	copy(&links.next->previous, &links.previous, sizeof(void *), WS_SITE);
}

WS_WRAP_LIKE(memcpy, memmove);
WS_WRAP_LIKE(bcmp, memcmp);
WS_WRAP_LIKE(__tsan_memcpy, memmove);
WS_WRAP_LIKE(__tsan_memmove, memmove);
WS_WRAP_LIKE(__tsan_memset, memset);

void *WS_WRAP(malloc)(size_t size)
{
	return ws_allocator->take(size, USUAL_ALIGNMENT, false, WS_SITE);
}

void *WS_WRAP(calloc)(size_t count, size_t size)
{
	if (check_mul_overflow(count, size, &size))
		return NULL;
	return ws_allocator->take(size, USUAL_ALIGNMENT, true, WS_SITE);
}

void *WS_WRAP(aligned_alloc)(size_t align, size_t size)
{
	return take_aligned(size, align, WS_SITE);
}

int WS_WRAP(posix_memalign)(void **result, size_t align, size_t size)
{
	const void *memory = take_aligned(size, align, WS_SITE);

	copy(result, &memory, sizeof(memory), WS_SITE);
	return 0;
}

/* operator new(size_t, std::align_val_t) */
void *WS_WRAP(_ZnwmSt11align_val_t)(size_t size, size_t align)
{
	return take_aligned(size, align, WS_SITE);
}

void *WS_WRAP(realloc)(void *old, size_t size)
{
	return resize(old, size, WS_SITE);
}

void *WS_WRAP(reallocarray)(void *old, size_t count, size_t size)
{
	return check_mul_overflow(count, size, &size) ? NULL : resize(old, size, WS_SITE);
}

void WS_WRAP(free)(void *memory)
{
	release(memory, WS_SITE);
}

/* These do the same as another function, and ignore any further arguments. */
/* clang-format off */
#define SYNONYMS(row)								\
	row(memalign, aligned_alloc)						\
	row(_Znwm, malloc)				row(_Znam, malloc)	\
	row(_ZnwmRKSt9nothrow_t, malloc)		row(_ZnamRKSt9nothrow_t, malloc) \
	row(_ZnamSt11align_val_t, _ZnwmSt11align_val_t)				\
	row(_ZnwmSt11align_val_tRKSt9nothrow_t, _ZnwmSt11align_val_t)		\
	row(_ZnamSt11align_val_tRKSt9nothrow_t, _ZnwmSt11align_val_t)		\
	row(_ZdlPv, free)				row(_ZdaPv, free)	\
	row(_ZdlPvm, free)				row(_ZdaPvm, free)	\
	row(_ZdlPvRKSt9nothrow_t, free)			row(_ZdaPvRKSt9nothrow_t, free) \
	row(_ZdlPvSt11align_val_t, free)		row(_ZdaPvSt11align_val_t, free) \
	row(_ZdlPvmSt11align_val_t, free)		row(_ZdaPvmSt11align_val_t, free)

#define DEFINE_SYNONYM(name, other) WS_WRAP_LIKE(name, other);
#define LIST_SYNONYM(name, other) " " #name

SYNONYMS(DEFINE_SYNONYM)

const char *const ws_heap_functions =
	"malloc calloc realloc reallocarray free aligned_alloc posix_memalign _ZnwmSt11align_val_t"
	SYNONYMS(LIST_SYNONYM);
/* clang-format on */

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */
