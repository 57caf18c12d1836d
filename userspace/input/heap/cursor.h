/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a dump's big-endian values through a buffer. The first failure sticks, and every later
 * read gives zeros, so a caller need only check once for each record.
 */
#ifndef WS_DUMP_CURSOR_H
#define WS_DUMP_CURSOR_H

#include <endian.h>

#include "base/text.h"

/* No one read may be longer than this. */
#define WS_DUMP_BUFFER (4 << 20)

struct ws_dump {
	FILE *file;
	const char *name;
	struct ws_error *error;
	int err;
	u32 id_size;
	u8 *buffer;
	u8 *at;
	u8 *end;
	u64 passed; /* the offset of @buffer in the dump */
	u64 record; /* the offset of the record that is being read */
};

/* Refuse the dump because of the current record, unless it has been refused already. */
__printf(2, 3) void ws_dump_fail(struct ws_dump *dump, const char *format, ...);

/* Try to have @size bytes in the buffer. False if the dump ends first. */
bool ws_dump_fill(struct ws_dump *dump, size_t size);

/* Refuse the dump as truncated, and return @size zeros. */
const u8 *ws_dump_run_out(struct ws_dump *dump, size_t size);

void ws_dump_skip(struct ws_dump *dump, u64 size);

static inline u64 ws_dump_offset(const struct ws_dump *dump)
{
	return dump->passed + (dump->at - dump->buffer);
}

/* The next @size bytes, which stay valid until the next read. */
static inline const u8 *ws_dump_bytes(struct ws_dump *dump, size_t size)
{
	if (unlikely((size_t)(dump->end - dump->at) < size) && !ws_dump_fill(dump, size))
		return ws_dump_run_out(dump, size);
	dump->at += size;
	return dump->at - size;
}

static inline u32 ws_big_u32(const u8 *bytes)
{
	u32 value;

	memcpy(&value, bytes, sizeof(value));
	return be32toh(value);
}

static inline u64 ws_dump_id_at(const struct ws_dump *dump, const u8 *bytes)
{
	return dump->id_size == 4 ? ws_big_u32(bytes) :
				    (u64)ws_big_u32(bytes) << 32 | ws_big_u32(bytes + 4);
}

static inline u8 ws_dump_u8(struct ws_dump *dump)
{
	return *ws_dump_bytes(dump, 1);
}

static inline u16 ws_dump_u16(struct ws_dump *dump)
{
	const u8 *bytes = ws_dump_bytes(dump, 2);

	return bytes[0] << 8 | bytes[1];
}

static inline u32 ws_dump_u32(struct ws_dump *dump)
{
	return ws_big_u32(ws_dump_bytes(dump, 4));
}

static inline u64 ws_dump_id(struct ws_dump *dump)
{
	return ws_dump_id_at(dump, ws_dump_bytes(dump, dump->id_size));
}

#define WS_TYPE_REFERENCE 2

/* The size of a value of @type. An unknown type refuses the dump, and has size 0. */
u32 ws_dump_type_size(struct ws_dump *dump, u8 type);

#endif
