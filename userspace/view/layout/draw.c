// SPDX-License-Identifier: GPL-2.0
/*
 * A layout as a picture: a cell for each word of a line, and a letter for each
 * writer on it.
 *
 *   0xffff888104a3c000  |AB......|  FALSE SHARING
 *       A  +0x00  queue 0     bottom    8 B  written by owner
 *       B  +0x08  queue 0     top       8 B  written by thieves
 */
#include "view/reports.h"

#define WORD_BYTES 8

/* Writers get their letters in order of appearance. */
static char letter_of(struct ws_line line, const struct ws_region *wanted)
{
	const struct ws_region *region, *earlier;
	int writers = 0;

	for (region = line.first; !ws_same_writer(region, wanted); region++) {
		for (earlier = line.first; !ws_same_writer(earlier, region); earlier++)
			;
		writers += earlier == region;
	}
	return (char)(writers < 26 ? 'A' + writers : '*');
}

static void draw_cells(const struct ws_map *map, struct ws_line line, FILE *out)
{
	const struct ws_region *region = line.first;

	fprintf(out, "0x%016llx  |", line.address);
	for (u64 word = line.address; word < line.address + map->line_bytes; word += WORD_BYTES) {
		while (region < line.end && region->address + region->size <= word)
			region++;
		if (region < line.end && region->address < word + WORD_BYTES)
			fputc(letter_of(line, region), out);
		else
			fputc('.', out);
	}
	fputc('|', out);
}

static void draw_field(struct ws_line line, const struct ws_region *region, FILE *out)
{
	const char *queue = region->queue >= 0 ? ws_phrase("queue %d", region->queue) : "all";
	const char *offset = "  ...";

	if (region->address >= line.address)
		offset = ws_phrase("+0x%02llx", region->address - line.address);
	fprintf(out, "    %c  %s  %-10s  %-20s %8llu B  written by %s\n", letter_of(line, region),
		offset, queue, region->name, region->size, region->writer);
}

/* Count the lines, from @line on, that one field fills completely. Return at least 1. */
static u64 lines_alike(const struct ws_map *map, struct ws_line line)
{
	u64 end = line.first->address + line.first->size;
	u64 whole = (end - line.address) / map->line_bytes;

	return line.first->address <= line.address && whole ? whole : 1;
}

void ws_map_draw(const struct ws_map *map, FILE *out)
{
	const struct ws_region *region, *end = map->regions + map->count;
	u64 address = map->regions->address, total = 0, repeats;
	struct ws_line line;
	size_t mixed = 0;

	for (;;) {
		line = ws_map_line(map, address);
		if (line.first == end)
			break;
		if (line.first == line.end) {
			address = line.first->address;
			continue;
		}
		repeats = lines_alike(map, line);
		draw_cells(map, line, out);
		if (repeats > 1)
			fprintf(out, "  x %llu lines", repeats);
		if (ws_line_mixed(line)) {
			fputs("  FALSE SHARING", out);
			mixed++;
		}
		fputc('\n', out);
		for (region = line.first; region < line.end; region++)
			draw_field(line, region, out);
		total += repeats;
		address = line.address + repeats * map->line_bytes;
	}
	fprintf(out, "\n%zu of %llu lines of %llu bytes hold fields with different writers.\n",
		mixed, total, map->line_bytes);
	if (map->model)
		ws_print_folded(out, 0, "This is the layout on the simulated machine %s.",
				map->model);
}
