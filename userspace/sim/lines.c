// SPDX-License-Identifier: GPL-2.0
/* Names the lines, and the groups of lines with the same fields, for which threads waited most. */
#include "observe/image.h"
#include "sim/core.h"
#include "sim/memory.h"
#include "sim/sim.h"

#define ALL_WORDS (BIT(WS_LINE_WORDS) - 1)
#define MOST_GROUPS 256

/* A line of a packed layout holds no more than this many. */
#define MOST_FIELDS (WS_LINE_BYTES / 4)

/* A name is "OWNER: PART" or "PART". Memory that belongs to a thread has no owner in its name. */
struct name {
	u64 start; /* in simulated memory */
	u64 end;
	const char *text;
	int thread;
};

struct names {
	struct name *at;
	size_t count;
};

/* A block is an allocation, and a field a shared part of one. Two of a kind never overlap. */
static struct names blocks, fields;

static void add_name(struct names *names, const void *address, size_t bytes, const char *text,
		     int thread)
{
	const size_t start = (const char *)address - ws_memory.base;

	if (!bytes || !ws_memory_contains(address))
		return;
	ws_grow(names->at, names->count);
	names->at[names->count++] = (struct name){ start, start + bytes, text, thread };
}

void ws_name_block(const void *address, size_t bytes, const char *name, int thread)
{
	add_name(&blocks, address, bytes, name, thread);
}

void ws_name_field(const void *address, size_t bytes, const char *name, int thread)
{
	add_name(&fields, address, bytes, name, thread);
}

void ws_names_release(void)
{
	free(blocks.at);
	free(fields.at);
	blocks = (struct names){};
	fields = (struct names){};
}

/* The index of the first name that ends after @offset. */
static size_t first_after(const struct names *names, size_t offset)
{
	size_t low = 0, high = names->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (names->at[middle].end > offset)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Collect the names that cover one of the @used_words of the line at @start. */
static u32 find_names(const struct names *names, size_t start, u32 used_words,
		      const struct name *found[MOST_FIELDS])
{
	u32 count = 0;

	for (size_t i = first_after(names, start);
	     i < names->count && names->at[i].start < start + WS_LINE_BYTES && count < MOST_FIELDS;
	     i++) {
		const u32 first = (max_t(size_t, names->at[i].start, start) - start) / 8;
		const u32 end = DIV_ROUND_UP(min_t(size_t, names->at[i].end - start, WS_LINE_BYTES),
					     8);

		if (used_words & (BIT(end) - BIT(first)))
			found[count++] = &names->at[i];
	}
	return count;
}

static int by_text(const void *a, const void *b)
{
	return strcmp((*(const struct name *const *)a)->text,
		      (*(const struct name *const *)b)->text);
}

/* List each of the texts once, in alphabetical order, and give an owner only where it changes. */
static void list_parts(const struct name **found, u32 count, struct ws_text *text)
{
	qsort(found, count, sizeof(*found), by_text);
	for (u32 i = 0; i < count; i++) {
		const char *part = found[i]->text;
		const size_t owner = strcspn(part, ":");

		if (i && !strcmp(part, found[i - 1]->text))
			continue;
		if (i && part[owner] && !strncmp(part, found[i - 1]->text, owner + 1))
			part += owner + strlen(": ");
		ws_text_printf(text, "%s%s", i ? ", " : "", part);
	}
}

/*
 * Give @busy the name and fields of line @number or, @as_group, the name of its group. @used_words
 * has a bit for each of its words that is of interest.
 */
static void name_line(struct ws_busy_line *busy, size_t number, u32 used_words, bool as_group)
{
	const size_t start = number * WS_LINE_BYTES;
	const struct name *found[MOST_FIELDS];
	u32 count = find_names(&fields, start, used_words, found) ?:
			    find_names(&blocks, start, used_words, found);
	const int first = count ? found[0]->thread : -1;
	const int last = count ? found[count - 1]->thread : -1;
	const size_t offset = count == 1 && start > found[0]->start ? start - found[0]->start : 0;
	struct ws_text text = ws_text_in(busy->fields, sizeof(busy->fields));

	for (u32 i = 0; !as_group && i < count; i++) {
		ws_text_printf(&text, "%s", i ? "," : "");
		if (found[i]->thread >= 0)
			ws_text_printf(&text, "queue %d: ", found[i]->thread);
		ws_text_printf(&text, "%s", found[i]->text);
	}

	text = ws_text_in(busy->name, sizeof(busy->name));
	if (first >= 0 && as_group)
		ws_text_printf(&text, "queues: ");
	else if (first >= 0 && first != last)
		ws_text_printf(&text, "queues %d-%d: ", first, last);
	else if (first >= 0)
		ws_text_printf(&text, "queue %d: ", first);
	list_parts(found, count, &text);
	if (!count)
		ws_text_printf(&text, "unnamed");
	if (offset && !as_group)
		ws_text_printf(&text, " +%zu", offset);
}

static u32 words_in_use(const struct ws_line *line)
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

	name_line(busy, number, words_in_use(line), false);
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

	name_line(&group, number, words_in_use(line), true);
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
	qsort(blocks.at, blocks.count, sizeof(*blocks.at), ws_by_first_word);
	qsort(fields.at, fields.count, sizeof(*fields.at), ws_by_first_word);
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
