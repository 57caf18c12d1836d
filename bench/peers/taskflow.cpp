// SPDX-License-Identifier: GPL-2.0
/* pushpop on Taskflow's two Chase-Lev deques, each large enough never to fill or grow. */
#include <taskflow/core/tsq.hpp>

#include "peer.hpp"

template <class Queue> struct ws_taskflow {
	Queue queue;

	bool pop()
	{
		return queue.pop();
	}

	bool steal()
	{
		return queue.steal();
	}
};

struct ws_bounded : ws_taskflow<tf::BoundedTaskQueue<void *, 10>> {
	void push(uint64_t task)
	{
		if (!queue.try_push(reinterpret_cast<void *>(task)))
			abort();
	}
};

struct ws_unbounded : ws_taskflow<tf::UnboundedTaskQueue<void *>> {
	void push(uint64_t task)
	{
		queue.push(reinterpret_cast<void *>(task));
	}
};

int main(int argc, char **argv)
{
	return ws_peer_main(argc, argv,
			    { { "alone", "bounded", ws_pushpop<ws_bounded> },
			      { "alone", "unbounded", ws_pushpop<ws_unbounded> },
			      { "thief", "bounded", ws_pushpop<ws_bounded> },
			      { "thief", "unbounded", ws_pushpop<ws_unbounded> } });
}
