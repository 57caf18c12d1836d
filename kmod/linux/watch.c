// SPDX-License-Identifier: GPL-2.0
/*
 * Watching over the run: a periodic check, and stopping it if one of its CPUs goes offline
 * or the module is unloaded.
 *
 * A CPU goes offline with the hotplug lock held, and a worker may need that lock to open a
 * perf counter. So the hotplug callback takes only stop_lock, and waits for nothing.
 */
#include "runner.h"

#include <linux/cpuhotplug.h>
#include <linux/cpumask.h>
#include <linux/workqueue.h>

static enum cpuhp_state hotplug_state;

static void watch_run(struct work_struct *work);

/* The queue is unbound, so that the work does not depend on any one CPU. */
static struct workqueue_struct *watch_queue;
static DECLARE_DELAYED_WORK(watch_work, watch_run);

/*
 * The CPUs that have gone offline since the last run was created, and whether the module is
 * being unloaded. Both are under stop_lock. They must be remembered, because either can happen
 * after a run is created and before it is published.
 */
static struct cpumask departed;
static bool closing;

void ws_stop_if_disturbed(void)
{
	char reason[32];
	unsigned int cpu;

	lockdep_assert_held(&ws_runner.stop_lock);
	if (!ws_runner.latest.run)
		return;
	if (closing)
		ws_run_stop(ws_runner.latest.run, "the module was unloaded");
	for_each_cpu(cpu, &departed) {
		if (ws_cpu_set_has(&ws_run_config(ws_runner.latest.run)->cpus, cpu)) {
			snprintf(reason, sizeof(reason), "CPU %u went offline", cpu);
			ws_run_stop(ws_runner.latest.run, reason);
		}
	}
}

/*
 * Stop a run that uses @cpu. Otherwise the scheduler would silently move its workers, and
 * their figures would mislead.
 */
static int cpu_leaving(unsigned int cpu)
{
	spin_lock(&ws_runner.stop_lock);
	cpumask_set_cpu(cpu, &departed);
	ws_stop_if_disturbed();
	spin_unlock(&ws_runner.stop_lock);
	return 0;
}

void ws_runner_close(void)
{
	spin_lock(&ws_runner.stop_lock);
	closing = true;
	ws_stop_if_disturbed();
	spin_unlock(&ws_runner.stop_lock);
}

void ws_watch_later(void)
{
	queue_delayed_work(watch_queue, &watch_work, nsecs_to_jiffies(WS_WATCH_PERIOD_NS));
}

/* Check on the run, and do so again later for as long as it is active. */
static void watch_run(struct work_struct *work)
{
	mutex_lock(&ws_runner.reader_lock);
	if (ws_run_is_active(ws_runner.latest.run)) {
		ws_run_watch(ws_runner.latest.run);
		ws_watch_later();
	} else {
		ws_free_abandoned_graph();
	}
	mutex_unlock(&ws_runner.reader_lock);
}

/* Call this just before reading the topology for a new run. */
void ws_watch_forget_cpus(void)
{
	spin_lock(&ws_runner.stop_lock);
	cpumask_clear(&departed);
	spin_unlock(&ws_runner.stop_lock);
}

int ws_watch_init(void)
{
	int err;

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

void ws_watch_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_delayed_work_sync(&watch_work);
	destroy_workqueue(watch_queue);
}
