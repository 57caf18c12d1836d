/* SPDX-License-Identifier: GPL-2.0 */
/* Writing small heap dumps by hand, for what no JVM at hand would write. */
#ifndef WS_TEST_DUMP_H
#define WS_TEST_DUMP_H

#include "input/heap/log.h"

struct ws_test_dump {
	struct ws_log log;
	u32 id_size;
	size_t record; /* the offset of the open record's body */
};

void ws_test_dump_start(struct ws_test_dump *dump, u32 id_size);

/* Append one big-endian u64 for each letter of @sizes: 1, 2 or 4 bytes, or i for an id. */
void ws_test_dump_put(struct ws_test_dump *dump, const char *sizes, const u64 *values);

#define PUT(dump, sizes, ...) ws_test_dump_put(dump, sizes, (const u64[]){ __VA_ARGS__ })

/* Begin and end a top-level record. */
void ws_test_dump_open(struct ws_test_dump *dump, u8 tag);
void ws_test_dump_close(struct ws_test_dump *dump);

void ws_test_dump_symbol(struct ws_test_dump *dump, u64 id, const char *text);

#endif
