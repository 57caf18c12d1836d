// SPDX-License-Identifier: GPL-2.0
/* The module's one run: reading it, stopping it and waiting for it. */
#include "runner.h"

#include <linux/sched.h>

#include "hosted.h"

struct ws_runner ws_runner = {
	.command_lock = __MUTEX_INITIALIZER(ws_runner.command_lock),
	.reader_lock = __MUTEX_INITIALIZER(ws_runner.reader_lock),
	.stop_lock = __SPIN_LOCK_UNLOCKED(ws_runner.stop_lock),
	.changed = __WAIT_QUEUE_HEAD_INITIALIZER(ws_runner.changed),
};

int ws_fail_as_busy(struct ws_error *error)
{
	return ws_fail(error, -EBUSY, "run %llu is armed or running: wait for it, or write stop",
		       ws_runner.latest.number);
}

bool ws_is_done(u64 number)
{
	bool done;

	spin_lock(&ws_runner.stop_lock);
	done = ws_runner.latest.number != number || !ws_run_is_active(ws_runner.latest.run);
	spin_unlock(&ws_runner.stop_lock);
	return done;
}

void ws_stop_run(u64 number, const char *reason)
{
	spin_lock(&ws_runner.stop_lock);
	if (ws_runner.latest.run && ws_runner.latest.number == number)
		ws_run_stop(ws_runner.latest.run, reason);
	spin_unlock(&ws_runner.stop_lock);
}

static bool has_verdict(enum ws_verdict *verdict, struct ws_error *reason)
{
	bool active;

	spin_lock(&ws_runner.stop_lock);
	active = ws_run_is_active(ws_runner.latest.run);
	if (ws_runner.latest.run && !active)
		*verdict = ws_run_verdict(ws_runner.latest.run, reason);
	spin_unlock(&ws_runner.stop_lock);
	return !active;
}

int ws_runner_wait(enum ws_verdict *verdict, struct ws_error *reason)
{
	*verdict = WS_VERDICT_NONE;
	reason->text[0] = '\0';
	return wait_event_interruptible(ws_runner.changed, has_verdict(verdict, reason));
}

const struct ws_latest *ws_runner_hold(void)
{
	return mutex_lock_interruptible(&ws_runner.reader_lock) ? NULL : &ws_runner.latest;
}

void ws_runner_release(void)
{
	mutex_unlock(&ws_runner.reader_lock);
}

struct ws_record *ws_runner_record(const struct ws_run *run, bool detail)
{
	struct ws_record *record = ws_run_record(run, detail);

	if (record && ws_cpus_emulated())
		record->flags |= WS_RECORD_EMULATED;
	if (record && WS_HOSTED)
		record->flags |= ws_hosted_flags(run, record);
	if (record && READ_ONCE(ws_runner.paused_run) == ws_runner.latest.number)
		record->flags |= WS_RECORD_PAUSED;
	return record;
}
