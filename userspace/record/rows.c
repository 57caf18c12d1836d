// SPDX-License-Identifier: GPL-2.0
/* Writing the rows of a task table. printf() would take longer than the tasks did. */
#include "record/record.h"

/* A row that waits for more has rows without a cost gather them, so that lines stay short. */
#define MOST_AFTER 4096

#define MOST_DIGITS 20

void ws_ids_add(struct ws_ids *ids, u32 id)
{
	if (ids->count == ids->room) {
		ids->room = 2 * ids->room + 1;
		ids->at = ws_need(reallocarray(ids->at, ids->room, sizeof(*ids->at)));
	}
	ids->at[ids->count++] = id;
}

void ws_ids_move(struct ws_ids *to, struct ws_ids *from, size_t first)
{
	for (size_t i = first; i < from->count; i++)
		ws_ids_add(to, from->at[i]);
	from->count = min_t(size_t, from->count, first);
}

static void put_number(FILE *out, u64 number, char after)
{
	char digits[MOST_DIGITS], *at = digits;

	do
		*at++ = '0' + number % 10;
	while (number /= 10);
	while (at > digits)
		putc_unlocked(*--at, out);
	putc_unlocked(after, out);
}

static u32 put_row(struct ws_row_writer *writer, u64 ns, const u32 *after, size_t count,
		   const char *name)
{
	put_number(writer->out, ++writer->rows, ',');
	put_number(writer->out, ns, ',');
	for (size_t i = 0; i < count; i++)
		put_number(writer->out, after[i], i + 1 < count ? ' ' : ',');
	if (!count)
		putc_unlocked(',', writer->out);
	fputs_unlocked(name, writer->out);
	putc_unlocked('\n', writer->out);
	writer->dependences += count;
	writer->work_ns += ns;
	return writer->rows;
}

u32 ws_write_row(struct ws_row_writer *writer, u64 ns, struct ws_ids *after, const char *name)
{
	size_t count = after->count;

	while (count > MOST_AFTER) {
		const size_t all = count;

		count = 0;
		for (size_t i = 0; i < all; i += MOST_AFTER)
			after->at[count++] = put_row(writer, 0, &after->at[i],
						     min_t(size_t, all - i, MOST_AFTER), name);
	}
	after->count = 0;
	return put_row(writer, ns, after->at, count, name);
}
