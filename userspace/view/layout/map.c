// SPDX-License-Identifier: GPL-2.0
/* A layout: taken from a backend or a file, and searched by address. */
#include <stdlib.h>

#include "report/report.h"
#include "view/layout/map.h"
#include "view/layout/reader.h"
#include "util/atomic_file.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPACE " \t\r\n"
#define LONGEST_NAME 63

static void add_place(void *context, const struct ws_region *place)
{
	struct ws_map *map = context;
	struct ws_region *copy;

	if (!place->size)
		return;
	if (map->count == map->capacity) {
		map->capacity = 2 * map->capacity + 64;
		map->places = ws_need(reallocarray(map->places, map->capacity, sizeof(*copy)));
	}
	copy = &map->places[map->count++];
	*copy = *place;
	copy->name = ws_need(strdup(place->name));
	copy->writer = ws_need(strdup(place->writer));
}

void ws_map_free(struct ws_map *map)
{
	size_t i;

	for (i = 0; i < map->count; i++) {
		free((char *)map->places[i].name);
		free((char *)map->places[i].writer);
	}
	free(map->places);
}

static int by_address(const void *a, const void *b)
{
	const struct ws_region *left = a, *right = b;

	return (left->address > right->address) - (left->address < right->address);
}

static int settle(struct ws_map *map, const char *name)
{
	const struct ws_region *place;

	if (!map->count)
		return ws_complain(WS_EXIT_USAGE,
				   "%s has no fields; a layout needs a run that was set up", name);
	qsort(map->places, map->count, sizeof(*place), by_address);
	for (place = map->places + 1; place < map->places + map->count; place++)
		if (place->address - place[-1].address < place[-1].size)
			return ws_complain(WS_EXIT_USAGE,
					   "%s: %s and %s overlap at 0x%llx; give one run's layout",
					   name, place[-1].name, place->name, place->address);
	return 0;
}

int ws_map_take(struct ws_map *map, struct ws_backend *backend)
{
	return ws_backend_layout(backend, add_place, map) ?: settle(map, "the layout");
}

/* Names reach a terminal, so they hold nothing that it would act on. */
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

/* ADDRESS SIZE QUEUE NAME WRITER. The names point into @text. */
static bool parse_region(char *text, struct ws_region *place)
{
	char *words[6], *rest = NULL;
	u64 queue, end;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = strtok_r(i ? NULL : text, SPACE, &rest);
	if (!words[4] || words[5] || !is_name(words[3]) || !is_name(words[4]))
		return false;
	place->name = words[3];
	place->writer = words[4];
	if (!strcmp(words[2], "-"))
		place->queue = -1;
	else if (ws_parse_number(ws_span_of(words[2]), &queue) && queue <= INT_MAX)
		place->queue = (int)queue;
	else
		return false;

	/* Leave room above a field for the rest of its line. */
	return parse_address(words[0], &place->address) &&
	       ws_parse_number(ws_span_of(words[1]), &place->size) && place->size &&
	       !check_add_overflow(place->address, place->size, &end) && end <= U64_MAX - WS_ALIGN;
}

static int read_line(struct ws_map *map, const struct ws_reader *reader)
{
	char *text = reader->text;
	struct ws_region place;

	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		text += strlen(BYTE_ORDER_MARK);
	text += strspn(text, SPACE);
	if (!*text || *text == '#')
		return 0;
	if (map->count == WS_MAX_PLACES)
		return ws_complain(WS_EXIT_USAGE, "%s: more than %d fields", reader->name,
				   WS_MAX_PLACES);
	if (!parse_region(text, &place))
		return ws_complain(WS_EXIT_USAGE,
				   "%s:%zu: expected 0xADDRESS SIZE QUEUE NAME WRITER, as in %s",
				   reader->name, reader->number,
				   "/sys/kernel/debug/wsbench/layout");
	add_place(map, &place);
	return 0;
}

int ws_map_read(struct ws_map *map, FILE *in, const char *name)
{
	struct ws_reader reader = { .in = in, .name = name };

	while (!reader.status && ws_reader_next(&reader))
		reader.status = read_line(map, &reader);
	free(reader.text);
	return reader.status ?: settle(map, name);
}

int ws_map_save(const struct ws_map *map, const char *path)
{
	struct ws_atomic_file output;
	struct ws_text text;
	char line[256];
	int status;
	size_t i;

	status = ws_atomic_file_open(&output, path, 0600);
	if (status)
		return status;
	for (i = 0; i < map->count; i++) {
		ws_text_init(&text, line, sizeof(line));
		ws_report_region(&map->places[i], &text);
		fputs(line, output.out);
	}
	return ws_atomic_file_commit(&output);
}

/* The first field that ends above @address, or the end of the array. */
static const struct ws_region *first_above(const struct ws_map *map, u64 address)
{
	size_t low = 0, high = map->count, middle;

	while (low < high) {
		middle = low + (high - low) / 2;
		if (map->places[middle].address + map->places[middle].size > address)
			high = middle;
		else
			low = middle + 1;
	}
	return map->places + low;
}

const struct ws_region *ws_map_find(const struct ws_map *map, u64 address)
{
	const struct ws_region *place = first_above(map, address);

	return place < map->places + map->count && place->address <= address ? place : NULL;
}

struct ws_line ws_map_line(const struct ws_map *map, u64 address)
{
	struct ws_line line = { .address = address & ~(map->line_bytes - 1) };
	u64 last = line.address + map->line_bytes - 1;

	line.first = first_above(map, line.address);
	line.end = line.first;
	while (line.end < map->places + map->count && line.end->address <= last)
		line.end++;
	return line;
}

bool ws_same_writer(const struct ws_region *a, const struct ws_region *b)
{
	return a->queue == b->queue && !strcmp(a->writer, b->writer);
}

bool ws_line_mixed(struct ws_line line)
{
	const struct ws_region *place;

	for (place = line.first; place < line.end; place++)
		if (!ws_same_writer(place, line.first))
			return true;
	return false;
}
