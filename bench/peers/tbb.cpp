// SPDX-License-Identifier: GPL-2.0
/* fib on oneTBB with no joins: each call is a task in one group; each thread sums its leaves. */
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include "peer.hpp"

struct alignas(256) ws_sum {
	uint64_t value;
};

static ws_sum ws_sums[2];
static thread_local ws_sum *ws_own_sum;

struct ws_pinner : tbb::task_scheduler_observer {
	const ws_order &order;

	ws_pinner(tbb::task_arena &arena, const ws_order &order)
		: tbb::task_scheduler_observer(arena), order(order)
	{
		observe(true);
	}

	void on_scheduler_entry(bool) override
	{
		const int index = tbb::this_task_arena::current_thread_index();

		ws_pin(order.cpus[index]);
		ws_own_sum = &ws_sums[index];
	}
};

static void ws_fib(tbb::task_group &group, uint64_t n)
{
	if (n < 2) {
		ws_own_sum->value += n;
		return;
	}
	group.run([&group, n] { ws_fib(group, n - 1); });
	group.run([&group, n] { ws_fib(group, n - 2); });
}

static ws_result ws_run(const ws_order &order)
{
	tbb::task_arena arena(order.cpus.size());
	ws_pinner pinner(arena, order);
	const ws_result result = ws_time_fib(order, [&](uint64_t n) {
		tbb::task_group group;

		arena.execute([&] { group.run_and_wait([&] { ws_fib(group, n); }); });
		return std::exchange(ws_sums[0].value, 0) + std::exchange(ws_sums[1].value, 0);
	});

	pinner.observe(false);
	return result;
}

int main(int argc, char **argv)
{
	return ws_peer_main(argc, argv, { { "fib", "task_group", ws_run } });
}
