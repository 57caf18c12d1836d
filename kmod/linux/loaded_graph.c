// SPDX-License-Identifier: GPL-2.0
/* The graph that is loaded: replacing it, and freeing it once no run can be using it. */
#include "runner.h"

#include "workloads/graph.h"

/* The graph of a claim that has ended, kept until no run can be using it. Under reader_lock. */
static struct ws_graph *abandoned_graph;

static void free_graph(struct ws_graph *graph)
{
	if (graph)
		ws_free(graph, graph->bytes);
}

void ws_free_abandoned_graph(void)
{
	lockdep_assert_held(&ws_runner.reader_lock);
	free_graph(abandoned_graph);
	abandoned_graph = NULL;
}

/* Install @graph, and return the graph that it replaces. */
struct ws_graph *ws_exchange_graph(struct ws_graph *graph)
{
	lockdep_assert_held(&ws_runner.command_lock);
	mutex_lock(&ws_runner.reader_lock);
	spin_lock(&ws_runner.stop_lock);
	swap(ws_runner.latest.graph, graph);
	spin_unlock(&ws_runner.stop_lock);
	if (!ws_run_is_active(ws_runner.latest.run))
		ws_free_abandoned_graph();
	mutex_unlock(&ws_runner.reader_lock);
	return graph;
}

int ws_runner_set_graph(struct ws_graph *graph, struct ws_error *error)
{
	int err = 0;

	if (mutex_lock_interruptible(&ws_runner.command_lock))
		return ws_fail_on_signal(error);
	if (ws_run_is_active(ws_runner.latest.run))
		err = ws_fail_as_busy(error);
	else
		free_graph(ws_exchange_graph(graph));
	mutex_unlock(&ws_runner.command_lock);
	return err;
}

/* Free @graph, which has just been replaced, or keep it for as long as the run is active. */
void ws_abandon_graph(struct ws_graph *graph)
{
	lockdep_assert_held(&ws_runner.command_lock);
	mutex_lock(&ws_runner.reader_lock);
	if (ws_run_is_active(ws_runner.latest.run))
		swap(abandoned_graph, graph);
	mutex_unlock(&ws_runner.reader_lock);
	free_graph(graph);
}

void ws_loaded_graph_exit(void)
{
	free_graph(abandoned_graph);
	free_graph(ws_runner.latest.graph);
}
