// SPDX-License-Identifier: GPL-2.0
/* Writing the rows of a task table. printf() would take longer than the tasks did. */
#include "record/record.h"

#include <fcntl.h>

/* A row that waits for more has rows without a cost gather them, so that lines stay short. */
#define MOST_AFTER 4096

#define ROWS_A_SYNC (1 << 17)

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

/* Write @number and then @after so that they end at @end. Return where they start. */
static char *put_number(char *end, u64 number, char after)
{
	*--end = after;
	for (; number >= 100; number /= 100) {
		const u32 pair = number % 100;

		*--end = '0' + pair % 10;
		*--end = '0' + pair / 10;
	}
	*--end = '0' + number % 10;
	if (number >= 10)
		*--end = '0' + number / 10;
	return end;
}

static u32 put_row(struct ws_row_writer *writer, u64 ns, const u32 *after, size_t count,
		   const char *name)
{
	char line[(MOST_AFTER + 4) * sizeof("4294967295")];
	char *const end = line + sizeof(line), *at = end;

	if (!count)
		*--at = ',';
	for (size_t i = count; i--;)
		at = put_number(at, after[i], at == end ? ',' : ' ');
	at = put_number(put_number(at, ns, ','), ++writer->rows, ',');
	fwrite_unlocked(at, 1, end - at, writer->out);
	fputs_unlocked(name, writer->out);
	putc_unlocked('\n', writer->out);

	/* Let the disk work meanwhile, or the final fsync() would wait for all of it. */
	if (!(writer->rows % ROWS_A_SYNC))
		sync_file_range(fileno(writer->out), 0, 0, SYNC_FILE_RANGE_WRITE);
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
