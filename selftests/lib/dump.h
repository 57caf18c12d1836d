/* SPDX-License-Identifier: GPL-2.0 */
/* Writing small heap dumps by hand, for what no JVM at hand would write, and reading them. */
#ifndef WS_TEST_DUMP_H
#define WS_TEST_DUMP_H

#include "input/heap/heap.h"
#include "input/heap/log.h"
#include "util/message.h"

/* Each test has a process, and so a dump, to itself. */
static struct {
	struct ws_log log;
	u32 id_size;
	size_t record; /* the offset of the open record's body */

	/* What the latest reading gave. */
	struct ws_graph *graph;
	struct ws_heap *heap;
	struct ws_notes notes;
	struct ws_error error;
} dump;

static inline void put_bytes(u8 *at, u32 size, u64 value)
{
	for (u32 i = 0; i < size; i++)
		at[i] = value >> 8 * (size - 1 - i);
}

/* Append one big-endian u64 for each letter of @sizes: 1, 2 or 4 bytes, or i for an id. */
static inline void ws_test_dump_put(const char *sizes, const u64 *values)
{
	for (; *sizes; sizes++) {
		const u32 size = *sizes == 'i' ? dump.id_size : (u32)(*sizes - '0');

		put_bytes(ws_log_room(&dump.log, size), size, *values++);
		dump.log.size += size;
	}
}

#define PUT(sizes, ...) ws_test_dump_put(sizes, (const u64[]){ __VA_ARGS__ })

/* Replace the dump by one that has only its header. */
static inline void ws_test_dump_start(u32 id_size)
{
	static const char magic[] = "JAVA PROFILE 1.0.2";

	dump.log.size = 0;
	dump.id_size = id_size;
	ws_log_append(&dump.log, magic, sizeof(magic));
	PUT("444", id_size, 0, 0);
}

/* Begin a top-level record. */
static inline void ws_test_dump_open(u8 tag)
{
	PUT("144", tag, 0, 0);
	dump.record = dump.log.size;
}

static inline void ws_test_dump_close(void)
{
	put_bytes(dump.log.bytes + dump.record - 4, 4, dump.log.size - dump.record);
}

static inline void ws_test_dump_symbol(u64 id, const char *text)
{
	ws_test_dump_open(0x01);
	PUT("i", id);
	ws_log_append(&dump.log, text, strlen(text));
	ws_test_dump_close();
}

static inline void ws_test_dump_class_name(u64 id, u64 symbol)
{
	ws_test_dump_open(0x02);
	PUT("4i4i", 0, id, 0, symbol);
	ws_test_dump_close();
}

/* Read @file, or if that is NULL the dump, with so much @memory. Return 0 or a negative errno. */
static inline int ws_test_dump_read(FILE *file, u64 memory)
{
	const struct ws_graph_request request = { .path = "x",
						  .memory = memory,
						  .heap = &dump.heap };
	int err;

	free(dump.graph);
	ws_heap_free(dump.heap);
	dump.graph = NULL;
	dump.heap = NULL;
	file = file ?: ws_need(fmemopen(dump.log.bytes, dump.log.size, "r"));
	err = ws_hprof_read(&dump.graph, file, &request, &dump.notes, &dump.error);
	fclose(file);
	return err ?: ws_graph_check(dump.graph, dump.graph->bytes, &dump.error);
}

#endif
