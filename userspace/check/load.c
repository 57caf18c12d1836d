// SPDX-License-Identifier: GPL-2.0
/* Compiles the subject of a check. For a user's queue, it also makes the queues and calls them. */
#include "check/hunt.h"

#include <dlfcn.h>

#include "check/memory.h"
#include "custom/calls.h"
#include "custom/compile.h"
#include "util/linkage.h"

#define CPLUSPLUS_17 201703

#define ENTRY_POINTS(row) \
	row(init) row(destroy) row(push) row(pop) row(steal) row(steal_batch) row(size) row(shape)
#define DECLARE(name) __typeof__(wsbench_##name) *(name);
#define LOOK_UP(name) own.name = dlsym(image.library, "wsbench_" #name);

static struct ws_image image;

static struct {
	ENTRY_POINTS(DECLARE)
	struct ws_subject subject;
	void *queues[WS_CHECK_THREADS];
} own;

static void init(unsigned int slots, u64 origin)
{
	const size_t ring = (size_t)slots * own.subject.words * sizeof(u64);

	for (u32 i = 0; i < WS_CHECK_THREADS; i++) {
		own.queues[i] = ws_heap_give(own.shape->size, WS_ALIGN, WS_QUEUE, i);
		own.init(own.queues[i], ws_heap_give(ring, WS_ALIGN, WS_SLOTS, i), slots);
	}
}

static void destroy(void)
{
	for (u32 i = 0; i < WS_CHECK_THREADS; i++)
		own.destroy(own.queues[i]);
}

static bool push(unsigned int thread, const u64 *task)
{
	return own.push(own.queues[thread], (struct wsbench_task){ { task[0], task[1] } });
}

static u64 unpack(struct wsbench_taken taken, u64 *task)
{
	memcpy(task, &taken.task, own.subject.words * sizeof(u64));
	return taken.count;
}

static bool pop(unsigned int thread, u64 *task)
{
	return unpack(own.pop(own.queues[thread]), task);
}

static u64 steal(unsigned int thread, unsigned int victim, bool batch, u64 *task)
{
	if (batch)
		return unpack(own.steal_batch(own.queues[victim], own.queues[thread]), task);
	return unpack(own.steal(own.queues[victim]), task);
}

static u64 size(unsigned int thread)
{
	return own.size(own.queues[thread]);
}

/* Two words show a torn task. But a queue may insist that a task is no wider than a pointer. */
static int load_own_queue(const struct ws_queue_source *source, const struct ws_subject **subject)
{
	struct ws_compile_request request = { WS_FOR_CHECK, NULL, source, WS_CHECK_WORDS };
	int status;

	if (!ws_compiles_with(source, WS_CHECK_WORDS) && ws_compiles_with(source, 1))
		request.words = 1;
	status = ws_compile(&request, &image);
	if (status)
		return status;
	ENTRY_POINTS(LOOK_UP)
	own.subject = (struct ws_subject){ init,  destroy, push,	  pop,
					   steal, size,	   request.words, own.steal_batch };
	ws_only_updates_continue = own.shape->cplusplus > CPLUSPLUS_17;
	*subject = &own.subject;
	return WS_EXIT_OK;
}

int ws_load_subject(u64 design, const struct ws_subject **subject)
{
#define WS_FILE_NAME(name, ...) #name,
	static const char *const files[] = { WS_DESIGNS(WS_FILE_NAME) };
	char *text __free(free) = NULL;
	int status;

	if (ws_is_static())
		return ws_complain(WS_EXIT_UNABLE,
				   "check needs a compiler and a dynamically linked wsbench: %s",
				   "build one with make; it need not run on this machine");
	if (ws_custom_queue(design))
		return load_own_queue(&ws_custom_queue(design)->source, subject);
	text = ws_sprintf("#include <queues/%s.c>\n#define WS_SUBJECT(name) ws_%s_##name\n"
			  "#define WS_SUBJECT_MISSES %d\n#include <check/subjects/design.h>\n",
			  files[design], files[design], !!ws_designs[design]->search);
	status = ws_compile(&(struct ws_compile_request){ WS_FOR_CHECK, text }, &image);
	if (!status)
		*subject = dlsym(image.library, "wsbench_subject");
	return status;
}
