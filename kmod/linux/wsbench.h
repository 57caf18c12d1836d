/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the module's own files offer each other. Include it first: it prefixes their log lines.
 *
 * No file calls into a row above its own, and selftests/scripts/layers.sh refuses a circle.
 *
 *   main.c                          loading and unloading
 *   control.c, upload.c             the files in sysfs
 *   commands.c                      start, arm, stop and reset
 *   debugfs.c                       the files in debugfs
 *   claim.c                         putting the module back when its user has gone
 *   watch.c                         time-outs, CPU hotplug and unloading
 *   loaded_graph.c                  the graph for workload=mark or tasks
 *   hosted_window.c                 the edges of a window in the hosted kernel
 *   runner.c                        the latest run, and the locks around it
 *   parameters.c, total.c           what outlasts a run
 *   the files not named here        refusals, and what the engine needs of the kernel
 *   memory.c                        the allocator
 *   hosted_memory.c                 its pages in the hosted kernel
 *   scheduler.c                     the clock, yields and signals
 *   hosted_host.c                   the system calls of that kernel's host
 */
#ifndef WS_WSBENCH_H
#define WS_WSBENCH_H

#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "engine/run.h"

struct dentry;
struct file;
struct workqueue_struct;

/* memory.c */

/* The bytes that ws_alloc() has given out and ws_free() has not had back. */
u64 ws_memory_held(void);

/* Count one allocation or thread creation. True if the fail_nth parameter wants it to fail. */
bool ws_should_fail(void);

/* refusal.c */

/*
 * End a request, and return @code. If that is an error, log @error and keep it for the status
 * file. Otherwise forget the last refusal.
 */
int ws_answer_request(int code, const struct ws_error *error);
void ws_last_refusal(struct ws_error *error);

/* parameters.c */
void ws_parameters_copy(struct ws_config *config);
bool ws_parameters_autostart(void);

struct ws_thread {
	struct task_struct *task;
	void (*body)(void *arg);
	void *arg;
	struct ws_signal returned;
	u64 away_ns; /* see struct ws_absence */
};

/* scheduler.c: the function of each of our kthreads. @data is its struct ws_thread. */
int ws_thread_main(void *data);

/* thread.c: set the priority of @thread, which is one of the run's @threads on its CPU. */
void ws_thread_share_cpu(struct ws_thread *thread, u32 threads);

/* topology.c: describe the CPUs that are online now. Return NULL if memory ran out. */
struct ws_topology *__must_check ws_topology_read(void);
void ws_topology_free(struct ws_topology *topology);
bool ws_cpus_emulated(void);

/* unbound.c: an unbound workqueue's CPUs, its affinity scope and its workers. */

/* Any of them may be NULL. */
struct ws_unbound_files {
	struct file *allowed; /* the CPUs of all unbound workqueues */
	struct file *cpumask;
	struct file *scope;
};

/*
 * Open the files of the workqueue @name. The caller is the process that asked for the run, because
 * a kthread may not see sysfs. Close the files whatever this returns.
 */
int __must_check ws_unbound_open(struct ws_unbound_files *files, const char *name,
				 const struct ws_config *config, struct ws_error *error);

/*
 * Write them, and stop the run if that fails. The caller is a kthread, because that process is
 * inside a write to sysfs already. Return the scope that is then in effect, or 0 without scopes.
 */
u32 ws_unbound_write(const struct ws_unbound_files *files, const struct ws_config *config,
		     const struct cpumask *cpus, struct ws_limits *limits);

/*
 * Have the kernel start a worker for each of @cpus now, which it would else do inside the window.
 */
void ws_unbound_warm_up(struct workqueue_struct *queue, const struct cpumask *cpus,
			struct ws_limits *limits);

void ws_unbound_close(struct ws_unbound_files *files);

/* workqueue.c */
extern const struct ws_workqueue_ops ws_workqueue_ops;

/* total.c: the counters of all runs since load or reset. Call these under ws_runner_hold(). */
int __must_check ws_total_read(const struct ws_run *run, struct ws_counters *total, u32 *groups);
int __must_check ws_total_reset(const struct ws_run *run);

/* Add a @run that is done to the total. Doing so twice is harmless. */
int __must_check ws_total_retire(const struct ws_run *run);

/* A new run has replaced the one that was retired. */
void ws_total_begin(void);

/* runner.c */

/* Wait, interruptibly, until no run is armed or running, and give the last verdict. */
int __must_check ws_runner_wait(enum ws_verdict *verdict, struct ws_error *reason);

/* The latest run and the loaded graph. Either pointer may be NULL. Runs are numbered from 1. */
struct ws_latest {
	struct ws_run *run;
	u64 number;
	struct ws_graph *graph;
};

/*
 * Keep the latest run and the graph from being replaced until ws_runner_release(). This holds
 * up no worker. Return NULL if a signal interrupts the wait.
 */
const struct ws_latest *__must_check ws_runner_hold(void);
void ws_runner_release(void);

/* ws_run_record(), with what only the module knows about the machine. */
struct ws_record *__must_check ws_runner_record(const struct ws_run *run, bool detail);

/* loaded_graph.c: replace the graph by @graph, which may be NULL. On success, it takes it over. */
int __must_check ws_runner_set_graph(struct ws_graph *graph, struct ws_error *error);

/* watch.c: abort the run, and any run that a command in progress goes on to create. */
void ws_runner_close(void);

/* claim.c: the debugfs file whose closing ends a claim, and the command that begins one. */
void ws_claim_create_file(struct dentry *folder);
int __must_check ws_claim_begin(const char *descriptor, struct file *control,
				struct ws_error *error);

/* debugfs.c */
void ws_debugfs_init(void);
void ws_debugfs_exit(void);

/*
 * Create or remove folders until there is one for each of @count queues. This waits for their
 * readers, so it must not be called under ws_runner_hold().
 */
void ws_debugfs_set_queues(u32 count);

/*
 * commands.c. A command that fails says why in @error. @words holds its NAME=VALUE
 * settings, and @writer is the open file that it came through, or NULL.
 */
int __must_check ws_command_start(const char *words, const struct file *writer,
				  struct ws_error *error);
int __must_check ws_command_arm(const char *words, const struct file *writer,
				struct ws_error *error);
int __must_check ws_command_stop(struct ws_error *error);
int __must_check ws_command_reset(struct ws_error *error);

/* control.c and upload.c: the files in /sys/module/wsbench. */
extern const struct bin_attribute bin_attr_control, bin_attr_graph;

/* Drop any upload in progress, once its file is gone. */
void ws_upload_exit(void);

#endif
