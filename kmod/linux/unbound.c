// SPDX-License-Identifier: GPL-2.0
/* Sets an unbound workqueue up. The kernel lets modules set its attributes only through sysfs. */
#include "wsbench.h"

#include <linux/cpumask.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/namei.h>
#include <linux/workqueue.h>

#define WS_WORKQUEUES "/sys/devices/virtual/workqueue"

/* The kernel may keep some of the items waiting, so those that warm it up give up in the end. */
#define WS_WARM_UP_NS (200 * NSEC_PER_MSEC)
#define WS_WARM_UP_NAP_NS (500 * NSEC_PER_USEC)

static const char *scope_of(const struct ws_config *config)
{
	return ws_param_word(&ws_params[WS_PARAM_affinity_scope], config->affinity_scope);
}

/* filp_open() would take sysfs's lock against freezing, which a writer of control holds already. */
static int open_file(struct file **file, const char *folder, const char *name, int flags)
{
	struct file *opened;
	struct path path;
	char text[96];
	int err;

	snprintf(text, sizeof(text), WS_WORKQUEUES "/%s/%s", folder, name);
	err = kern_path(text, LOOKUP_FOLLOW, &path);
	if (err)
		return err;
	opened = dentry_open(&path, flags, current_cred());
	path_put(&path);
	if (!IS_ERR(opened))
		*file = opened;
	return PTR_ERR_OR_ZERO(opened);
}

int ws_unbound_open(struct ws_unbound_files *files, const char *name,
		    const struct ws_config *config, struct ws_error *error)
{
	int err;

	err = open_file(&files->allowed, ".", "cpumask", O_RDONLY) ?:
		      open_file(&files->cpumask, name, "cpumask", O_WRONLY);
	if (err)
		return ws_fail(error, err, "deque=workqueue-unbound: cannot write in %s: error %d",
			       WS_WORKQUEUES, -err);
	if (open_file(&files->scope, name, "affinity_scope", O_RDWR) && config->affinity_scope)
		return ws_fail(error, -EINVAL,
			       "affinity_scope=%s: scopes came with Linux 6.6; must be default",
			       scope_of(config));
#ifndef WS_HAVE_CACHE_SHARD
	if (!strcmp(scope_of(config), "cache_shard"))
		return ws_fail(error, -EINVAL,
			       "affinity_scope=cache_shard: this kernel lacks it; try cache");
#endif
	return 0;
}

static int write_text(struct file *file, const char *text)
{
	return min_t(ssize_t, kernel_write(file, text, strlen(text), &(loff_t){ 0 }), 0);
}

struct scratch {
	struct cpumask allowed;
	char text[PAGE_SIZE];
};

static int read_text(struct file *file, struct scratch *scratch)
{
	memset(scratch->text, 0, sizeof(scratch->text));
	return min_t(ssize_t,
		     kernel_read(file, scratch->text, sizeof(scratch->text) - 1, &(loff_t){ 0 }),
		     0);
}

/* The file holds a scope's name, or says what the default is, as in "default (cache)". */
static u32 read_scope(struct file *file, struct scratch *scratch)
{
	const struct ws_param *param = &ws_params[WS_PARAM_affinity_scope];
	struct ws_span name;

	if (read_text(file, scratch))
		return 0;
	name.at = strchr(scratch->text, '(') ? strchr(scratch->text, '(') + 1 : scratch->text;
	name.length = strcspn(name.at, ")\n");
	for (u32 scope = 0; ws_param_word(param, scope); scope++) {
		if (ws_span_is(name, ws_param_word(param, scope)))
			return scope;
	}
	return 0;
}

/* The kernel would silently leave out any of @cpus that unbound workqueues may not use. */
static int write_cpus(const struct ws_unbound_files *files, const struct cpumask *cpus,
		      struct scratch *scratch, struct ws_limits *limits)
{
	const int err = read_text(files->allowed, scratch) ?:
				cpumask_parse(scratch->text, &scratch->allowed);

	if (err)
		return err;
	if (!cpumask_subset(cpus, &scratch->allowed))
		ws_limits_stop(limits, "cpus: unbound workqueues may use only CPUs %*pbl",
			       cpumask_pr_args(&scratch->allowed));
	snprintf(scratch->text, sizeof(scratch->text), "%*pb", cpumask_pr_args(cpus));
	return write_text(files->cpumask, scratch->text);
}

u32 ws_unbound_write(const struct ws_unbound_files *files, const struct ws_config *config,
		     const struct cpumask *cpus, struct ws_limits *limits)
{
	struct scratch *scratch = ws_limits_alloc(limits, sizeof(*scratch), WS_ANY_NODE);
	u32 scope;
	int err;

	if (!scratch)
		return 0;
	err = write_cpus(files, cpus, scratch, limits);
	if (!err && files->scope)
		err = write_text(files->scope, scope_of(config));
	if (err)
		ws_limits_stop(limits, "the kernel refused the workqueue's attributes: error %d",
			       -err);
	scope = files->scope ? read_scope(files->scope, scratch) : 0;
	ws_free(scratch, sizeof(*scratch));
	return scope;
}

struct warm_up {
	atomic_t missing;
	u64 deadline_ns;
	struct ws_limits *limits;
	struct warm_up_item {
		struct work_struct work;
		struct warm_up *all;
	} items[];
};

/* An item keeps its worker until all the others have one. */
static void hold_worker(struct work_struct *work)
{
	struct warm_up *all = container_of(work, struct warm_up_item, work)->all;

	atomic_dec(&all->missing);
	while (atomic_read(&all->missing) && ws_now_ns() < all->deadline_ns &&
	       !ws_limits_stopped(all->limits))
		ws_limits_sleep(all->limits, WS_WARM_UP_NAP_NS);
}

void ws_unbound_warm_up(struct workqueue_struct *queue, const struct cpumask *cpus,
			struct ws_limits *limits)
{
	const size_t bytes = sizeof(struct warm_up) +
			     cpumask_weight(cpus) * sizeof(struct warm_up_item);
	struct warm_up *all = ws_limits_alloc(limits, bytes, WS_ANY_NODE);
	struct warm_up_item *item;
	unsigned int cpu;

	if (!all)
		return;
	atomic_set(&all->missing, cpumask_weight(cpus));
	all->deadline_ns = ws_now_ns() + WS_WARM_UP_NS;
	all->limits = limits;
	item = all->items;
	for_each_cpu(cpu, cpus) {
		item->all = all;
		INIT_WORK(&item->work, hold_worker);
		queue_work_on(cpu, queue, &item++->work);
	}
	flush_workqueue(queue);
	ws_free(all, bytes);
}

static void close_file(struct file *file)
{
	if (file)
		fput(file);
}

void ws_unbound_close(struct ws_unbound_files *files)
{
	close_file(files->allowed);
	close_file(files->cpumask);
	close_file(files->scope);
}
