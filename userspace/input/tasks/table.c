// SPDX-License-Identifier: GPL-2.0
/* Reading a task table: titles, perhaps a header, and then a task on each line. */
#include <math.h>

#include "base/random.h"
#include "input/tasks/tasks.h"
#include "util/file.h"
#include "util/huge_pages.h"

/* One task may wait for millions. */
#define LONGEST_LINE (256 << 20)
#define LONGEST_NAME 200
#define LONGEST_NOTE 400
#define COMMENT_BYTES_SEARCHED (1 << 20)

#define WANTED "give a table with the columns id, ns, after and name"

struct reader {
	struct ws_lines lines;
	const struct ws_graph_request *request;
	struct ws_task_header header;
	u64 header_line;	     /* 0 if there is none */
	struct ws_task_header title; /* the last that may be a header too */
	u64 title_line;
	u64 numbered_line;	/* the first whose name may be one more id to wait for */
	bool names_are_numbers; /* even that of a task that waits for none */
	u32 titles;
	u32 notes;
	u64 skipped_bytes;
	u64 work_ns;
	struct ws_task_rows rows;
	size_t row_room;
	size_t after_room;
	struct ws_task_names *names;
};

#define refuse(reader, ...) ws_lines_fail(&(reader)->lines, (reader)->lines.number, __VA_ARGS__)

static void *make_room(void *array, size_t *room, size_t count, size_t size)
{
	if (likely(count < *room))
		return array;
	*room = 2 * *room + 1024;
	return ws_prefer_huge_pages(ws_need(reallocarray(array, *room, size)), *room * size);
}

/* Return the index of a name. Those beyond the limit share the last. */
static u32 find_name(struct ws_task_names *names, struct ws_span text, char quote)
{
	u64 hash = text.length, index;
	char *copy, *to;

	for (size_t at = 0; at < text.length; at += sizeof(u64)) {
		u64 word = 0;

		for (size_t i = at; i < text.length && i < at + sizeof(word); i++)
			word = word << 8 | (u8)text.at[i];
		hash = ws_mix(hash + word);
	}
	index = ws_id_map_get(&names->by_hash, hash);
	if (index || names->count > WS_MOST_TASK_NAMES)
		return (index ?: names->count) - 1;

	if (!text.length || names->count == WS_MOST_TASK_NAMES)
		text = ws_span_of(text.length ? "(further names)" : "(unnamed)");
	copy = ws_need(strndup(text.at, min_t(size_t, text.length, LONGEST_NAME)));
	to = copy;
	for (const char *from = copy; *from; from += 1 + (*from == quote && from[1] == quote))
		*to++ = *from;
	*to = '\0';
	ws_grow(names->text, names->count);
	names->text[names->count++] = ws_printable(copy);
	ws_id_map_set(&names->by_hash, hash, names->count);
	return names->count - 1;
}

void ws_task_names_free(struct ws_task_names *names)
{
	while (names->count)
		free(names->text[--names->count]);
	free(names->text);
	free(names->name);
	ws_id_map_free(&names->by_hash);
}

/* A cost may have a fraction. Only where commas separate cells is a point sure to start one. */
static int read_cost(const struct reader *reader, const struct ws_cell *cell, u64 *ns)
{
	struct ws_excerpt text = ws_excerpt_of(cell->text);
	const size_t whole = strspn(text.text, "0123456789");
	char *mark = &text.text[whole], *end;
	double value;

	if (!cell->text.length)
		return refuse(reader, "the task has no cost; give 0 if it takes no time");
	if (whole && whole <= 3 && *text.text != '0' && *mark &&
	    strspn(mark + 1, "0123456789") == 3 && !mark[4] &&
	    (*mark == ',' || (*mark == '.' && reader->header.separator != ',')))
		return refuse(reader, "the cost %s may be in thousands or have a fraction; %s",
			      text.text, "write whole nanoseconds, in digits alone");
	if (*mark == ',')
		*mark = '.';
	value = strtod(text.text, &end);
	if (*end || !isfinite(value))
		return refuse(reader, "\"%s\" is not a cost; give nanoseconds, in digits alone",
			      ws_excerpt_of(cell->text).text);
	if (value < 0)
		return refuse(reader, "the cost %s is negative", text.text);
	*ns = llround(fmin(value, 2.0 * WS_GRAPH_MAX_WORK_NS));
	return 0;
}

static bool means_none(struct ws_span text)
{
	static const char *const words[] = { "-", "NA", "N/A", "NaN", "none", "null", "\\N" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (ws_span_is(text, words[i]))
			return true;
	return false;
}

static void add_after(struct reader *reader, u64 id)
{
	struct ws_task_rows *rows = &reader->rows;

	rows->after = make_room(rows->after, &reader->after_room, rows->nr_after, sizeof(id));
	rows->after[rows->nr_after++] = id;
}

static bool parts_ids(char c)
{
	return c == ' ' || ((u8)(c - '0') > 9 && strchr("\t,;|[](){}'", c));
}

/* Add the ids in @list. Return the first piece that is none, or an empty one. */
static struct ws_span read_after(struct reader *reader, const struct ws_cell *list)
{
	const char *at = list->text.at, *end = at + list->text.length;

	if (list->is_id) {
		add_after(reader, list->id);
		return (struct ws_span){};
	}
	for (; at < end; at++) {
		struct ws_span piece = { at };
		u64 id;

		while (at < end && !parts_ids(*at))
			at++;
		piece.length = at - piece.at;
		if (ws_parse_id(piece, &id) || (piece.length && ws_read_real(piece, &id)))
			add_after(reader, id);
		else if (piece.length && !means_none(list->text))
			return piece;
	}
	return (struct ws_span){};
}

/*
 * Between blanks, an empty cell cannot be seen and a list need not be quoted. So if only the name
 * may follow, the list is as many cells as hold ids.
 */
static bool list_is_open(const struct ws_task_header *header)
{
	const u32 next = header->at[WS_TASK_AFTER] + 1;

	return header->separator == WS_BLANKS &&
	       header->nr_cells == next + (header->at[WS_TASK_NAME] == next);
}

/* Where the cell with this @index goes. Copying it there afterwards would be slow. */
static struct ws_cell *place_of(const struct ws_task_header *header, u32 index,
				struct ws_cell *found)
{
	for (u32 column = 0; column < WS_NR_TASK_COLUMNS; column++)
		if (index == header->at[column])
			return &found[column];
	return &found[WS_TASK_AFTER];
}

/* Add the ids that @line waits for, and put its other cells in @found. */
static int cut_row(struct reader *reader, struct ws_span line, struct ws_cell *found)
{
	const struct ws_task_header *header = &reader->header;
	struct ws_cells cells = ws_cells_of(line, header->separator);
	const bool open = list_is_open(header);

	for (u32 i = 0;; i++) {
		struct ws_cell *cell = place_of(header, i, found);
		const u32 before = reader->rows.nr_after;
		struct ws_span bad;

		if (!ws_cells_next(&cells, cell))
			break;
		if (unlikely(i >= header->nr_cells) && cell->text.length)
			return refuse(reader, "more than %u cells; %s", header->nr_cells,
				      "quote a name or a list of ids that holds the separator");
		if (i != header->at[WS_TASK_AFTER])
			continue;
		bad = read_after(reader, cell);
		if (!bad.length)
			i -= open && !cell->quoted;
		else if (open && before == reader->rows.nr_after && isalpha((u8)*bad.at) &&
			 ++i < header->nr_cells)
			found[WS_TASK_NAME] = *cell;
		else
			return refuse(reader, "\"%s\" under \"after\" is not an id; %s",
				      ws_excerpt_of(bad).text,
				      "give whole numbers, with spaces between them");
	}
	return cells.open_quote ? refuse(reader, "a quote is not closed on this line") : 0;
}

static bool name_follows_after(const struct ws_task_header *header)
{
	return header->at[WS_TASK_NAME] == header->at[WS_TASK_AFTER] + 1;
}

static int check_size(struct reader *reader, u64 ns)
{
	const struct ws_task_rows *rows = &reader->rows;
	const u64 memory = reader->request->memory;

	if (ns > WS_GRAPH_MAX_WORK_NS - reader->work_ns)
		return refuse(reader, "the costs add up to over 2^53 ns, which is 104 days");
	reader->work_ns += ns;
	if (rows->count > WS_GRAPH_MAX_NODES || rows->nr_after > WS_GRAPH_MAX_EDGES)
		return refuse(reader, "too large; the limits are %uM tasks and %uM dependences",
			      WS_GRAPH_MAX_NODES >> 20, WS_GRAPH_MAX_EDGES >> 20);
	if (memory && ws_graph_bytes(rows->count, rows->nr_after) > memory) {
		struct ws_text text = WS_LOCAL_TEXT(32);

		ws_text_count(&text, memory);
		return refuse(reader, "too large for memory=%s; raise memory", text.buffer);
	}
	return 0;
}

static int take_row(struct reader *reader, struct ws_span line)
{
	struct ws_cell cells[WS_NR_TASK_COLUMNS];
	const struct ws_cell *id = &cells[WS_TASK_ID], *name = &cells[WS_TASK_NAME];
	struct ws_task_rows *rows = &reader->rows;
	struct ws_task_row row = { .line = reader->lines.number, .first = rows->nr_after };

	for (u32 column = 0; column < WS_NR_TASK_COLUMNS; column++)
		cells[column] = (struct ws_cell){ .text.at = "" };
	if (cut_row(reader, line, cells))
		return -EINVAL;
	if (!id->is_id)
		return refuse(reader, "\"%s\" is not a task's id; %s", ws_excerpt_of(id->text).text,
			      "give a whole number from 0 to 2^64 - 1, or start the line with #");
	if (unlikely(name->is_id && !name->quoted) && rows->nr_after > row.first &&
	    name_follows_after(&reader->header))
		reader->numbered_line = reader->numbered_line ?: reader->lines.number;
	else if (rows->nr_after == row.first && name->is_id)
		reader->names_are_numbers = true;
	row.id = id->id;
	row.ns = cells[WS_TASK_NS].id;
	if (!cells[WS_TASK_NS].is_id && read_cost(reader, &cells[WS_TASK_NS], &row.ns))
		return -EINVAL;
	if (reader->names)
		row.name = find_name(reader->names, name->text, name->quoted ? '"' : '\0');
	rows->at = make_room(rows->at, &reader->row_room, rows->count + 1, sizeof(row));
	rows->at[rows->count++] = row;
	return check_size(reader, row.ns);
}

/* Whether @line, cut at @separator, has an id and a cost where @header puts them. */
static bool fits(struct ws_task_header *header, struct ws_span line, char separator)
{
	const struct ws_columns columns = { separator,
					    { header->at[WS_TASK_ID], header->at[WS_TASK_NS] } };
	struct ws_edge_line row;

	ws_columns_read(&columns, line, &row);
	if (!row.source.is_id || !row.target.text.length || isalpha((u8)*row.target.text.at))
		return false;
	header->separator = separator;
	return true;
}

/* R's write.table() starts each row with its number in quotes, under no heading. */
static void skip_row_names(struct ws_task_header *header, struct ws_span line)
{
	struct ws_edge_line row;

	ws_columns_read(&(struct ws_columns){ header->separator, { 0, 1 } }, line, &row);
	if (!row.source.is_id || !row.source.quoted || row.target.quoted ||
	    row.nr_cells <= header->nr_cells)
		return;
	header->nr_cells++;
	for (u32 column = 0; column < WS_NR_TASK_COLUMNS; column++)
		header->at[column] += header->at[column] != WS_NO_TASK_COLUMN;
}

/* A header in a comment may have other separators than the rows. */
static bool is_first_row(struct reader *reader, struct ws_span line)
{
	if (reader->header_line)
		skip_row_names(&reader->header, line);
	if (reader->header.separator != WS_BLANKS)
		return true;
	for (const char *separator = "\t,;| "; *separator; separator++)
		if (fits(&reader->header, line, *separator))
			return true;
	return false;
}

/* With no other header, a line of words above the rows may name other columns or other units. */
static int refuse_title(const struct reader *reader)
{
	return ws_lines_fail(&reader->lines, reader->title_line, "the header has no column %s",
			     ws_task_header_lacks(&reader->title));
}

/* Above the first row. Returns 1 if @line is that row, 0 for a title or a header, or -EINVAL. */
static int take_top_line(struct reader *reader, struct ws_span line)
{
	const struct ws_task_header header = ws_task_header_of(line);
	const char *format = ws_other_format(ws_substance(line));

	if (format && !reader->header_line)
		return refuse(reader, "this is %s; " WANTED, format);
	if (!ws_task_header_lacks(&header)) {
		reader->header = header;
		reader->header_line = reader->lines.number;
		return header.repeats ? refuse(reader, "the header names a column twice") : 0;
	}
	if (is_first_row(reader, line) || reader->header_line)
		return reader->header_line || !reader->title_line ? 1 : refuse_title(reader);
	if (header.nr_known || header.nr_cells >= WS_TASK_NAME) {
		reader->title = header;
		reader->title_line = reader->lines.number;
	}
	if (isdigit((u8)*line.at) && reader->title_line)
		return refuse_title(reader);
	if (++reader->titles > WS_MAX_TITLES || isdigit((u8)*line.at))
		return refuse(reader, "\"%s\" is no task; " WANTED, ws_excerpt_of(line).text);
	return 0;
}

static void take_note(struct reader *reader, struct ws_span text)
{
	const char *note = ws_keep(ws_printable(ws_need(strndup(text.at, min_t(size_t, text.length,
									       LONGEST_NOTE)))));

	if (reader->names)
		reader->names->notes[reader->names->nr_notes++] = note;
	else
		ws_note("%s: %s", reader->lines.name, note);
}

/* A comment may be a note or, above the rows, a header. */
static void take_comment(struct reader *reader, struct ws_span text)
{
	const size_t prefix = strlen(WS_TASK_NOTE), mark = *text.at == '/' ? 2 : 1;
	struct ws_task_header header;

	if (text.length > prefix && !memcmp(text.at, WS_TASK_NOTE, prefix) &&
	    reader->notes++ < WS_MOST_TASK_NOTES)
		take_note(reader, (struct ws_span){ text.at + prefix, text.length - prefix });
	if (reader->rows.count || reader->header_line ||
	    reader->skipped_bytes > COMMENT_BYTES_SEARCHED)
		return;
	header = ws_task_header_of((struct ws_span){ text.at + mark, text.length - mark });
	if (!ws_task_header_lacks(&header) && header.nr_known == header.nr_cells) {
		reader->header = header;
		reader->header_line = reader->lines.number;
	}
}

static int take_line(struct reader *reader, struct ws_span line)
{
	const struct ws_span substance = ws_substance(line);
	const u64 rows = reader->rows.count;
	int found = substance.length;

	/* A name in the first column may start with anything. */
	if (found && ws_is_comment(substance) &&
	    !(reader->header.at[WS_TASK_ID] &&
	      fits(&reader->header, line, reader->header.separator))) {
		take_comment(reader, substance);
		found = 0;
	} else if (found && !rows) {
		found = take_top_line(reader, line);
	}
	if (found)
		return found < 0 ? found : take_row(reader, line);

	reader->skipped_bytes += line.length;
	if (reader->lines.number - rows > WS_MAX_SKIPPED_LINES + rows ||
	    reader->skipped_bytes > WS_MAX_SKIPPED_BYTES + rows * WS_SKIPPED_BYTES_PER_EDGE)
		return refuse(reader, "too many lines hold no task; the limit is %uM or %u MiB",
			      WS_MAX_SKIPPED_LINES >> 20, WS_MAX_SKIPPED_BYTES >> 20);
	return 0;
}

static int read_rows(struct reader *reader)
{
	const struct ws_lines *lines = &reader->lines;
	struct ws_span line;
	int err = 0;

	while (!err && (err = ws_lines_next(&reader->lines, &line)) > 0)
		err = take_line(reader, line);
	if (err)
		return err;
	if (!reader->rows.count)
		return ws_lines_fail(lines, 0, "no tasks; " WANTED);
	if (reader->numbered_line && !reader->names_are_numbers)
		return ws_lines_fail(lines, reader->numbered_line, "%s; %s",
				     "the name is a number, and may be one more id to wait for",
				     "put spaces between the ids, or quote the name");
	if (!reader->header_line && !reader->rows.nr_after)
		return ws_lines_fail(lines, 0, "no task waits for another; %s, %s",
				     "an edge list is for --graph",
				     "and if these are tasks, add the header id,ns,after");
	if (!reader->header_line)
		ws_lines_note(lines, 0, "no header; took the columns as id, ns, after and name");
	reader->rows.at[reader->rows.count].first = reader->rows.nr_after;
	return 0;
}

int ws_task_table_read(struct ws_graph **graph, FILE *file, const struct ws_graph_request *request,
		       struct ws_notes *notes, struct ws_error *error)
{
	struct reader reader = {
		.lines = { file, ws_input_name(request->path), "task", error, notes, LONGEST_LINE },
		.request = request,
		.header = { WS_BLANKS, WS_NR_TASK_COLUMNS, { 0, 1, 2, 3 } },
		.names = request->names,
	};
	int err;

	notes->count = 0;
	err = read_rows(&reader);
	ws_lines_release(&reader.lines);
	err = err ?: ws_task_rows_build(&reader.rows, &reader.lines, graph, reader.names);
	free(reader.rows.at);
	free(reader.rows.after);
	return err;
}
