// SPDX-License-Identifier: GPL-2.0
/* fib as OpenMP tasks with no joins: each call is a task, and each thread sums its leaves. */
#include <omp.h>

#include "peer.hpp"

static thread_local uint64_t ws_sum;

static void ws_fib(uint64_t n)
{
	if (n < 2) {
		ws_sum += n;
		return;
	}
#pragma omp task
	ws_fib(n - 1);
#pragma omp task
	ws_fib(n - 2);
}

static ws_result ws_run(const ws_order &order)
{
	return ws_time_fib(order, [&](uint64_t n) {
		uint64_t total = 0;

#pragma omp parallel num_threads(order.cpus.size()) reduction(+ : total)
		{
			ws_pin(order.cpus[omp_get_thread_num()]);
#pragma omp single
			ws_fib(n);
			total += std::exchange(ws_sum, 0);
		}
		return total;
	});
}

int main(int argc, char **argv)
{
	return ws_peer_main(argc, argv, { { "fib", "tasks", ws_run } });
}
