// SPDX-License-Identifier: GPL-2.0
/* The graph file: a whole, valid upload replaces the graph, and no other loses it. */
#include <fcntl.h>
#include <sys/syscall.h>

#include "util/file.h"
#include "workloads/graph.h"

#include <kselftest_harness.h>

#define SYSFS "/sys/module/wsbench/"
#define DEBUGFS "/sys/kernel/debug/wsbench/"

/* The first is several pages long, and the second is more than one block of memory. */
#define OLD_NODES 1000
#define NEW_NODES 300000

/* One path through all the nodes, whose ids start at 100. */
static struct ws_graph *make_path(u32 nr_nodes)
{
	struct ws_graph *graph = calloc(1, ws_graph_bytes(nr_nodes, nr_nodes - 1) + 1);

	graph->nr_nodes = nr_nodes;
	graph->nr_edges = nr_nodes - 1;
	for (u32 node = 0; node < nr_nodes; node++) {
		graph->ids[node] = 100 + node;
		ws_graph_starts(graph)[node] = node;
		if (node)
			ws_graph_targets(graph)[node - 1] = node;
	}
	ws_graph_starts(graph)[nr_nodes] = graph->nr_edges;
	ws_graph_seal(graph);
	return graph;
}

/* 0 or an errno. */
static int write_all(int fd, const void *data, size_t size)
{
	return ws_write_all(fd, data, size) ? 0 : errno;
}

static int put(const char *path, const void *data, size_t size)
{
	int fd = open(path, O_WRONLY);
	int err = write_all(fd, data, size);

	close(fd);
	return err;
}

static int control(const char *command)
{
	return put(SYSFS "control", command, strlen(command));
}

static int upload(const struct ws_graph *graph)
{
	return put(SYSFS "graph", graph, graph->bytes);
}

static bool holds(const char *path, const void *data, size_t size)
{
	size_t length;
	char *contents = ws_read_file(path, &length);
	const bool found = contents && memmem(contents, length, data, size);

	free(contents);
	return found;
}

static bool status_has(const char *text)
{
	return holds(DEBUGFS "status", text, strlen(text));
}

static bool marks(const char *command, int reachable)
{
	char answer[64];

	snprintf(answer, sizeof(answer), "\nanswer.reachable %d\n", reachable);
	return !control(command) && holds(DEBUGFS "wait", "ok\n", 3) && status_has(answer);
}

FIXTURE(graph)
{
	struct ws_graph *old, *new;
};

FIXTURE_SETUP(graph)
{
	int fd = open(getenv("WS_MODULE") ?: "wsbench.ko", O_RDONLY);

	ASSERT_EQ(0, syscall(SYS_finit_module, fd, "autostart=0 workload=mark workers=2", 0));
	close(fd);
	self->old = make_path(OLD_NODES);
	self->new = make_path(NEW_NODES);
	ASSERT_EQ(0, upload(self->old));
}

FIXTURE_TEARDOWN(graph)
{
	EXPECT_EQ(0, syscall(SYS_delete_module, "wsbench", O_NONBLOCK));
}

TEST_F_TIMEOUT(graph, is_kept_until_replaced, 120)
{
	EXPECT_TRUE(marks("start", OLD_NODES));
	EXPECT_TRUE(marks("start root=110", OLD_NODES - 10));
	EXPECT_TRUE(holds(SYSFS "graph", self->old, self->old->bytes));

	EXPECT_EQ(0, upload(self->new));
	EXPECT_TRUE(status_has("\nanswer.reachable 990\n"));
	EXPECT_TRUE(marks("start", NEW_NODES));
	EXPECT_EQ(EINVAL, control("start memory=4M"));
	EXPECT_TRUE(status_has("the graph "));

	EXPECT_EQ(0, put(SYSFS "graph", "none\n", 5));
	EXPECT_FALSE(status_has("\ngraph "));
	EXPECT_NE(0, control("start"));
}

TEST_F_TIMEOUT(graph, survives_bad_uploads, 120)
{
	struct ws_graph huge = *self->old;

	EXPECT_EQ(EINVAL, put(SYSFS "graph", "1 2\n", 4));
	EXPECT_TRUE(status_has("\nerror graph: "));

	huge.nr_edges = U32_MAX;
	huge.bytes = ws_graph_bytes(huge.nr_nodes, huge.nr_edges);
	EXPECT_EQ(EINVAL, put(SYSFS "graph", &huge, sizeof(huge)));
	EXPECT_EQ(EFBIG, put(SYSFS "graph", self->new, self->new->bytes + 1));

	EXPECT_EQ(0, put(SYSFS "parameters/fail_nth", "1", 1));
	EXPECT_EQ(ENOMEM, upload(self->new));

	ws_graph_targets(self->new)[7] = NEW_NODES;
	ws_graph_seal(self->new);
	EXPECT_EQ(EINVAL, upload(self->new));
	EXPECT_TRUE(status_has("edge 7 leads to node 300000"));
	EXPECT_TRUE(marks("start", OLD_NODES));

	/* Unloading must free what this leaves. */
	EXPECT_EQ(0, put(SYSFS "graph", self->new, self->new->bytes - 1));
	EXPECT_TRUE(marks("start", OLD_NODES));
}

TEST_F_TIMEOUT(graph, takes_one_writer_in_order, 120)
{
	int first = open(SYSFS "graph", O_WRONLY), second = open(SYSFS "graph", O_WRONLY);
	const char *bytes = (const char *)self->new;

	EXPECT_EQ(0, write_all(first, bytes, 100));
	EXPECT_EQ(-1, pwrite(first, bytes + 200, 100, 200));
	EXPECT_EQ(0, write_all(second, bytes, 100));
	EXPECT_EQ(EINVAL, write_all(first, bytes + 100, 100));
	EXPECT_EQ(0, write_all(second, bytes + 100, self->new->bytes - 100));
	EXPECT_TRUE(marks("start root=300099", 1));
}

TEST_F_TIMEOUT(graph, is_not_replaced_under_a_run, 120)
{
	EXPECT_EQ(0, control("arm"));
	EXPECT_EQ(EBUSY, upload(self->new));
	EXPECT_EQ(EBUSY, put(SYSFS "graph", "none", 4));
	EXPECT_TRUE(marks("start", OLD_NODES));
}

TEST_HARNESS_MAIN
