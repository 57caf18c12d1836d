// SPDX-License-Identifier: GPL-2.0
/* Edge lists as people save them, and files that only look like one. */
#include <stdlib.h>

#include <kselftest_harness.h>

#include "base/random.h"
#include "input/edge_list.h"

static struct ws_notes notes; /* of the last file that was read */

/* The edges that @size bytes give, as "1>2 2>3 ", or why they are refused. */
static const char *read_request(const char *bytes, size_t size, struct ws_graph_request request)
{
	FILE *file = fmemopen((void *)bytes, size, "r");
	static struct ws_error result;
	struct ws_graph *graph;
	struct ws_text text;
	int err;

	request.path = "f";
	err = ws_edge_list_read(&graph, file, &request, &notes, &result);
	fclose(file);
	if (err)
		return result.text;
	if (ws_graph_check(graph, graph->bytes, &result))
		abort();
	text = ws_text_in(result.text, sizeof(result.text));
	for (u32 node = 0; node < graph->nr_nodes; node++)
		for (u32 i = ws_graph_starts(graph)[node]; i < ws_graph_starts(graph)[node + 1];
		     i++)
			ws_text_printf(&text, "%llu>%llu ", graph->ids[node],
				       graph->ids[ws_graph_targets(graph)[i]]);
	free(graph);
	return result.text;
}

static const char *read_bytes(const char *bytes, size_t size)
{
	return read_request(bytes, size, (struct ws_graph_request){});
}

static const char *read_columns(const char *text, const char *columns)
{
	return read_request(text, strlen(text), (struct ws_graph_request){ .columns = columns });
}

static const char *read_text(const char *text)
{
	return read_bytes(text, strlen(text));
}

static const char *const same_graph[] = {
	"10 20\n20 30\n10 30\n",
	"10\t20\r\n20\t30\r\n10\t30",
	"10 20\r20 30\r10 30\r",
	"\357\273\27710,20\n20,30\n10,30\n",
	"  10 \t 20  \r\n\n20 , 30\n \t\r\n10;30;\n;;\n",
	"\"10\",\"20\"\n'20','30'\n\" 10 \" \"30\"\n",
	"# Directed graph\n# FromNodeId\tToNodeId\n10\t20\n// note\n20\t30 # why\n10\t30\n",
	"% asym posweighted\n% 3 3 3\n10 20 1 99\n20 30 0.5 99\n10 30 2 99\n",
	"# Edges from A to B\n10 20\n20 30\n10 30\n",
	"sep=;\nLinks, 2024;\n;\nvon;nach;Wert\n10;20;0,5\n20;30;1\n10;30;\n",
	"Table 1\na b\n10 20\n20 30\n10 30\n",
	"2024 export of links\n10 20\n20 30\n10 30\n",
	"10 20 {}\n20 30 {'a': 1, 'b': 2}\n10 30 {}\n",
	"a,b,note\n10,20,\"x, \"\"y\"\"\n1,2\n\"\n20,30,it's\n10,30,5\" disk\n",
	"source target\n10 20\n20 30 5\n10 30\n",
	"Target,Source\n20,10\n30,20\n30,10\n",
	"label\tsrc_id\tdst_id\nsome text\t10\t20\n\t20\t30\nx\t10\t30\n",
	"# id source target\n0 10 20\n1 20 30\n2 10 30\n",
	",u,v\n0,10,20\n1,20,30\n2,10,30\n",
	"\"from\" \"to\"\n\"1\" 10 20\n\"2\" 20 30\n\"3\" 10 30\n",
	"0xa 0X14\n020 30.0\n1e+01 3.000000000000000000e+01\n",
	"\t10\t20\n\t20\t30\n\t10\t30\n",
	"a|b\n10|20|-1\n20|30|0\n10|30|0\n",
	/* pandas, when the columns have no names */
	",0,1\n0,10,20\n1,20,30\n2,10,30\n",
	/* Gephi */
	"Source,Target,Type,Id,Label\n10,20,Directed,0,\n20,30,Directed,1,\n10,30,Directed,2,\n",
	/* Neo4j's APOC, which lists the nodes first */
	"_id,_labels,_start,_end\n,,10,20\n,,20,30\n,,10,30\n",
	"_id,from,to,_start:id,_end:id\n10,1,2,,\n,,,10,20\n30,,,,\n,,,20,30\n,,,10,30\n",
	"_id,name,_start,_end\n20,\"a\n,,7,8\",,\n,,10,20\n,,20,30\n,,\"10\",\"30\"\n",
	"_end,_start,_id\n,,10\n20,10,\n,,20\n30,20,\n30,10,\n",
	/* Neo4j's admin import */
	":START_ID,weight:int,:END_ID\n10,9,20\n20,9,30\n10,9,30\n",
	"source,b:END_ID(N),a:START_ID(N),:TYPE\n1,20,10,R\n1,30,20,R\n1,30,10,R\n",
	"w,start_node,end_node\n9,10,20\n9,20,30\n9,10,30\n",
	"u,v,start,end\n10,20,1,2\n20,30,3,4\n10,30,5,6\n",
	"colour,tag,src,dst\n\"#fff\",,10,20\n,#a,20,30\n\"%\",,10,30\n",
};

TEST(every_way_of_saving_gives_the_same_graph)
{
	for (size_t i = 0; i < ARRAY_SIZE(same_graph); i++)
		EXPECT_STREQ("10>20 10>30 20>30 ", read_text(same_graph[i]));
}

TEST(ids_have_64_bits_and_edges_are_kept_as_given)
{
	EXPECT_STREQ("18446744073709551615>4294967296 4294967296>0 ",
		     read_text("18446744073709551615 4294967296\n0x100000000 0\n"));
	EXPECT_STREQ("5>5 5>5 ", read_text("5 5\n5 5\n"));
	EXPECT_STREQ("2>1 1>0 ", read_text("source,target\n2,1\n1,0\n"));
}

static bool says(const char *result, const char *start)
{
	if (!strncmp(result, start, strlen(start)))
		return true;
	printf("# \"%s\" does not start with \"%s\"\n", result, start);
	return false;
}

TEST(columns_are_chosen_by_name_or_number)
{
	static const char *const files[][2] = {
		{ "a,w,b\n10,9,20\n20,9,30\n", "a,b" },
		{ "a,w,b\n10,9,20\n20,9,30\n", "1,3" },
		{ "a,w,b\n10,9,20\n20,9,30\n", " A , 3" },
		{ "Links\nA;a;b:long\n1;10;20\n1;20;30\n", "a,b" },
		{ "source,target\n20,10\n30,20\n", "2,1" },
		{ "source,target,x\n9,10,20\n9,20,30\n", "target,x" },
		{ "# t u v\n5\t10\t20\n6\t20\t30\n", "u,v" },
		{ "# t u v\n5,10,20\n6,20,30\n", "u,v" },
		{ ",,10,20\n,,20,30\n", "3,4" },
		{ ",0,1\n0,10,20\n1,20,30\n", "2,3" },
		{ "a 1 2\t10\t20\n\t20\t30\n", "2,3" },
		{ "a 10 20 7\na 20 30 7\n", "2,3" },
		{ "20 10 {'a': 1, 'b': 2}\n30 20 {}\n", "2,1" },
		{ "10 20 1\n20 30\n", "1,2" },
		{ "\"u\" \"v\"\n\"1\" 10 20\n\"2\" 20 30\n", "u,v" },
		{ "_id,_start,_end\n10,,\n,10,20\n,20,30\n", "2,3" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		EXPECT_STREQ("10>20 20>30 ", read_columns(files[i][0], files[i][1]));
}

TEST(columns_that_are_not_there_are_refused)
{
	static const char *const choices[][2] = {
		{ "", "--columns : give the source's" },
		{ "1", "--columns 1: give the source's" },
		{ "1,2,3", "--columns 1,2,3: give only two" },
		{ "0,1", "--columns 0,1: a column's number" },
		{ "2,2", "--columns 2,2: give two different" },
		{ "a,x", "f: no header has both columns of --columns; line 1 is \"a,b,c\"" },
		{ "a,1", "f: no header has both" },
		{ "1,4", "f, line 2: \"1,2,x\" has no target" },
		{ "a,c", "f, line 2: \"x\" is not a node id" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		EXPECT_TRUE(says(read_columns("a,b,c\n1,2,x\n", choices[i][0]), choices[i][1]));
}

TEST(an_edge_is_not_mistaken_for_a_header)
{
	EXPECT_TRUE(says(read_text(",,1,2\n,,2,3\n"), "f, line 1: this may be a header or"));
	EXPECT_TRUE(says(read_text("edge,1,2\nedge,2,3\n"), "f, line 1: this may be a header or"));
	EXPECT_TRUE(says(read_columns(",0,1\n,1,2\n", "2,3"), "f, line 1: this may be a header"));
	EXPECT_TRUE(says(read_text(",,NaN,2\n,,2,3\n"), "f, line 1: this may be a header or"));
	EXPECT_TRUE(says(read_text("_id,_start,_end\n,NaN,2\n,2,3\n"),
			 "f, line 2: \"NaN\" is not"));
	EXPECT_TRUE(says(read_text("w,from,to\n,a,b\n,2,3\n"), "f, line 2: \"a\" is not"));
	EXPECT_NE(NULL, strstr(read_text("a,b,c,d\n,,1,2\n,,2,3\n"), "--columns A,B"));
	EXPECT_STREQ("0>1 1>2 ", read_columns("a,b,c\n,0,1\n,1,2\n", "2,3"));
}

TEST(what_was_assumed_is_said)
{
	static const char *const files[][2] = {
		{ "1 2 9\n2 3 9\n", "f: took columns 1 and 2 of 3 as source and target; --col" },
		{ "1 2\n2 3 x\n", "f: took columns 1 and 2 of 3 " },
		{ "a,w,b\n1,9,2\n", "f: took columns 1 (\"a\") and 2 (\"w\") of 3 " },
		{ ",u,v\n0,1,2\n", "f: took columns 2 (\"u\") and 3 (\"v\") of 3 " },
		{ "to,from\n1,2\n", "f: took columns 2 (\"from\") and 1 (\"to\") of 2 " },
		{ "alice bob\n1 2\n", "f, line 1: skipped \"alice bob\" as a title" },
		{ "1,x\nfrom,to\n1,2\n", "f, line 1: skipped \"1,x\" and 1 more" },
		{ "_id,_start,_end\n1,,\n2,,\n,1,2\n", "f, line 2: skipped a row that describes" },
		{ "tag,src,dst\na,1,2\n#b,2,3\n", "f, line 3: skipped a comment that could be" },
		{ "tag,src,dst\na,1,2\nb,7,2,3\n", "f, line 3: more cells than the header" },
		{ ":START_ID(A),:END_ID(B)\n1,1\n",
		  "f, line 1: sources and targets have separate" },
		{ "% sym unweighted\n1 2\n", "f, line 1: the file speaks of undirected" },
		{ "# Undirected graph: a\n1 2\n", "f, line 1: the file speaks of undirected" },
		{ "Source,Target,Type\n1,2,Directed\n2,3,Undirected\n",
		  "f, line 3: the file speaks" },
		{ "3 2\n1 2\n2 1\n2 3\n3 2\n", "f, line 1: took this as an edge" },
		{ "0,1\n10,20\n", "f, line 1: took 0,1 as an edge" },
	};
	static const char *const plain[] = {
		"0,1\n1,2\n",
		"source,target\n1,2\n",
		"% asym unweighted\n1 2\n",
		"# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		EXPECT_NE(NULL, strchr(read_text(files[i][0]), '>'));
		EXPECT_TRUE(says(notes.count ? notes.lines[notes.count - 1].text : "",
				 files[i][1]));
	}
	for (size_t i = 0; i < ARRAY_SIZE(plain); i++) {
		EXPECT_NE(NULL, strchr(read_text(plain[i]), '>'));
		EXPECT_EQ(0, notes.count);
	}
}

TEST(a_graph_is_refused_only_if_it_exceeds_the_memory)
{
	struct ws_graph_request request = { .memory = ws_graph_bytes(3, 2) };

	EXPECT_STREQ("1>2 2>3 ", read_request("1 2\n2 3\n", 8, request));
	request.memory--;
	EXPECT_TRUE(says(read_request("1 2\n2 3\n", 8, request), "f: too large for memory="));
}

TEST(a_bad_line_is_named_wherever_it_is)
{
	static const char *const lines[] = {
		"7",
		"7 x",
		"x 7",
		"7 8x",
		"-7 8",
		"7 8.5",
		"7,,8",
		"7.000 8",
		"1,234;5",
		"7 \033[2J",
		"#N/A,8",
		"1.23457e+06 8",
		"1E+15 8",
		"18446744073709551616 8",
		"0x10000000000000000 8",
	};
	char text[128];

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		snprintf(text, sizeof(text), "%s\n1 2\n", lines[i]);
		EXPECT_TRUE(says(read_text(text), "f, line 1: "));
		snprintf(text, sizeof(text), "# note\r\n1 2\r\n\r\n%s\r\n3 4\r\n", lines[i]);
		EXPECT_TRUE(says(read_text(text), "f, line 4: "));
		EXPECT_EQ(NULL, strchr(read_text(text), '\033'));
	}
	EXPECT_TRUE(says(read_text("from\tto\tw\n1\t2\t3\n1\t\t5\n"),
			 "f, line 3: \"1  5\" has no target"));
	EXPECT_TRUE(says(read_text("from,to\nalice,bob\n1,2\n"), "f, line 2: \"alice\" is not"));
	EXPECT_TRUE(says(read_text("1,2,\"x\n3,4\n"), "f, line 1: a quote is never closed"));
}

TEST(other_formats_are_refused)
{
	static const char *const files[][2] = {
		{ "%%MatrixMarket matrix coordinate\n3 3 1\n1 2 1\n", "f, line 1: this is Matrix" },
		{ "%MatrixMarket matrix coordinate\n3 3 1\n1 2 1\n", "f, line 1: this is Matrix" },
		{ "% matrixmarket matrix array\n2 2\n0\n1\n1\n0\n", "f, line 1: this is Matrix" },
		{ "% no banner\n3 3 2\n1 2 0.5\n2 3 0.5\n", "f, line 2: this looks like the size" },
		{ "%bip\tunweighted\n1 1\n1 2\n", "f, line 1: this is a bipartite" },
		{ "*Arcslist\n1 2 3\n2 3 1\n", "f, line 1: this is Pajek" },
		{ "p  max 2 1\na 1 2 5\n", "f, line 1: this is DIMACS" },
		{ "% bip unweighted\n1 1\n1 2\n", "f, line 1: this is a bipartite" },
		{ "*Vertices 2\n*Arcs\n1 2\n", "f, line 1: this is Pajek" },
		{ "c roads\np sp 2 1\na 1 2 5\n", "f, line 2: this is DIMACS" },
		{ "digraph g {\n1 -> 2\n}\n", "f, line 1: this is DOT" },
		{ "{\"edges\": [\n1, 2\n]}\n", "f, line 1: this is JSON" },
		{ "0 1 2\n1 2\n2 0\n", "f, line 2: 2 numbers, but line 1 has 3" },
		{ "4 3\n2\n1 3\n2 4\n3\n", "f, line 2: \"2\" stands alone, as in an adjacency" },
		{ "AdjacencyGraph\n2\n1\n0\n1\n1\n", "f, line 1: this is an adjacency list" },
		{ "WeightedAdjacencyGraph\r\n2\r\n", "f, line 1: this is an adjacency list" },
		{ "0: 1 2\n1: 2\n", "f, line 2: \"1: 2\" looks like a row of an adjacency list" },
		{ "0:1,2\n", "f, line 1: \"0:1,2\" looks like a row" },
		{ "0 -> 1,2\n1 -> 2\n", "f, line 1: \"0 -> 1,2\" looks like a row" },
		{ "0 [1, 2]\n1 [2]\n", "f, line 1: \"0 [1, 2]\" looks like a row" },
		{ "1\t2,3\n2\t3\n", "f, line 1: \"1 2,3\" looks like a row" },
		{ "1\t2,300\n2\t3\n", "f, line 1: \"2,300\" is not a node id" },
		{ "source,target\n1,2\n3\n", "f, line 3: \"3\" has no target" },
		{ "// Version: JRE 17\n0x10 [16] OBJ A\n", "f, line 1: this is an OpenJ9" },
		{ "3 3\n2 3\n1 3\n1 2\n", "f, line 1: 3 and 3 look like counts" },
		{ "3\n2\n0 1\n1 2\n", "f, line " },
		{ "0,1,0\n0,0,1\n1,0,0\n", "f: this looks like an adjacency matrix" },
		{ "alice bob\nbob carol\n", "f: no edges by line 2" },
		{ "# nothing\n\n", "f: no edges; " },
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		EXPECT_TRUE(says(read_text(files[i][0]), files[i][1]));
	EXPECT_TRUE(says(read_bytes("\377\3761\0 \0002\0", 8), "f: not plain text"));
	EXPECT_TRUE(says(read_bytes("\037\213\010\0\0\0", 6), "f: not plain text"));
}

TEST(a_line_may_be_long_and_may_straddle_any_read)
{
	static char text[12 * WS_LINE_MAX];
	size_t length = 0;

	for (u32 i = 0; i < 10; i++)
		length += sprintf(text + length, "%*u 9\r\n", WS_LINE_MAX - 2 - (int)i, i + 10);
	EXPECT_STREQ("10>9 11>9 12>9 13>9 14>9 15>9 16>9 17>9 18>9 19>9 ", read_text(text));
	sprintf(text + length, "%*u 9\r\n", WS_LINE_MAX - 1, 1);
	EXPECT_TRUE(says(read_text(text), "f, line 11: longer than 64 KiB"));
}

/* read_request() checks the graph, and the sanitizers check the rest. */
TEST(damaged_files_give_a_sound_graph_or_a_message)
{
	static const char noise[] = "\n\r\t ,;\"'#%.e+x019\377";
	u64 random = 1;

	for (u32 i = 0; i < 4000; i++) {
		char *text = strdup(same_graph[i % ARRAY_SIZE(same_graph)]);
		u32 length = strlen(text);

		for (u32 changes = 1 + i % 4; changes; changes--)
			text[ws_random_below(&random, length)] =
				noise[ws_random_below(&random, sizeof(noise) - 1)];
		EXPECT_NE('\0', *read_bytes(text, 1 + ws_random_below(&random, length)));
		free(text);
	}
}

TEST_HARNESS_MAIN
