/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the queues' source calls when it is built for checking. relacy.cpp answers
 * under a weak memory model, and freeze.c on one thread that it can stop anywhere.
 */
#ifndef WS_MODEL_H
#define WS_MODEL_H

#include <stdbool.h>
#include <stddef.h>

/* A barrier is identified by its file and line, so that the checker can weaken it. */
struct ws_site {
	const char *file;
	int line;
};

enum ws_fence {
	WS_FENCE_FULL,
	WS_FENCE_READ,
	WS_FENCE_LIGHT
};

#define WS_HERE (&(const struct ws_site){ __FILE__, __LINE__ })

typedef unsigned long long ws_word;

/* With a NULL @site the access is relaxed; otherwise it acquires or releases. */
ws_word ws_model_load(const ws_word *at, const struct ws_site *site);
void ws_model_store(ws_word *at, ws_word value, const struct ws_site *site);
ws_word ws_model_cmpxchg(ws_word *at, ws_word old, ws_word value);
void ws_model_fence(enum ws_fence fence, const struct ws_site *site);

/* A thread that waits for another calls this in its loop. */
void ws_model_yield(void);

/* A thread is only a number here. A heavy barrier with a NULL @peer orders nothing. */
struct ws_thread {
	unsigned int index;
};

void ws_model_interrupt(const struct ws_thread *peer, const struct ws_site *site);

/* Before the threads start: name words that they share. Any other word is one thread's own. */
void ws_model_share(ws_word *at, size_t words);

/* The data behind a task: written before its push, and read by whoever runs it. */
void ws_model_write_payload(unsigned int task);
void ws_model_read_payload(unsigned int task);

unsigned int ws_model_random(unsigned int bound);
void ws_model_fail(const char *why);

/* A scene sets the rig up, plays one part on each of its threads, and checks the end. */
#define WS_MODEL_THREADS 3
#define WS_MODEL_TASKS 32

struct ws_scene {
	char name[64];
	void (*set_up)(int design);
	void (*play)(unsigned int thread);
	int design;
	void (*finish)(void); /* if not ws_rig_finish() */
};

extern struct ws_scene ws_scenes[];
extern size_t ws_nr_scenes;

/* Fill ws_scenes[] from the table of designs. Call it once. */
void ws_list_scenes(void);

/* The NAME of queues/NAME.c and queues/NAME.h, which hold the design that @scene plays. */
const char *ws_scene_source(const struct ws_scene *scene);

void ws_rig_finish(void);

/* team.c: the scheduler of <wsbench/fork_join.h>, with @workers threads and perhaps a caller. */
void ws_team_set_up(int workers);
void ws_team_play(unsigned int thread);
void ws_team_finish(void);

/* Whether this schedule is played on CPUs where a store reaches all the others at once. */
bool ws_rig_multi_copy_atomic(void);

#endif
