// SPDX-License-Identifier: GPL-2.0
/* Recognising comments, and the graph formats that announce themselves. */
#include "input/stream.h"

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
	{ "AdjacencyGraph ", "an adjacency list in Ligra's format" },
	{ "WeightedAdjacencyGraph ", "an adjacency list in Ligra's format" },
	{ "LEDA.GRAPH", "LEDA's format" },
	{ "// Version: JRE ", "an OpenJ9 heap dump, and only HPROF dumps can be read" },
	{ "0SECTION TITLE", "an OpenJ9 javacore, which has no heap" },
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

bool ws_lists_neighbours(struct ws_span line)
{
	const struct ws_span node = ws_skip(line, " \t"), after = ws_skip(node, "0123456789");
	const struct ws_span rest = ws_skip(after, " \t");
	const char *comma = memrchr(rest.at, ',', rest.length);

	if (after.at == node.at || !rest.length)
		return false;
	if (strchr(":[{(", *rest.at) || ws_starts_with(rest, "->"))
		return true;

	/* Three digits after the last comma may be thousands. */
	return isdigit((u8)*rest.at) && !ws_skip(rest, "0123456789,").length && comma &&
	       rest.at + rest.length - comma != strlen(",000");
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
