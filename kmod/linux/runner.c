// SPDX-License-Identifier: GPL-2.0
/*
 * The module's one run: creating it, stopping it, waiting for it and replacing it.
 *
 * Three locks, outermost first. Changing @latest takes all three, so any one of
 * them keeps it still.
 *
 *   command_lock  one command at a time; never held while waiting for a run
 *   reader_lock   for the files' readers; it also covers total.c
 *   stop_lock     for all that must work whatever else is going on
 *
 * A CPU leaves with the hotplug lock held, and a worker may need that lock to open
 * a perf counter. So the hotplug callback takes only stop_lock, and waits for nothing.
 */
#include "wsbench.h"

#include <linux/cpuhotplug.h>
#include <linux/cpumask.h>
#include <linux/mutex.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "workloads/graph.h"

static DEFINE_MUTEX(command_lock);
static DEFINE_MUTEX(reader_lock);
static DEFINE_SPINLOCK(stop_lock);
static DECLARE_WAIT_QUEUE_HEAD(run_changed);

static struct ws_latest latest;
static enum cpuhp_state hotplug_state;

static void watch_run(struct work_struct *work);

/* The queue is unbound, so that the work does not depend on any one CPU. */
static struct workqueue_struct *watch_queue;
static DECLARE_DELAYED_WORK(watch_work, watch_run);

/* Under command_lock. */
static struct {
	const struct file *writer; /* only ever compared */
	u64 run;		   /* the number of the last run that @writer made */
	struct ws_graph *graph;	   /* the one that was set aside */
} claim;

/* Under reader_lock. The graph of a claim that has ended, until no run can be using it. */
static struct ws_graph *abandoned_graph;

/* Under stop_lock. They are remembered because a run is created before it is published. */
static struct cpumask departed;
static bool closing;

static bool is_active(const struct ws_run *run)
{
	return run && ws_run_state(run) != WS_STATE_DONE;
}

static int fail_on_signal(struct ws_error *error)
{
	return ws_fail(error, -EINTR, "interrupted by a signal");
}

static int fail_on_memory(struct ws_error *error)
{
	return ws_fail(error, -ENOMEM, "this machine has too little free memory");
}

static int fail_as_busy(struct ws_error *error)
{
	return ws_fail(error, -EBUSY, "run %llu is armed or running: wait for it, or write stop",
		       latest.number);
}

static void stop_if_disturbed(void)
{
	char reason[32];
	unsigned int cpu;

	lockdep_assert_held(&stop_lock);
	if (!latest.run)
		return;
	if (closing)
		ws_run_stop(latest.run, "the module was unloaded");
	for_each_cpu(cpu, &departed) {
		if (ws_cpu_set_has(&ws_run_config(latest.run)->cpus, cpu)) {
			snprintf(reason, sizeof(reason), "CPU %u went offline", cpu);
			ws_run_stop(latest.run, reason);
		}
	}
}

/* The scheduler would move the CPU's workers silently, and their figures would mislead. */
static int cpu_leaving(unsigned int cpu)
{
	spin_lock(&stop_lock);
	cpumask_set_cpu(cpu, &departed);
	stop_if_disturbed();
	spin_unlock(&stop_lock);
	return 0;
}

static void wake_waiters(void *unused)
{
	wake_up_all(&run_changed);
}

static void free_graph(struct ws_graph *graph)
{
	if (graph)
		ws_free(graph, graph->bytes);
}

static void free_abandoned_graph(void)
{
	lockdep_assert_held(&reader_lock);
	free_graph(abandoned_graph);
	abandoned_graph = NULL;
}

static void watch_later(void)
{
	queue_delayed_work(watch_queue, &watch_work, nsecs_to_jiffies(WS_WATCH_PERIOD_NS));
}

/* This repeats for as long as a run is active. */
static void watch_run(struct work_struct *work)
{
	mutex_lock(&reader_lock);
	if (is_active(latest.run)) {
		ws_run_watch(latest.run);
		watch_later();
	} else {
		free_abandoned_graph();
	}
	mutex_unlock(&reader_lock);
}

static int create_run(struct ws_run **run, const char *words, struct ws_error *error)
{
	struct ws_topology *topology;
	struct ws_host host = {
		.graph = latest.graph,
		.started = ws_thread_share_cpu,
		.changed = wake_waiters,
	};
	struct ws_config *config;
	int err;

	config = ws_alloc(sizeof(*config), WS_ANY_NODE, NULL);
	if (!config)
		return fail_on_memory(error);
	ws_parameters_copy(config);
	err = ws_config_apply(config, words, error);
	if (err)
		goto free_config;

	spin_lock(&stop_lock);
	cpumask_clear(&departed);
	spin_unlock(&stop_lock);
	topology = ws_topology_read();
	if (!topology) {
		err = fail_on_memory(error);
		goto free_config;
	}
	host.topology = topology;
	err = ws_run_create(run, config, &host, error);
	ws_topology_free(topology);
free_config:
	ws_free(config, sizeof(*config));
	return err;
}

/* Replace the last run by an armed one. A refusal leaves the last run's results as they were. */
static int replace_run(const char *words, const struct file *writer, struct ws_error *error)
{
	struct ws_run *old = latest.run, *run = NULL;
	int err;

	lockdep_assert_held(&command_lock);
	if (is_active(old))
		return fail_as_busy(error);
	mutex_lock(&reader_lock);
	err = ws_total_retire(old);
	mutex_unlock(&reader_lock);
	if (err)
		return fail_on_memory(error);
	err = create_run(&run, words, error);
	if (err)
		return err;

	mutex_lock(&reader_lock);
	spin_lock(&stop_lock);
	latest.run = run;
	latest.number++;
	stop_if_disturbed();
	spin_unlock(&stop_lock);
	ws_total_begin();
	mutex_unlock(&reader_lock);

	if (writer && writer == claim.writer)
		claim.run = latest.number;
	watch_later();
	ws_run_destroy(old);
	ws_debugfs_set_queues(ws_run_config(run)->workers);
	return 0;
}

int ws_runner_start(const char *words, const struct file *writer, struct ws_error *error)
{
	int err = 0;

	if (mutex_lock_interruptible(&command_lock))
		return fail_on_signal(error);
	if (*words || !latest.run || ws_run_state(latest.run) != WS_STATE_ARMED)
		err = replace_run(words, writer, error);
	if (!err)
		ws_run_start(latest.run);
	mutex_unlock(&command_lock);
	return err;
}

static bool is_done(u64 number)
{
	bool done;

	spin_lock(&stop_lock);
	done = latest.number != number || !is_active(latest.run);
	spin_unlock(&stop_lock);
	return done;
}

/* True once run @number is past its set-up. If it is over as well, @err and @error say why. */
static bool is_set_up(u64 number, int *err, struct ws_error *error)
{
	struct ws_error reason;
	bool set_up = true;

	spin_lock(&stop_lock);
	if (latest.number != number)
		*err = ws_fail(error, -ECANCELED, "run %llu was stopped and replaced", number);
	else if (is_active(latest.run))
		set_up = ws_run_ready(latest.run);
	else if (ws_run_verdict(latest.run, &reason) != WS_VERDICT_OK)
		*err = ws_fail(error, -ECANCELED, "%s", reason.text);
	spin_unlock(&stop_lock);
	return set_up;
}

static void stop_run(u64 number, const char *reason)
{
	spin_lock(&stop_lock);
	if (latest.run && latest.number == number)
		ws_run_stop(latest.run, reason);
	spin_unlock(&stop_lock);
}

int ws_runner_arm(const char *words, const struct file *writer, struct ws_error *error)
{
	u64 number;
	int err;

	if (mutex_lock_interruptible(&command_lock))
		return fail_on_signal(error);
	err = replace_run(words, writer, error);
	number = latest.number;
	mutex_unlock(&command_lock);
	if (err)
		return err;
	if (!wait_event_interruptible(run_changed, is_set_up(number, &err, error)))
		return err;

	/* An armed run has no time-out, and its caller will not start this one. */
	stop_run(number, "interrupted during set-up");
	return fail_on_signal(error);
}

int ws_runner_stop(struct ws_error *error)
{
	u64 number;

	spin_lock(&stop_lock);
	number = latest.number;
	spin_unlock(&stop_lock);
	stop_run(number, "stopped on request");
	return wait_event_interruptible(run_changed, is_done(number)) ? fail_on_signal(error) : 0;
}

static bool has_verdict(enum ws_verdict *verdict, struct ws_error *reason)
{
	bool active;

	spin_lock(&stop_lock);
	active = is_active(latest.run);
	if (latest.run && !active)
		*verdict = ws_run_verdict(latest.run, reason);
	spin_unlock(&stop_lock);
	return !active;
}

int ws_runner_wait(enum ws_verdict *verdict, struct ws_error *reason)
{
	*verdict = WS_VERDICT_NONE;
	reason->text[0] = '\0';
	return wait_event_interruptible(run_changed, has_verdict(verdict, reason));
}

const struct ws_latest *ws_runner_hold(void)
{
	return mutex_lock_interruptible(&reader_lock) ? NULL : &latest;
}

void ws_runner_release(void)
{
	mutex_unlock(&reader_lock);
}

struct ws_record *ws_runner_record(const struct ws_run *run, bool detail)
{
	struct ws_record *record = ws_run_record(run, detail);

	if (record && ws_cpus_emulated())
		record->flags |= WS_RECORD_EMULATED;
	return record;
}

int ws_runner_reset(struct ws_error *error)
{
	int err;

	if (!ws_runner_hold())
		return fail_on_signal(error);
	err = ws_total_reset(latest.run);
	ws_runner_release();
	return err ? fail_on_memory(error) : 0;
}

/* Gives the graph that @graph replaces. */
static struct ws_graph *exchange_graph(struct ws_graph *graph)
{
	lockdep_assert_held(&command_lock);
	mutex_lock(&reader_lock);
	spin_lock(&stop_lock);
	swap(latest.graph, graph);
	spin_unlock(&stop_lock);
	if (!is_active(latest.run))
		free_abandoned_graph();
	mutex_unlock(&reader_lock);
	return graph;
}

int ws_runner_set_graph(struct ws_graph *graph, struct ws_error *error)
{
	int err = 0;

	if (mutex_lock_interruptible(&command_lock))
		return fail_on_signal(error);
	if (is_active(latest.run))
		err = fail_as_busy(error);
	else
		free_graph(exchange_graph(graph));
	mutex_unlock(&command_lock);
	return err;
}

int ws_runner_claim(const struct file *writer, struct ws_error *error)
{
	int err = 0;

	if (mutex_lock_interruptible(&command_lock))
		return fail_on_signal(error);
	if (is_active(latest.run)) {
		err = fail_as_busy(error);
	} else {
		claim.writer = writer;
		claim.run = 0;
		claim.graph = exchange_graph(NULL);
	}
	mutex_unlock(&command_lock);
	return err;
}

/* The caller may be a process that was killed, so no signal cuts this short. */
void ws_runner_unclaim(void)
{
	struct ws_graph *graph;
	u64 number;

	mutex_lock(&command_lock);
	number = claim.run;
	mutex_unlock(&command_lock);
	stop_run(number, "the process that started it has gone");
	wait_event_idle(run_changed, is_done(number));

	mutex_lock(&command_lock);
	graph = exchange_graph(claim.graph);
	claim.writer = NULL;
	claim.graph = NULL;

	/* Another process may have started a run on the claim's graph. */
	mutex_lock(&reader_lock);
	if (is_active(latest.run))
		swap(abandoned_graph, graph);
	mutex_unlock(&reader_lock);
	mutex_unlock(&command_lock);
	free_graph(graph);
}

int ws_runner_init(void)
{
	int err = ws_total_reset(NULL);

	if (err)
		return err;
	watch_queue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 1);
	if (!watch_queue)
		return -ENOMEM;
	err = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "wsbench:online", NULL, cpu_leaving);
	if (err < 0) {
		destroy_workqueue(watch_queue);
		return err;
	}
	hotplug_state = err;
	return 0;
}

void ws_runner_close(void)
{
	spin_lock(&stop_lock);
	closing = true;
	stop_if_disturbed();
	spin_unlock(&stop_lock);
}

void ws_runner_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_delayed_work_sync(&watch_work);
	destroy_workqueue(watch_queue);
	ws_run_destroy(latest.run);
	free_graph(abandoned_graph);
	free_graph(latest.graph);
}
