// SPDX-License-Identifier: GPL-2.0
/* Building a run's layout, reading one from a file, and searching it by address. */
#include "input/layout/map.h"
#include "input/lines.h"
#include "util/file.h"

#define SPACE " \t"
#define LONGEST_NAME 63

void ws_map_add(void *to, const struct ws_region *region)
{
	struct ws_map *map = to;
	struct ws_region *copy;

	if (!region->size)
		return;
	ws_grow(map->regions, map->count);
	copy = &map->regions[map->count++];
	*copy = *region;
	copy->name = ws_need(strdup(region->name));
	copy->writer = ws_need(strdup(region->writer));
}

void ws_map_free(struct ws_map *map)
{
	for (size_t i = 0; i < map->count; i++) {
		free((char *)map->regions[i].name);
		free((char *)map->regions[i].writer);
	}
	free(map->regions);
	free(map->model);
}

static int by_address(const void *a, const void *b)
{
	const struct ws_region *left = a, *right = b;

	return (left->address > right->address) - (left->address < right->address);
}

int ws_map_sort(struct ws_map *map, const char *name)
{
	const struct ws_region *region;

	if (!map->count)
		return ws_complain(WS_EXIT_USAGE,
				   "%s has no fields; a layout needs a run that was set up", name);
	qsort(map->regions, map->count, sizeof(*region), by_address);
	for (region = map->regions + 1; region < map->regions + map->count; region++)
		if (region->address - region[-1].address < region[-1].size)
			return ws_complain(WS_EXIT_USAGE,
					   "%s: %s and %s overlap at 0x%llx; give one run's layout",
					   name, region[-1].name, region->name, region->address);
	return 0;
}

/* Names are printed, so they must hold no character that a terminal would act on. */
static bool is_name(const char *word)
{
	size_t length = 0;

	while (isgraph((u8)word[length]))
		length++;
	return !word[length] && length <= LONGEST_NAME;
}

static bool parse_address(const char *word, u64 *address)
{
	size_t digits;

	if (strncasecmp(word, "0x", 2))
		return false;
	digits = strspn(word + 2, "0123456789abcdefABCDEF");
	*address = strtoull(word, NULL, 16);
	return digits && digits <= 16 && !word[2 + digits];
}

bool ws_parse_region(char *text, struct ws_region *region)
{
	char *words[6], *rest = NULL;
	u64 queue, end;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = strtok_r(i ? NULL : text, SPACE, &rest);
	if (!words[4] || words[5] || !is_name(words[3]) || !is_name(words[4]))
		return false;
	region->name = words[3];
	region->writer = words[4];
	if (!strcmp(words[2], "-"))
		region->queue = -1;
	else if (ws_parse_number(ws_span_of(words[2]), &queue) && queue <= INT_MAX)
		region->queue = (int)queue;
	else
		return false;

	/* Refuse a field so near the top of memory that the end of its line would overflow. */
	return parse_address(words[0], &region->address) &&
	       ws_parse_number(ws_span_of(words[1]), &region->size) &&
	       !check_add_overflow(region->address, region->size, &end) &&
	       end <= U64_MAX - WS_ALIGN;
}

static int read_line(struct ws_map *map, const struct ws_lines *lines, struct ws_span line)
{
	char *text __free(free) = ws_need(strndup(line.at, line.length));
	const char first = text[strspn(text, SPACE)];
	struct ws_region region;

	if (first == '#' || !first)
		return 0;
	if (map->count == WS_MAX_REGIONS)
		return ws_lines_fail(lines, 0, "more than %d fields", WS_MAX_REGIONS);
	if (!ws_parse_region(text, &region) || !region.size)
		return ws_fail(lines->error, -EINVAL,
			       "%.100s:%llu: expected 0xADDRESS SIZE QUEUE NAME WRITER, as in %s",
			       lines->name, lines->number, "/sys/kernel/debug/wsbench/layout");
	ws_map_add(map, &region);
	return 0;
}

int ws_map_load(struct ws_map *map, const char *path)
{
	struct ws_error error;
	struct ws_lines lines = { NULL, ws_input_name(path), "field", &error };
	struct ws_span line;
	int err = ws_input_open(&lines.file, path, &error);

	while (!err && (err = ws_lines_next(&lines, &line)) > 0)
		err = read_line(map, &lines, line);
	ws_lines_release(&lines);
	if (lines.file)
		ws_input_close(lines.file);
	return err ? ws_complain(WS_EXIT_USAGE, "%s", error.text) : ws_map_sort(map, lines.name);
}

/* The first field that ends above @address, or the end of the array. */
static const struct ws_region *first_above(const struct ws_map *map, u64 address)
{
	size_t low = 0, high = map->count, middle;

	while (low < high) {
		middle = low + (high - low) / 2;
		if (map->regions[middle].address + map->regions[middle].size > address)
			high = middle;
		else
			low = middle + 1;
	}
	return map->regions + low;
}

const struct ws_region *ws_map_find(const struct ws_map *map, u64 address)
{
	const struct ws_region *region = first_above(map, address);

	return region < map->regions + map->count && region->address <= address ? region : NULL;
}

struct ws_line ws_map_line(const struct ws_map *map, u64 address)
{
	struct ws_line line = { .address = address & ~(map->line_bytes - 1) };
	u64 last = line.address + map->line_bytes - 1;

	line.first = first_above(map, line.address);
	line.end = line.first;
	while (line.end < map->regions + map->count && line.end->address <= last)
		line.end++;
	return line;
}

bool ws_same_writer(const struct ws_region *a, const struct ws_region *b)
{
	return a->queue == b->queue && !strcmp(a->writer, b->writer);
}

bool ws_line_mixed(struct ws_line line)
{
	for (const struct ws_region *region = line.first; region < line.end; region++)
		if (!ws_same_writer(region, line.first))
			return true;
	return false;
}
