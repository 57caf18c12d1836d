// SPDX-License-Identifier: GPL-2.0
/* The commands that create, start, stop and replace the module's one run. */
#include "runner.h"

#include <linux/sched.h>

#include "hosted.h"

static int fail_on_memory(struct ws_error *error)
{
	return ws_fail(error, -ENOMEM, "this machine has too little free memory");
}

static void wake_waiters(void *unused)
{
	wake_up_all(&ws_runner.changed);
}

static int create_run(struct ws_run **run, const char *words, struct ws_error *error)
{
	static struct ws_config config; /* under command_lock; too large for the stack */
	struct ws_topology *topology;
	struct ws_host host = {
		.graph = ws_runner.latest.graph,
		.started = ws_thread_share_cpu,
		.window = WS_HOSTED ? ws_hosted_window : NULL,
		.changed = wake_waiters,
		.counts_by_cpu = WS_HOSTED,
		.workqueues = &ws_workqueue_ops,
	};
	int err;

	ws_parameters_copy(&config);
	err = ws_config_apply(&config, words, error);
	if (err)
		return err;

	ws_watch_forget_cpus();
	topology = ws_topology_read();
	if (!topology)
		return fail_on_memory(error);
	host.topology = topology;
	err = ws_run_create(run, &config, &host, error);
	ws_topology_free(topology);
	return err;
}

/* Replace the last run by an armed one. A refusal leaves the last run's results as they were. */
static int replace_run(const char *words, const struct file *writer, struct ws_error *error)
{
	struct ws_run *old = ws_runner.latest.run, *run = NULL;
	int err;

	lockdep_assert_held(&ws_runner.command_lock);
	if (ws_run_is_active(old))
		return ws_fail_as_busy(error);
	mutex_lock(&ws_runner.reader_lock);
	err = ws_total_retire(old);
	mutex_unlock(&ws_runner.reader_lock);
	if (err)
		return fail_on_memory(error);
	err = create_run(&run, words, error);
	if (err)
		return err;

	mutex_lock(&ws_runner.reader_lock);
	spin_lock(&ws_runner.stop_lock);
	ws_runner.latest.run = run;
	ws_runner.latest.number++;
	ws_stop_if_disturbed();
	spin_unlock(&ws_runner.stop_lock);
	ws_total_begin();
	mutex_unlock(&ws_runner.reader_lock);

	if (writer && writer == ws_runner.claimant)
		ws_runner.claimant_run = ws_runner.latest.number;
	ws_watch_later();
	ws_run_destroy(old);
	ws_debugfs_set_queues(ws_run_config(run)->workers);
	return 0;
}

int ws_command_start(const char *words, const struct file *writer, struct ws_error *error)
{
	int err = 0;

	if (mutex_lock_interruptible(&ws_runner.command_lock))
		return ws_fail_on_signal(error);
	if (*words || !ws_runner.latest.run || ws_run_state(ws_runner.latest.run) != WS_STATE_ARMED)
		err = replace_run(words, writer, error);
	if (!err)
		ws_run_start(ws_runner.latest.run);
	mutex_unlock(&ws_runner.command_lock);
	return err;
}

/* Return true once run @number is past its set-up. If it failed, @err and @error say why. */
static bool is_set_up(u64 number, int *err, struct ws_error *error)
{
	struct ws_error reason;
	bool set_up = true;

	spin_lock(&ws_runner.stop_lock);
	if (ws_runner.latest.number != number)
		*err = ws_fail(error, -ECANCELED, "run %llu was stopped and replaced", number);
	else if (ws_run_is_active(ws_runner.latest.run))
		set_up = ws_run_ready(ws_runner.latest.run);
	else if (ws_run_verdict(ws_runner.latest.run, &reason) != WS_VERDICT_OK)
		*err = ws_fail(error, -ECANCELED, "%s", reason.text);
	spin_unlock(&ws_runner.stop_lock);
	return set_up;
}

int ws_command_arm(const char *words, const struct file *writer, struct ws_error *error)
{
	u64 number;
	int err;

	if (mutex_lock_interruptible(&ws_runner.command_lock))
		return ws_fail_on_signal(error);
	err = replace_run(words, writer, error);
	number = ws_runner.latest.number;
	mutex_unlock(&ws_runner.command_lock);
	if (err)
		return err;
	if (!wait_event_interruptible(ws_runner.changed, is_set_up(number, &err, error)))
		return err;

	/* An armed run has no time-out, and its caller will not start this one. */
	ws_stop_run(number, "interrupted during set-up");
	return ws_fail_on_signal(error);
}

int ws_command_stop(struct ws_error *error)
{
	u64 number;

	spin_lock(&ws_runner.stop_lock);
	number = ws_runner.latest.number;
	spin_unlock(&ws_runner.stop_lock);
	ws_stop_run(number, "stopped on request");
	return wait_event_interruptible(ws_runner.changed, ws_is_done(number)) ?
		       ws_fail_on_signal(error) :
		       0;
}

int ws_command_reset(struct ws_error *error)
{
	int err;

	if (!ws_runner_hold())
		return ws_fail_on_signal(error);
	err = ws_total_reset(ws_runner.latest.run);
	ws_runner_release();
	return err ? fail_on_memory(error) : 0;
}
