/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every parameter: WS_PARAM(name, meaning, the rest of its struct ws_param).
 * The includer defines WS_PARAM, so there is no include guard. Only params.c
 * expands the rest. A WS_TEXT_PARAM is one whose value does not fit a u64.
 */
#ifndef WS_TEXT_PARAM
#define WS_TEXT_PARAM WS_PARAM
#endif

/* clang-format off */
WS_PARAM(deque, "the queue design",
	 .kind = WS_PARAM_WORD, .word = ws_design_word)
WS_PARAM(size, "slots in a queue",
	 WS_COUNT(4, WS_MEGA(16), 8192), .powers = true, .traits = WS_HAS_RING,
	 .depends = "8k, or 256 for go, tokio and bwos")
WS_PARAM(pad, "alignment and stride of queues and their fields, in bytes; 0 packs them",
	 WS_COUNT(0, 256, 128), .choices = ws_pads, .nr_choices = ARRAY_SIZE(ws_pads),
	 .unless = WS_IS_WORKQUEUE)
WS_PARAM(pad_scope, "pad between fields with different writers, or only between queues",
	 WS_WORDS("all", "queues"), .unless = WS_IS_WORKQUEUE)
WS_PARAM(overflow, "what becomes of tasks that do not fit in the queue",
	 WS_WORDS("shared", "refill", "private"), .traits = WS_HAS_RING | WS_HAS_OVERFLOW,
	 .depends = "shared, or private for heartbeat")
WS_PARAM(victim, "how a thief picks a queue",
	 WS_WORDS("local", "sticky", "best2", "random", "near"), .traits = WS_HAS_RING)
WS_PARAM(steal, "tasks taken in a steal",
	 WS_WORDS("one", "half"), .traits = WS_HAS_RING, .depends = "half where the design has it")
WS_PARAM(rescue_us, "how long a thief waits before publishing a silent owner's tasks; 0 is off",
	 WS_NUMBER(0, 1000000, WS_DEFAULT_RESCUE_US), .traits = WS_HAS_RESCUE)
WS_PARAM(heartbeat_us, "how often an owner shares its oldest task in deque=heartbeat",
	 WS_NUMBER(1, 1000000, 100), .traits = WS_HAS_HEARTBEAT)
WS_PARAM(terminate, "how idle workers wait: to be called one by one, behind a master, or spinning",
	 WS_WORDS("chain", "master", "spin"), .unless = WS_IS_WORKQUEUE)
WS_PARAM(restraint, "under terminate=chain, thieves stop while steals cost more than they bring",
	 WS_WORDS("on", "off"), .depends = "on, or off for pushpop and serve",
	 .unless = WS_IS_WORKQUEUE)
WS_PARAM(affinity_scope, "the CPUs that share a pool of workers in deque=workqueue-unbound",
	 WS_WORDS("default", "cpu", "smt", "cache", "cache_shard", "numa", "system"),
	 .traits = WS_HAS_SCOPE)
WS_TEXT_PARAM(cpus, "the CPUs to run on",
	      .kind = WS_PARAM_CPUS, .depends = "all but the isolated")
WS_PARAM(workers, "threads that own a queue; more workers than CPUs share them",
	 WS_COUNT(1, WS_MAX_WORKERS, 1), .depends = "one for each CPU")
WS_TEXT_PARAM(workload, "the tasks to run",
	      .kind = WS_PARAM_WORKLOAD, .depends = WS_DEFAULT_WORKLOAD)
WS_PARAM(work, "extra iterations of arithmetic in each task",
	 WS_COUNT(0, WS_MEGA(1024), 0))
WS_PARAM(chunk, "array elements in a task; 0 is off",
	 WS_COUNT(0, WS_MEGA(1024), 50), .uses = WS_USES_CHUNK)
WS_PARAM(chunking, "how an array is split: as a chain from its tail, or fanning out",
	 WS_WORDS("tail", "fanout"), .uses = WS_USES_CHUNK,
	 .depends = "tail, or fanout for a heap dump")
WS_PARAM(order, "the order in which objects are scanned",
	 WS_WORDS("depth", "breadth"), .uses = WS_USES_ORDER)
WS_PARAM(grain_ns, "merge small tasks into ones of up to this cost, as a cut-off would; 0 is off",
	 WS_NUMBER(0, 60000000000ULL, 0), .uses = WS_HAS_COSTS)
WS_PARAM(producers, "threads that own no queue and push from outside",
	 WS_COUNT(0, WS_MAX_PRODUCERS, 0), .uses = WS_USES_PRODUCERS,
	 .depends = "1 where the workload has them")
WS_PARAM(slice_us, "run in stop-and-resume increments of this length; 0 is off",
	 WS_NUMBER(0, 60000000, 0))
WS_PARAM(pause_us, "take the CPU from each worker for this long in every period; 0 is off",
	 WS_NUMBER(0, WS_MAX_PAUSE_US, 0))
WS_PARAM(pause_period_us, "the period of those pauses, at least twice their length",
	 WS_NUMBER(100, 10000000, 10000))
WS_PARAM(rounds, "repeats within a run",
	 WS_COUNT(1, WS_MEGA(1024), 1))
WS_PARAM(seed, "seed of every random choice",
	 WS_NUMBER(0, U64_MAX, 1))
WS_PARAM(duration_ms, "repeat whole rounds for this long",
	 WS_NUMBER(0, WS_DAY_MS, 0))
WS_PARAM(timeout_ms, "abort this long after the start, on top of duration_ms",
	 WS_NUMBER(1, WS_DAY_MS, 60000))
WS_PARAM(memory, "abort rather than use more bytes than this",
	 WS_COUNT(1, WS_MEGA(1024 * 1024), WS_MEGA(1024)))
WS_PARAM(root, "where mark starts in the loaded graph",
	 WS_NUMBER(0, U64_MAX - 1, WS_UNKNOWN), .uses = WS_USES_ROOT,
	 .depends = "the first node, or a heap's own roots")
WS_PARAM(check, "full adds a checksum of tasks queued against tasks run",
	 WS_WORDS("full", "answer"), .depends = "full, or answer with counters=off")
WS_PARAM(counters, "off shows what counting costs",
	 WS_WORDS("on", "off"))
WS_TEXT_PARAM(events, "performance events to count for each worker",
	      .kind = WS_PARAM_EVENTS, .depends = "none")
WS_PARAM(timeline, "timeline entries that each thread may log; 0 is off",
	 WS_COUNT(0, WS_MEGA(1), 0))
/* clang-format on */

#undef WS_PARAM
#undef WS_TEXT_PARAM
