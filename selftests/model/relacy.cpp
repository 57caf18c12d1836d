// SPDX-License-Identifier: GPL-2.0
/*
 * Checks the source of the queues and of the search under the C++ memory model, with Dmitry
 * Vyukov's Relacy. Every scene must pass. Then each barrier in the source is weakened in turn, and
 * some scene must fail, unless the barrier's comment gives an excuse.
 *
 * A CAS is modelled as sequentially consistent, which is weaker than the kernel's.
 * WS_SCHEDULES sets the schedules for each scene, and V=1 shows a failing one.
 */
#include <fstream>
#include <iostream>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <relacy/relacy.hpp>

extern "C" {
#include "model.h"
}

#define WS_SCHEDULES 40000
#define WS_MOST_SHARED 256
#define WS_EXCUSE "The checker cannot see"

/* The checked source, besides the two files of each design. */
static const char *const ws_common_files[] = {
	"include/wsbench/split.h", "kmod/queues/pool.c",     "kmod/queues/overflow.h",
	"kmod/queues/overflow.c",  "kmod/queues/inbox.c",    "kmod/search/terminator.h",
	"kmod/search/parking.c",   "include/wsbench/team.h",
};

struct ws_barrier {
	std::string file;
	std::string unit; /* the scenes that exercise it have names that start with this */
	int line;
	bool excused;
	bool light;
};

static const ws_scene *ws_playing;
static const ws_barrier *ws_weakened;
static const char *ws_failure;

/* A store waits here for its thread's next step, so that a load can overtake it. */
struct ws_late_store {
	rl::atomic<ws_word> *cell;
	ws_word value;
	rl::memory_order order;
	bool overtaken;
};

struct ws_world : rl::test_suite<ws_world, WS_MODEL_THREADS> {
	static ws_world *now;

	/* Open addressing, by the word's address. */
	const ws_word *keys[4 * WS_MOST_SHARED] = {};
	rl::atomic<ws_word> *values[4 * WS_MOST_SHARED];
	rl::atomic<ws_word> cells[WS_MOST_SHARED];
	size_t nr_cells = 0;
	rl::var<unsigned int> payloads[WS_MODEL_TASKS];
	ws_late_store late[WS_MODEL_THREADS] = {};
	unsigned int interrupts[WS_MODEL_THREADS] = {}, served[WS_MODEL_THREADS] = {};
	bool gone[WS_MODEL_THREADS] = {};
	bool threaded = false;

	size_t slot_of(const ws_word *at) const
	{
		size_t i = reinterpret_cast<uintptr_t>(at) / sizeof(*at) % std::size(keys);

		while (keys[i] && keys[i] != at)
			i = (i + 1) % std::size(keys);
		return i;
	}

	rl::atomic<ws_word> *cell(const ws_word *at) const
	{
		const size_t i = slot_of(at);

		return keys[i] ? values[i] : nullptr;
	}

	void flush()
	{
		ws_late_store &store = late[rl::thread_index()];

		if (store.cell)
			store.cell->store(store.value, store.order, $);
		store = {};
	}

	/*
	 * A heavy barrier is an interrupt that makes its peer run a fence. Relacy's own
	 * systemwide_fence() also orders what comes after it, which would hide faults.
	 */
	void serve()
	{
		const unsigned int self = rl::thread_index(), pending = interrupts[self];

		if (served[self] != pending) {
			rl::atomic_thread_fence(rl::mo_seq_cst, $);
			served[self] = pending;
		}
	}

	void interrupt(unsigned int peer)
	{
		for (const unsigned int mine = ++interrupts[peer];
		     served[peer] < mine && !gone[peer];) {
			rl::ctx().sched();
			serve();
		}
	}

	/* Relacy switches threads at every step. Now and then, hold one up for many. */
	void step()
	{
		if (!late[rl::thread_index()].overtaken)
			flush();
		for (unsigned int nap = threaded && !rl::rand(16) ? rl::rand(80) : 0; nap; nap--) {
			rl::ctx().sched();
			serve();
		}
		serve();
		flush();
	}

	void before()
	{
		now = this;
		ws_playing->set_up(ws_playing->design);
		flush();
		threaded = true;
	}

	void thread(unsigned int index)
	{
		ws_playing->play(index);
		flush();
		rl::atomic_thread_fence(rl::mo_seq_cst, $);
		gone[index] = true;
	}

	void after()
	{
		threaded = false;
		(ws_playing->finish ? ws_playing->finish : ws_rig_finish)();
	}
};

ws_world *ws_world::now;

static bool ws_holds(const ws_site *site)
{
	return site &&
	       !(ws_weakened && site->line == ws_weakened->line && site->file == ws_weakened->file);
}

ws_word ws_model_load(const ws_word *at, const ws_site *site)
{
	ws_world &world = *ws_world::now;
	rl::atomic<ws_word> *cell = world.cell(at);

	if (!cell)
		return *at;
	if (!world.late[rl::thread_index()].overtaken)
		world.step();

	const ws_word value = cell->load(ws_holds(site) ? rl::mo_acquire : rl::mo_relaxed, $);
	world.step();
	return value;
}

void ws_model_store(ws_word *at, ws_word value, const ws_site *site)
{
	ws_world &world = *ws_world::now;
	rl::atomic<ws_word> *cell = world.cell(at);

	if (!cell) {
		*at = value;
		return;
	}
	world.step();
	world.late[rl::thread_index()] = { cell, value,
					   ws_holds(site) ? rl::mo_release : rl::mo_relaxed };
	/* A release that waited would cover later writes too, so it waits only to be overtaken. */
	if (ws_holds(site) && !(ws_weakened && ws_weakened->light))
		world.flush();
}

ws_word ws_model_cmpxchg(ws_word *at, ws_word old, ws_word value)
{
	ws_world::now->step();
	ws_world::now->cell(at)->compare_exchange_strong(old, value, rl::mo_seq_cst, $,
							 rl::mo_relaxed, $);
	return old;
}

void ws_model_fence(enum ws_fence fence, const ws_site *site)
{
	ws_world &world = *ws_world::now;

	/* A light barrier binds only the compiler. Without it, the next load may come first. */
	if (fence == WS_FENCE_LIGHT && !ws_holds(site)) {
		world.late[rl::thread_index()].overtaken = true;
		return;
	}
	world.step();
	if (!ws_holds(site) || fence == WS_FENCE_LIGHT)
		return;

	/*
	 * On a multi-copy-atomic CPU a store that one thread has read is visible to all. C++ has
	 * only the full fence to say so. That also orders the caller's earlier stores, so a read
	 * barrier that follows a store to the same queue would be checked too kindly; none does.
	 */
	const bool acquire_only = fence == WS_FENCE_READ && !ws_rig_multi_copy_atomic();

	rl::atomic_thread_fence(acquire_only ? rl::mo_acquire : rl::mo_seq_cst, $);
}

void ws_model_yield(void)
{
	ws_world::now->step();
	rl::yield(1, $);
}

/* Weakened, it is still a full barrier for the caller. A fenced queue needs not even that. */
void ws_model_interrupt(const ws_thread *peer, const ws_site *site)
{
	ws_world::now->step();
	if (!peer)
		return;
	rl::atomic_thread_fence(rl::mo_seq_cst, $);
	if (ws_holds(site))
		ws_world::now->interrupt(peer->index);
	rl::atomic_thread_fence(rl::mo_seq_cst, $);
}

void ws_model_share(ws_word *at, size_t words)
{
	ws_world &world = *ws_world::now;

	for (; words; words--, at++) {
		const size_t i = world.slot_of(at);

		RL_ASSERT(world.nr_cells < WS_MOST_SHARED);
		world.keys[i] = at;
		world.values[i] = &world.cells[world.nr_cells++];
		world.values[i]->store(*at, rl::mo_relaxed, $);
	}
}

void ws_model_write_payload(unsigned int task)
{
	ws_world::now->payloads[task]($) = task;
}

void ws_model_read_payload(unsigned int task)
{
	RL_ASSERT(ws_world::now->payloads[task]($) == task);
}

unsigned int ws_model_random(unsigned int bound)
{
	return rl::rand(bound);
}

void ws_model_fail(const char *why)
{
	ws_failure = why;
	RL_ASSERT(false);
}

/* The schedule that failed, or 0. Relacy owns operator new meanwhile, so its text is not kept. */
static unsigned long ws_check(const ws_scene &scene, unsigned long schedules)
{
	std::ostream silence(nullptr);
	rl::test_params params;

	params.iteration_count = schedules;
	params.execution_depth_limit = 100000;
	params.progress_stream = &silence;
	params.output_stream = getenv("V") && !ws_weakened ? &std::cout : &silence;
	ws_playing = &scene;
	ws_failure = nullptr;
	if (rl::simulate<ws_world>(params))
		return 0;
	if (!ws_failure)
		ws_failure = rl::test_result_str(params.test_result);
	return params.stop_iteration;
}

/* Every barrier in the checked source, whether or not a scene reaches it. */
static std::vector<ws_barrier> ws_find_barriers()
{
	const std::regex
		call(R"(^(?!#|.*\\$).*)"
		     R"((smp_\w+|ws_\w*(light|heavy)_barrier|ws_split_(acquire|release))\()");
	const std::regex comment(R"(^\s*(/\*|\*( |/|$)))"), unit(R"((\w+)\.)");
	std::vector<ws_barrier> barriers;
	std::set<std::string> names(std::begin(ws_common_files), std::end(ws_common_files));

	for (size_t i = 0; i < ws_nr_scenes; i++) {
		for (const char *suffix : { ".c", ".h" })
			names.insert(std::string("kmod/queues/") + ws_scene_source(&ws_scenes[i]) +
				     suffix);
	}
	for (const std::string &path : names) {
		std::string text, remark;
		std::ifstream file(path);
		std::smatch match;

		if (!file)
			throw std::runtime_error(path + ": run this from the top of the tree");
		std::regex_search(path, match, unit);
		for (int line = 1; std::getline(file, text); line++) {
			if (std::regex_search(text, comment)) {
				remark += text;
				continue;
			}
			if (std::regex_search(text, call))
				barriers.push_back({ path, match[1], line,
						     remark.find(WS_EXCUSE) != std::string::npos,
						     text.find("light") != std::string::npos });
			remark.clear();
		}
	}
	return barriers;
}

static bool ws_report(bool passed, const std::string &what)
{
	static int number;

	std::cout << (passed ? "ok " : "not ok ") << ++number << " " << what << std::endl;
	return passed;
}

/*
 * Hunt with the real search's own @schedules, so that a catch says something about that search. An
 * excuse must be true too: the checker passes without that barrier.
 */
static bool ws_check_without(const ws_barrier &barrier, unsigned long schedules)
{
	const std::string what = barrier.file + ":" + std::to_string(barrier.line);
	unsigned long caught = 0;

	ws_weakened = &barrier;
	for (size_t i = 0; !caught && i < ws_nr_scenes; i++) {
		if (std::string(ws_scenes[i].name).rfind(barrier.unit, 0) == 0)
			caught = ws_check(ws_scenes[i], schedules);
	}
	ws_weakened = nullptr;
	if (caught)
		std::cout << "# schedule " << caught << ": " << ws_failure << "\n";
	if (barrier.excused)
		return ws_report(!caught, what + " is beyond the checker, as its comment says");
	return ws_report(caught, what + " is needed");
}

int main()
{
	ws_list_scenes();

	const char *asked = getenv("WS_SCHEDULES");
	const unsigned long schedules = asked ? std::stoul(asked) : WS_SCHEDULES;
	const std::vector<ws_barrier> barriers = ws_find_barriers();
	bool passed = true;

	std::cout << "TAP version 13\n1.." << ws_nr_scenes + barriers.size() << std::endl;
	for (size_t i = 0; i < ws_nr_scenes; i++) {
		const unsigned long failed = ws_check(ws_scenes[i], schedules);

		if (failed)
			std::cout << "# schedule " << failed << ": " << ws_failure << "\n";
		passed &= ws_report(!failed, ws_scenes[i].name);
	}
	for (const ws_barrier &barrier : barriers)
		passed &= ws_check_without(barrier, schedules);
	return !passed;
}
