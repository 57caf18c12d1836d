// SPDX-License-Identifier: GPL-2.0
/* Finding an edge's ends by the names of the columns. */
#include "input/edge_list.h"

#define WS_NO_COLUMN U32_MAX

/* How well a name identifies an end. Neo4j's exports may also have a property called "source". */
enum ws_match {
	WS_MATCH_NONE,
	WS_MATCH_WEAK,
	WS_MATCH_USUAL,
	WS_MATCH_EXACT
};

static const struct {
	const char *apoc;
	const char *admin_import;
	const char *usual;
	const char *weak; /* alone, these are more often times than nodes */
} ws_end_names[WS_NR_ENDS] = {
	[WS_SOURCE] = { "_start", "START_ID", "source src from", "start" },
	[WS_TARGET] = { "_end", "END_ID", "target tgt destination dest dst to", "end" },
};

/* A heading in Neo4j's form, NAME:TYPE(SPACE). Any part may be empty. */
struct ws_heading {
	struct ws_span whole;
	struct ws_span name;
	struct ws_span type;
	struct ws_span id_space;
};

int ws_choice_parse(struct ws_choice *choice, const char *text, struct ws_error *error)
{
	struct ws_span rest = ws_span_of(text ?: "1,2"), piece;
	const char *why = NULL;
	u64 number;

	*choice = (struct ws_choice){ .given = text };
	for (u32 end = 0; end < WS_NR_ENDS && !why; end++) {
		struct ws_cell cell = {};
		struct ws_cells cells;

		if (ws_span_next(&rest, ',', &piece)) {
			cells = ws_cells_of(piece, ',');
			ws_cells_next(&cells, &cell);
		}
		if (!cell.text.length) {
			why = "give the source's column and the target's, as in 1,3 or from,to";
		} else if (!ws_parse_number(cell.text, &number)) {
			choice->names[end] = cell.text;
			choice->by_name = true;
		} else if (number < 1 || number > WS_LINE_MAX) {
			why = "a column's number must be from 1 to 64k";
		} else {
			choice->numbers[end] = number - 1;
		}
	}
	if (!why && ws_span_next(&rest, ',', &piece))
		why = "give only two columns, the source's and the target's";
	if (!why && !choice->by_name && choice->numbers[WS_SOURCE] == choice->numbers[WS_TARGET])
		why = "give two different columns";
	if (why)
		return ws_fail(error, -EINVAL, "--columns %s: %s",
			       ws_excerpt_of(ws_span_of(text ?: "")).text, why);
	return 0;
}

static struct ws_heading ws_heading_of(struct ws_span text)
{
	struct ws_heading heading = { text, text, ws_span_of(""), ws_span_of("") };

	if (ws_span_next(&text, ':', &heading.name) && ws_span_next(&text, '(', &heading.type))
		ws_span_next(&text, ')', &heading.id_space);
	return heading;
}

static bool ws_same_name(struct ws_span a, struct ws_span b)
{
	return a.length == b.length && !strncasecmp(a.at, b.at, a.length);
}

bool ws_heading_is(struct ws_span name, const char *words, bool bare)
{
	static const char *const endings[] = { "", "id", "node", "nodeid" };
	struct ws_span rest = ws_span_of(words), word;
	char letters[32] = "";
	size_t length = 0;

	for (size_t i = 0; i < name.length && length < sizeof(letters) - 1; i++)
		if (isalnum((u8)name.at[i]))
			letters[length++] = name.at[i];
	while (ws_span_next(&rest, ' ', &word))
		for (size_t i = bare ? 0 : 1; i < ARRAY_SIZE(endings); i++)
			if (!strncasecmp(letters, word.at, word.length) &&
			    !strcasecmp(letters + word.length, endings[i]))
				return true;
	return false;
}

static enum ws_match ws_match_end(const struct ws_heading *heading, enum ws_end end,
				  const struct ws_choice *choice)
{
	struct ws_span chosen = choice->names[end];

	if (chosen.length) {
		if (chosen.length == heading->whole.length &&
		    !memcmp(chosen.at, heading->whole.at, chosen.length))
			return WS_MATCH_EXACT;
		if (ws_same_name(chosen, heading->whole))
			return WS_MATCH_USUAL;
		return ws_same_name(chosen, heading->name) ? WS_MATCH_WEAK : WS_MATCH_NONE;
	}
	if (ws_span_is(heading->name, ws_end_names[end].apoc) ||
	    ws_span_is(heading->type, ws_end_names[end].admin_import))
		return WS_MATCH_EXACT;
	if (ws_heading_is(heading->whole, ws_end_names[end].usual, true) ||
	    ws_heading_is(heading->name, ws_end_names[end].usual, true))
		return WS_MATCH_USUAL;
	if (ws_heading_is(heading->name, ws_end_names[end].weak, false))
		return WS_MATCH_WEAK;
	return WS_MATCH_NONE;
}

static bool ws_has_both(const u32 ends[WS_NR_ENDS])
{
	return ends[WS_SOURCE] != WS_NO_COLUMN && ends[WS_TARGET] != WS_NO_COLUMN &&
	       ends[WS_SOURCE] != ends[WS_TARGET];
}

/* Find the ends that have names. Returns the first column that does not number the rows. */
static u32 ws_header_search(struct ws_header *header, struct ws_span line,
			    const struct ws_choice *choice)
{
	struct ws_cells cells = ws_cells_of(line, header->columns.separator);
	enum ws_match best[WS_NR_ENDS] = {};
	struct ws_cell cell;
	u32 first = 0;

	for (u32 i = 0; ws_cells_next(&cells, &cell); i++) {
		struct ws_heading heading = ws_heading_of(cell.text);

		if (!i)
			header->first_name = ws_excerpt_of(cell.text);
		if (i == first && (!cell.text.length ||
				   ws_heading_is(cell.text, "index row edge unnamed0", true)))
			first++;
		if (!cell.text.length)
			continue;
		header->nr_cells = i + 1;
		if (ws_span_is(heading.name, "_id"))
			header->node_column = i;
		for (u32 end = 0; end < WS_NR_ENDS; end++) {
			enum ws_match match = ws_match_end(&heading, end, choice);

			if (match > best[end]) {
				best[end] = match;
				header->columns.ends[end] = i;
			}
		}
	}
	return first;
}

/* Record what the names of the two chosen columns imply. */
static void ws_header_describe(struct ws_header *header, struct ws_span line)
{
	struct ws_heading source, target;
	struct ws_edge_line edge;

	ws_columns_read(&header->columns, line, &edge);
	header->numeric = header->guessed && (edge.source.is_id || edge.target.is_id);
	source = ws_heading_of(edge.source.text);
	target = ws_heading_of(edge.target.text);
	header->names[WS_SOURCE] = ws_excerpt_of(source.whole);
	header->names[WS_TARGET] = ws_excerpt_of(target.whole);
	header->has_node_rows = header->node_column != WS_NO_COLUMN &&
				(ws_span_is(source.name, ws_end_names[WS_SOURCE].apoc) ||
				 ws_span_is(target.name, ws_end_names[WS_SOURCE].apoc));
	header->two_id_spaces = !ws_same_name(source.id_space, target.id_space) &&
				(ws_span_is(source.type, ws_end_names[WS_SOURCE].admin_import) ||
				 ws_span_is(target.type, ws_end_names[WS_SOURCE].admin_import));
}

bool ws_header_parse(struct ws_header *header, struct ws_span line, const struct ws_choice *choice)
{
	u32 *ends = header->columns.ends, first;
	bool found;

	*header = (struct ws_header){
		.columns = { ws_guess_separator(line), { WS_NO_COLUMN, WS_NO_COLUMN } },
		.node_column = WS_NO_COLUMN,
	};
	first = ws_header_search(header, line, choice);
	found = ws_has_both(ends);
	if (!found && !choice->by_name && first && first + 2 <= header->nr_cells &&
	    header->columns.separator != WS_BLANKS) {
		ends[WS_SOURCE] = first;
		ends[WS_TARGET] = first + 1;
		header->guessed = true;
		found = true;
	}
	for (u32 end = 0; end < WS_NR_ENDS; end++)
		if (!choice->names[end].length && (choice->given || !found))
			ends[end] = choice->numbers[end];
	ws_header_describe(header, line);
	return choice->by_name ? ws_has_both(ends) : found;
}
