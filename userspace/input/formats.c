// SPDX-License-Identifier: GPL-2.0
/* Recognising comments, and the graph formats that announce themselves. */
#include "input/formats.h"

/* In @start, a space stands for any run of blanks, and % for any run of % signs and blanks. */
static const struct {
	const char *start;
	const char *name;
} ws_other_formats[] = {
	{ "%MatrixMarket", "Matrix Market" },
	{ "MatrixMarket ", "Matrix Market" },
	{ "%bip ", "a bipartite KONECT graph, whose columns number different nodes" },
	{ "*Vertices", "Pajek" },
	{ "*Arcslist", "Pajek" },
	{ "*Edgeslist", "Pajek" },
	{ "*Matrix", "Pajek" },
	{ "p sp ", "DIMACS" },
	{ "p edge ", "DIMACS" },
	{ "p col ", "DIMACS" },
	{ "p max ", "DIMACS" },
	{ "p min ", "DIMACS" },
	{ "digraph ", "DOT" },
	{ "strict digraph ", "DOT" },
	{ "strict graph ", "DOT" },
	{ "graph {", "DOT" },
	{ "graph [", "GML" },
	{ "dl n=", "UCINET DL" },
	{ "nodedef>", "GDF" },
	{ "<?xml", "XML" },
	{ "<graphml", "XML" },
	{ "<gexf", "XML" },
	{ "{", "JSON" },
};

static struct ws_span ws_skip(struct ws_span text, const char *characters)
{
	while (text.length && strchr(characters, *text.at)) {
		text.at++;
		text.length--;
	}
	return text;
}

/* A space at the end of @start matches the end of the line too. */
static bool ws_starts_with(struct ws_span line, const char *start)
{
	for (; *start && line.length; start++) {
		u8 c = *line.at == '\t' ? ' ' : *line.at;

		if (tolower(c) != tolower((u8)*start))
			return false;
		line.at++;
		line.length--;
		if (c == ' ' || c == '%')
			line = ws_skip(line, c == '%' ? "% \t" : " \t");
	}
	return !*start || !strcmp(start, " ");
}

struct ws_span ws_substance(struct ws_span line)
{
	return ws_skip(line, " \t,;\"\f\x1a");
}

bool ws_is_comment(struct ws_span substance)
{
	/* What a spreadsheet writes for a cell that it could not work out. */
	static const char *const faults[] = { "#N/A",	"#REF!", "#VALUE!", "#DIV/0!",
					      "#NAME?", "#NUM!", "#NULL!" };

	if (*substance.at != '#')
		return *substance.at == '%' || ws_starts_with(substance, "//");
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		if (ws_starts_with(substance, faults[i]))
			return false;
	return true;
}

const char *ws_other_format(struct ws_span substance)
{
	for (size_t i = 0; i < ARRAY_SIZE(ws_other_formats); i++)
		if (ws_starts_with(substance, ws_other_formats[i].start))
			return ws_other_formats[i].name;
	return NULL;
}

bool ws_says_undirected(struct ws_span substance)
{
	if (ws_starts_with(substance, "%sym ") || ws_starts_with(substance, "*Edges "))
		return true;
	for (; substance.length; substance.at++, substance.length--)
		if (ws_starts_with(substance, "undirected"))
			return true;
	return false;
}
