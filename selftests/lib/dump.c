// SPDX-License-Identifier: GPL-2.0
/* Writes HPROF's records into memory. */
#include "dump.h"

static void put_bytes(u8 *at, u32 size, u64 value)
{
	for (u32 i = 0; i < size; i++)
		at[i] = value >> 8 * (size - 1 - i);
}

void ws_test_dump_put(struct ws_test_dump *dump, const char *sizes, const u64 *values)
{
	for (; *sizes; sizes++) {
		const u32 size = *sizes == 'i' ? dump->id_size : (u32)(*sizes - '0');

		put_bytes(ws_log_room(&dump->log, size), size, *values++);
		dump->log.size += size;
	}
}

void ws_test_dump_start(struct ws_test_dump *dump, u32 id_size)
{
	static const char magic[] = "JAVA PROFILE 1.0.2";

	*dump = (struct ws_test_dump){ .id_size = id_size };
	ws_log_append(&dump->log, magic, sizeof(magic));
	PUT(dump, "444", id_size, 0, 0);
}

void ws_test_dump_open(struct ws_test_dump *dump, u8 tag)
{
	PUT(dump, "144", tag, 0, 0);
	dump->record = dump->log.size;
}

void ws_test_dump_close(struct ws_test_dump *dump)
{
	put_bytes(dump->log.bytes + dump->record - 4, 4, dump->log.size - dump->record);
}

void ws_test_dump_symbol(struct ws_test_dump *dump, u64 id, const char *text)
{
	ws_test_dump_open(dump, 0x01);
	PUT(dump, "i", id);
	ws_log_append(&dump->log, text, strlen(text));
	ws_test_dump_close(dump);
}
