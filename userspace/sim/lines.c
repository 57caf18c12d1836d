// SPDX-License-Identifier: GPL-2.0
/* Finds the lines, and the groups of lines with the same fields, for which threads waited most. */
#include <stdlib.h>

#include "sim/core.h"
#include "sim/names.h"
#include "sim/memory.h"

#define ALL_WORDS (BIT(WS_LINE_WORDS) - 1)
#define MOST_GROUPS 256

static u32 used_words(const struct ws_line *line)
{
	return line->sharing && line->sharing->used_words ? line->sharing->used_words : ALL_WORDS;
}

static void add_figures(struct ws_busy_line *sum, const struct ws_line *line)
{
	sum->lines++;
	sum->transfers += line->transfers;
	sum->wait_ns += line->wait / WS_PS_PER_NS;
	if (line->sharing) {
		sum->examined += line->sharing->transfers;
		sum->false_transfers += line->sharing->transfers - line->sharing->true_transfers;
	}
}

static void describe_line(struct ws_busy_line *busy, size_t number)
{
	const struct ws_line *line = ws_line_at(number);
	const size_t set_bytes = ws_memory.set_words * sizeof(u64);

	ws_name_line(busy, number, used_words(line), false);
	add_figures(busy, line);
	if (line->sharing) {
		memcpy(busy->readers.bits, ws_sharing_set(line->sharing, WS_READERS), set_bytes);
		memcpy(busy->writers.bits, ws_sharing_set(line->sharing, WS_WRITERS), set_bytes);
	}
}

/* Keep in @top the numbers of the lines with the longest waits, in falling order. */
static void rank_line(size_t top[WS_SIM_LINES], u32 *count, size_t number)
{
	u32 at = *count < WS_SIM_LINES ? (*count)++ : WS_SIM_LINES;

	for (; at && ws_line_at(top[at - 1])->wait < ws_line_at(number)->wait; at--) {
		if (at < WS_SIM_LINES)
			top[at] = top[at - 1];
	}
	if (at < WS_SIM_LINES)
		top[at] = number;
}

static void add_to_group(struct ws_busy_line *groups, u32 *count, size_t number)
{
	const struct ws_line *line = ws_line_at(number);
	struct ws_busy_line group = {};
	u32 i = 0;

	ws_name_line(&group, number, used_words(line), true);
	while (i < *count && strcmp(groups[i].name, group.name) != 0)
		i++;
	if (i == MOST_GROUPS)
		return;
	if (i == *count)
		groups[(*count)++] = group;
	add_figures(&groups[i], line);
}

static int by_wait(const void *a, const void *b)
{
	const struct ws_busy_line *first = a, *second = b;

	if (first->wait_ns == second->wait_ns)
		return strcmp(first->name, second->name);
	return first->wait_ns < second->wait_ns ? 1 : -1;
}

void ws_sim_lines(struct ws_busy_lines *busiest)
{
	static struct ws_busy_line groups[MOST_GROUPS];
	size_t top[WS_SIM_LINES] = {};
	u32 nr_groups = 0;

	memset(busiest, 0, sizeof(*busiest));
	ws_names_sort();
	for (size_t number = 0; number < ws_memory.used / WS_LINE_BYTES; number++) {
		if (!ws_line_at(number)->transfers)
			continue;
		rank_line(top, &busiest->nr_lines, number);
		add_to_group(groups, &nr_groups, number);
	}
	for (u32 i = 0; i < busiest->nr_lines; i++)
		describe_line(&busiest->lines[i], top[i]);

	qsort(groups, nr_groups, sizeof(*groups), by_wait);
	busiest->nr_groups = min_t(u32, nr_groups, WS_SIM_LINES);
	memcpy(busiest->groups, groups, busiest->nr_groups * sizeof(*groups));
}
