// SPDX-License-Identifier: GPL-2.0
/* Remembers what the engine calls its memory, and names a cache line from that. */
#include "sim/names.h"

#include <stdlib.h>

#include "sim/memory.h"

/* A line of a packed layout holds no more than this many. */
#define MOST_FIELDS (WS_LINE_BYTES / 4)

/* A name is "OWNER: PART" or "PART". Memory that belongs to a thread has no owner in its name. */
struct name {
	size_t start; /* in simulated memory */
	size_t end;
	const char *text;
	int thread;
};

struct names {
	struct name *at;
	size_t count;
	size_t capacity;
};

static struct names blocks, fields;
static bool incomplete;

static void add_name(struct names *names, const void *address, size_t bytes, const char *text,
		     int thread)
{
	const size_t start = (const char *)address - ws_memory.base;

	if (!bytes || !ws_memory_contains(address))
		return;
	if (names->count == names->capacity) {
		struct name *more = reallocarray(names->at, 2 * names->count + 64, sizeof(*more));

		if (!more) {
			incomplete = true;
			return;
		}
		names->at = more;
		names->capacity = 2 * names->count + 64;
	}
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

static int by_start(const void *a, const void *b)
{
	const struct name *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

int ws_names_sort(void)
{
	qsort(blocks.at, blocks.count, sizeof(*blocks.at), by_start);
	qsort(fields.at, fields.count, sizeof(*fields.at), by_start);
	return incomplete ? -ENOMEM : 0;
}

void ws_names_release(void)
{
	free(blocks.at);
	free(fields.at);
	blocks = (struct names){};
	fields = (struct names){};
	incomplete = false;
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

void ws_name_line(size_t number, u32 used_words, char *name, size_t name_size, char *group,
		  size_t group_size, struct ws_text *field_list)
{
	const size_t start = number * WS_LINE_BYTES;
	const struct name *found[MOST_FIELDS];
	u32 count = find_names(&fields, start, used_words, found) ?:
			    find_names(&blocks, start, used_words, found);
	const int first = count ? found[0]->thread : -1;
	const int last = count ? found[count - 1]->thread : -1;
	const size_t offset = count == 1 && start > found[0]->start ? start - found[0]->start : 0;
	struct ws_text text, parts;
	char part_list[128];

	for (u32 i = 0; field_list && i < count; i++) {
		ws_text_printf(field_list, "%s", i ? "," : "");
		if (found[i]->thread >= 0)
			ws_text_printf(field_list, "queue %d: ", found[i]->thread);
		ws_text_printf(field_list, "%s", found[i]->text);
	}
	ws_text_init(&parts, part_list, sizeof(part_list));
	list_parts(found, count, &parts);
	if (!count)
		ws_text_printf(&parts, "unnamed");

	snprintf(group, group_size, "%s%s", first < 0 ? "" : "queues: ", part_list);
	ws_text_init(&text, name, name_size);
	if (first >= 0 && first != last)
		ws_text_printf(&text, "queues %d-%d: ", first, last);
	else if (first >= 0)
		ws_text_printf(&text, "queue %d: ", first);
	ws_text_printf(&text, "%s", part_list);
	if (offset)
		ws_text_printf(&text, " +%zu", offset);
}
