/* SPDX-License-Identifier: GPL-2.0 */
/* What the module's own files offer each other. Include it first: it prefixes their log lines. */
#ifndef WS_WSBENCH_H
#define WS_WSBENCH_H

#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "engine/run.h"

/* refusal.c */

/* Log @error and keep it for the status file if @code is an error, else forget the last. */
int ws_answer_request(int code, const struct ws_error *error);
void ws_last_refusal(struct ws_error *error);

/* parameters.c */
void ws_parameters_copy(struct ws_config *config);
bool ws_parameters_autostart(void);

/* thread.c: set the priority of @thread, which is one of the run's @threads on its CPU. */
void ws_thread_share_cpu(struct ws_thread *thread, u32 threads);

/* topology.c: the CPUs that are online now, or NULL without memory. */
struct ws_topology *__must_check ws_topology_read(void);
void ws_topology_free(struct ws_topology *topology);
bool ws_cpus_emulated(void);

struct file;

/* runner.c. A command that fails says why in @error. It came through @writer, which may be NULL. */
int __must_check ws_runner_init(void);
int __must_check ws_runner_start(const char *words, const struct file *writer,
				 struct ws_error *error);
int __must_check ws_runner_arm(const char *words, const struct file *writer,
			       struct ws_error *error);
int __must_check ws_runner_stop(struct ws_error *error);
int __must_check ws_runner_reset(struct ws_error *error);

/* On success the runner owns @graph, which may be NULL. */
int __must_check ws_runner_set_graph(struct ws_graph *graph, struct ws_error *error);

/* Set the graph aside until ws_runner_unclaim(), which also stops any run that @writer made. */
int __must_check ws_runner_claim(const struct file *writer, struct ws_error *error);
void ws_runner_unclaim(void);

/* Wait, interruptibly, until no run is armed or running, and give the last verdict. */
int __must_check ws_runner_wait(enum ws_verdict *verdict, struct ws_error *reason);

/* Abort the run, and any that a command in flight goes on to create. */
void ws_runner_close(void);

/* Once no file can reach the runner any more. */
void ws_runner_exit(void);

/* Either pointer may be NULL. Runs are numbered from 1. */
struct ws_latest {
	struct ws_run *run;
	u64 number;
	struct ws_graph *graph;
};

/* Keep the latest run and graph from being replaced. No worker waits for it. NULL on a signal. */
const struct ws_latest *__must_check ws_runner_hold(void);
void ws_runner_release(void);

/* ws_run_record(), with what only the module knows about the machine. */
struct ws_record *__must_check ws_runner_record(const struct ws_run *run, bool detail);

/* claim.c: the debugfs file whose closing ends a claim, and the command that begins one. */
struct dentry;

void ws_claim_create_file(struct dentry *folder);
int __must_check ws_claim_begin(const char *descriptor, struct file *control,
				struct ws_error *error);

/* total.c: the counters of all runs since load or reset. The caller holds the runner. */
int __must_check ws_total_read(const struct ws_run *run, struct ws_counters *total, u32 *groups);
int __must_check ws_total_reset(const struct ws_run *run);

/* Take in a @run that is done. Doing so twice is harmless. */
int __must_check ws_total_retire(const struct ws_run *run);

/* A new run has replaced the one that was retired. */
void ws_total_begin(void);

/* control.c and upload.c: the files in /sys/module/wsbench. */
int __must_check ws_control_init(void);
void ws_control_exit(void);
int __must_check ws_upload_init(void);
void ws_upload_exit(void);

/* debugfs.c */
void ws_debugfs_init(void);
void ws_debugfs_exit(void);

/* Have a folder for each of @count queues. It waits for their readers, so hold no runner. */
void ws_debugfs_set_queues(u32 count);

#endif
