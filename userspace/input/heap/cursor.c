// SPDX-License-Identifier: GPL-2.0
/* The slow paths of reading a dump: refilling the buffer, skipping, and failing. */
#include "input/heap/cursor.h"

void ws_dump_fail(struct ws_dump *dump, const char *format, ...)
{
	char what[WS_ERROR_SIZE];
	va_list args;

	if (dump->err)
		return;
	va_start(args, format);
	vsnprintf(what, sizeof(what), format, args);
	va_end(args);
	dump->err = ws_fail(dump->error, -EINVAL, "%s, offset %llu: %s", dump->name, dump->record,
			    what);
	dump->end = dump->at;
}

bool ws_dump_fill(struct ws_dump *dump, size_t size)
{
	const size_t kept = dump->end - dump->at;

	if (dump->err)
		return false;
	if (kept >= size)
		return true;
	dump->passed = ws_dump_offset(dump);
	dump->at = memmove(dump->buffer, dump->at, kept);
	dump->end = dump->at + kept;

	/* Small reads keep the bytes in the cache until they are parsed. */
	dump->end += fread(dump->end, 1, max_t(size_t, size, WS_DUMP_BUFFER / 16) - kept,
			   dump->file);
	if (ferror(dump->file))
		ws_dump_fail(dump, "%s", strerror(errno));
	return (size_t)(dump->end - dump->at) >= size;
}

const u8 *ws_dump_run_out(struct ws_dump *dump, size_t size)
{
	ws_dump_fail(dump, "the dump is truncated: it ends within this record, after %llu bytes",
		     dump->passed + (dump->end - dump->buffer));
	return memset(dump->buffer, 0, size);
}

void ws_dump_skip(struct ws_dump *dump, u64 size)
{
	while (size && !dump->err) {
		const size_t step = min_t(u64, size, dump->end - dump->at ?: 1);

		ws_dump_bytes(dump, step);
		size -= step;
	}
}

u32 ws_dump_type_size(struct ws_dump *dump, u8 type)
{
	if (type == WS_TYPE_REFERENCE)
		return dump->id_size;
	if (type >= 4 && type <= 11)
		return 1U << type % 4;
	ws_dump_fail(dump, "the dump is corrupt: %u is not a type", type);
	return 0;
}
