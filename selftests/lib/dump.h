/* SPDX-License-Identifier: GPL-2.0 */
/* Writing small heap dumps by hand, for what no JVM at hand would write, and reading them. */
#ifndef WS_TEST_DUMP_H
#define WS_TEST_DUMP_H

#include "input/heap/heap.h"
#include "input/heap/log.h"

/* Each test has a process, and so a dump, to itself. */
extern struct ws_test_dump {
	struct ws_log log;
	u32 id_size;
	size_t record; /* the offset of the open record's body */

	/* What the latest reading gave. */
	struct ws_graph *graph;
	struct ws_heap *heap;
	struct ws_notes notes;
	struct ws_error error;
} dump;

/* Replace the dump by one that has only its header. */
void ws_test_dump_start(u32 id_size);

/* Append one big-endian u64 for each letter of @sizes: 1, 2 or 4 bytes, or i for an id. */
void ws_test_dump_put(const char *sizes, const u64 *values);

#define PUT(sizes, ...) ws_test_dump_put(sizes, (const u64[]){ __VA_ARGS__ })

/* Begin and end a top-level record. */
void ws_test_dump_open(u8 tag);
void ws_test_dump_close(void);

void ws_test_dump_symbol(u64 id, const char *text);
void ws_test_dump_class_name(u64 id, u64 symbol);

/* Read @file, or if that is NULL the dump, with so much @memory. Return 0 or a negative errno. */
int ws_test_dump_read(FILE *file, u64 memory);

#endif
