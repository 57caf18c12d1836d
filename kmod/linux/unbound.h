/* SPDX-License-Identifier: GPL-2.0 */
/* Setting an unbound workqueue up: its CPUs, its affinity scope and its workers. */
#ifndef WS_UNBOUND_H
#define WS_UNBOUND_H

#include "base/limits.h"
#include "config/config.h"

struct file;
struct workqueue_struct;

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

#endif
