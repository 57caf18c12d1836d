// SPDX-License-Identifier: GPL-2.0
/* What the C++ peers share: their command line, and pushpop on any deque. See the script race. */
#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

struct ws_order {
	uint64_t n;
	std::vector<int> cpus;
};

struct ws_result {
	double ns;
	double stolen;
};

struct ws_variant {
	const char *what;
	const char *name;
	ws_result (*run)(const ws_order &order);
};

inline void ws_pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		abort();
}

inline double ws_now_ns()
{
	return std::chrono::duration<double, std::nano>(
		       std::chrono::steady_clock::now().time_since_epoch())
		.count();
}

inline void ws_barrier()
{
	asm volatile("" : : : "memory");
}

/* A deque may give its owner a handle of its own, which can live in registers. */
template <class Deque> decltype(auto) ws_owner_of(Deque &deque)
{
	if constexpr (requires { deque.owner(); })
		return deque.owner();
	else
		return (deque);
}

/*
 * Deque has push(task), pop() and steal(). The last two say how many tasks they took. Each is
 * timed in this one loop, against this one thief.
 */
template <class Deque>
[[gnu::flatten, gnu::noinline]] ws_result ws_pushpop_once(const ws_order &order, uint64_t tasks)
{
	struct alignas(256) {
		std::atomic<int> stage;
		alignas(256) uint64_t stolen;
	} shared = {};
	alignas(256) static Deque deque;
	uint64_t left = tasks, popped = 0;
	std::thread thief;

	if (order.cpus.size() > 1) {
		thief = std::thread([&]() __attribute__((flatten)) {
			uint64_t stolen = 0;

			ws_pin(order.cpus[1]);
			shared.stage = 1;
			while (shared.stage.load(std::memory_order_relaxed) == 1)
				stolen += deque.steal();
			shared.stolen = stolen;
		});
	}
	ws_pin(order.cpus[0]);
	while (thief.joinable() && !shared.stage)
		std::this_thread::yield();

	auto &&owner = ws_owner_of(deque);
	const double start = ws_now_ns();
	while (left) {
		const uint64_t end = left - std::min<uint64_t>(left, 256);

		do {
			owner.push(left);
			ws_barrier();
		} while (--left != end);
		while (owner.pop()) {
			popped++;
			ws_barrier();
		}
	}
	const double ns = ws_now_ns() - start;

	shared.stage = 2;
	if (thief.joinable())
		thief.join();
	if (popped + shared.stolen != tasks)
		abort();
	return { ns / (tasks + popped), double(shared.stolen) / tasks };
}

template <class Deque> ws_result ws_pushpop(const ws_order &order)
{
	ws_pushpop_once<Deque>(order, order.n / 8);
	return ws_pushpop_once<Deque>(order, order.n);
}

inline int ws_peer_main(int argc, char **argv, const std::vector<ws_variant> &variants)
{
	const std::vector<std::string> words(argv + 1, argv + argc);

	for (const ws_variant &variant : variants) {
		if (words.size() == 1 && words[0] == "list")
			printf("%s %s\n", variant.what, variant.name);
		if (words.size() < 4 || words[0] != variant.what || words[1] != variant.name)
			continue;

		ws_order order = { std::stoull(words[2]), {} };
		for (size_t i = 3; i < words.size(); i++)
			order.cpus.push_back(std::stoi(words[i]));
		const ws_result result = variant.run(order);
		printf("%f %f\n", result.ns, result.stolen);
	}
	return 0;
}
