// SPDX-License-Identifier: GPL-2.0
/* The graph block: building it, checking a damaged one, and marking it from a root. */
#include <stdlib.h>

#include <kselftest_harness.h>

#include "latest.h"
#include "base/random.h"
#include "input/reader.h"

#define RING 3000
#define SPOKES 500
#define HUB 7

static u64 ring_id(u64 i)
{
	return ws_mix(i % RING + 1);
}

/* A ring of sparse ids, and a hub that leads to it and to leaves of its own. */
static struct ws_graph *build(u32 max_nodes, u32 max_edges)
{
	struct ws_builder builder = { .max_nodes = max_nodes, .max_edges = max_edges };
	struct ws_graph *graph = NULL;
	int err = 0;

	for (u64 i = 0; i < RING && !err; i++) {
		err = ws_builder_add(&builder, ring_id(i), ring_id(i + 1));
		if (i < SPOKES && !err)
			err = ws_builder_add(&builder, HUB, i ? 1000 + i : ring_id(0));
	}
	if (!err && ws_builder_finish(&builder, &graph))
		graph = NULL;
	ws_builder_release(&builder);
	return graph;
}

static struct ws_graph *sample(void)
{
	return build(RING + SPOKES, RING + SPOKES);
}

static bool refused(const struct ws_graph *graph, size_t size, const char *why)
{
	struct ws_error error;

	return ws_graph_check(graph, size, &error) && strstr(error.text, why);
}

TEST(the_builder_keeps_to_its_limits)
{
	struct ws_graph *graph = sample();

	ASSERT_NE(NULL, graph);
	EXPECT_EQ(RING + SPOKES, graph->nr_nodes);
	EXPECT_EQ(RING + SPOKES, graph->nr_edges);
	EXPECT_EQ(NULL, build(RING + SPOKES - 1, RING + SPOKES));
	EXPECT_EQ(NULL, build(RING + SPOKES, RING + SPOKES - 1));
	free(graph);
}

TEST(any_changed_bit_and_any_other_size_is_refused)
{
	struct ws_graph *graph = sample();
	size_t size = graph->bytes;
	u64 random = 1;

	EXPECT_FALSE(refused(graph, size, ""));
	for (size_t at = 0; at < size; at += at < 64 || at > size - 64 ? 1 : 37) {
		u8 bit = BIT(ws_random_below(&random, 8));

		((u8 *)graph)[at] ^= bit;
		EXPECT_TRUE(refused(graph, size, "graph: "));
		((u8 *)graph)[at] ^= bit;
	}
	EXPECT_TRUE(refused(graph, 0, "too few"));
	EXPECT_TRUE(refused(graph, size - 1, "its header says"));
	EXPECT_TRUE(refused(graph, size + 4, "its header says"));
	free(graph);
}

/* Whether @graph, with @value at @word and a hash to match, is refused for that reason. */
static bool refused_with(struct ws_graph *graph, u32 *word, u32 value, const char *why)
{
	u32 saved = *word;
	bool result;

	*word = value;
	ws_graph_seal(graph);
	result = refused(graph, graph->bytes, why);
	*word = saved;
	return result;
}

TEST(a_right_hash_does_not_excuse_a_wrong_edge)
{
	struct ws_graph *graph = sample();
	u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	u32 nodes = graph->nr_nodes, edges = graph->nr_edges;

	EXPECT_TRUE(refused_with(graph, &starts[0], 1, "do not cover"));
	EXPECT_TRUE(refused_with(graph, &starts[nodes], edges + 1, "do not cover"));
	EXPECT_TRUE(refused_with(graph, &starts[nodes - 1], edges + 1, "ends before"));
	EXPECT_TRUE(refused_with(graph, &starts[10], 0, "ends before"));
	EXPECT_TRUE(refused_with(graph, &targets[0], nodes, "leads to"));
	EXPECT_TRUE(refused_with(graph, &targets[edges - 1], U32_MAX, "leads to"));
	free(graph);
}

static int check_header(u64 version, u32 nodes, u32 edges)
{
	struct ws_graph header = { .magic = WS_GRAPH_MAGIC,
				   .version = version,
				   .bytes = ws_graph_bytes(nodes, edges),
				   .nr_nodes = nodes,
				   .nr_edges = edges };
	struct ws_error error;

	return ws_graph_check_header(&header, &error);
}

TEST(a_header_alone_shows_a_graph_past_the_limits)
{
	EXPECT_EQ(0, check_header(WS_GRAPH_VERSION, 1, 0));
	EXPECT_EQ(0, check_header(WS_GRAPH_VERSION, WS_GRAPH_MAX_NODES, WS_GRAPH_MAX_EDGES));
	EXPECT_EQ(-EINVAL, check_header(WS_GRAPH_VERSION, 0, 0));
	EXPECT_EQ(-EINVAL, check_header(WS_GRAPH_VERSION, WS_GRAPH_MAX_NODES + 1, 0));
	EXPECT_EQ(-EINVAL, check_header(WS_GRAPH_VERSION, 1, WS_GRAPH_MAX_EDGES + 1));
	EXPECT_EQ(-EPROTO, check_header(WS_GRAPH_VERSION + 1, 1, 0));
}

static u64 reach(const struct ws_graph *graph, const char *words)
{
	struct ws_host host = { .graph = graph };

	ws_latest(ws_test_run_on(&host, ws_phrase("workload=mark workers=3 %s", words)));
	return ws_test_ok(record) ? record->answers[0].value : 0;
}

TEST(mark_starts_at_the_users_id)
{
	struct ws_graph *graph = sample();

	EXPECT_EQ(RING, reach(graph, ""));
	EXPECT_EQ(RING, reach(graph, ws_phrase("root=%llu", ring_id(RING - 1))));
	EXPECT_EQ(1, reach(graph, "root=1001"));
	EXPECT_EQ(RING + SPOKES, reach(graph, "root=7 rounds=2"));
	EXPECT_EQ(RING + SPOKES, reach(graph, "root=7 order=breadth"));
	EXPECT_EQ(0, reach(graph, "root=0"));
	EXPECT_EQ(0, reach(NULL, ""));
	free(graph);
}

TEST_HARNESS_MAIN
