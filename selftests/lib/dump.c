// SPDX-License-Identifier: GPL-2.0
/* Writes HPROF's records into memory, and gives them to the reader. */
#include "dump.h"

#include "util/message.h"

struct ws_test_dump dump;

static void put_bytes(u8 *at, u32 size, u64 value)
{
	for (u32 i = 0; i < size; i++)
		at[i] = value >> 8 * (size - 1 - i);
}

void ws_test_dump_put(const char *sizes, const u64 *values)
{
	for (; *sizes; sizes++) {
		const u32 size = *sizes == 'i' ? dump.id_size : (u32)(*sizes - '0');

		put_bytes(ws_log_room(&dump.log, size), size, *values++);
		dump.log.size += size;
	}
}

void ws_test_dump_start(u32 id_size)
{
	static const char magic[] = "JAVA PROFILE 1.0.2";

	dump.log.size = 0;
	dump.id_size = id_size;
	ws_log_append(&dump.log, magic, sizeof(magic));
	PUT("444", id_size, 0, 0);
}

void ws_test_dump_open(u8 tag)
{
	PUT("144", tag, 0, 0);
	dump.record = dump.log.size;
}

void ws_test_dump_close(void)
{
	put_bytes(dump.log.bytes + dump.record - 4, 4, dump.log.size - dump.record);
}

void ws_test_dump_symbol(u64 id, const char *text)
{
	ws_test_dump_open(0x01);
	PUT("i", id);
	ws_log_append(&dump.log, text, strlen(text));
	ws_test_dump_close();
}

void ws_test_dump_class_name(u64 id, u64 symbol)
{
	ws_test_dump_open(0x02);
	PUT("4i4i", 0, id, 0, symbol);
	ws_test_dump_close();
}

int ws_test_dump_read(FILE *file, u64 memory)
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
