// SPDX-License-Identifier: GPL-2.0
/* wsbench's own BWoS in the same harness as every peer, so that it can be set beside stdexec's. */
#include "peer.hpp"

extern "C" {
#include "blocks_queue.h"
}

struct ws_blocks {
	ws_blocks()
	{
		ws_blocks_init();
	}

	/* A push fails only while a thief is still reading the next block. */
	void push(uint64_t task)
	{
		while (!ws_blocks_push(task))
			;
	}

	bool pop()
	{
		return ws_blocks_pop();
	}

	bool steal()
	{
		return ws_blocks_steal();
	}
};

int main(int argc, char **argv)
{
	return ws_peer_main(argc, argv,
			    { { "alone", "32x32", ws_pushpop<ws_blocks> },
			      { "thief", "32x32", ws_pushpop<ws_blocks> } });
}
