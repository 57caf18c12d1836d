// SPDX-License-Identifier: GPL-2.0
/*
 * A claim ties a program's use of the module to an open file, so that the module is
 * put back as it was found however the program ends.
 *
 * Commands come through sysfs, which does not say when a file is closed. debugfs
 * does, but takes no writes under lockdown. So a program opens the debugfs file
 * "claim", which by itself does nothing, and writes "claim FD" to the control file.
 */
#include "runner.h"

#include <linux/debugfs.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/seq_file.h>

/* Take this before any of the runner's locks. */
static DEFINE_MUTEX(claim_lock);
static struct dentry *claim_dentry;

/* The open claim file, or NULL if there is no claim. It is compared, but never dereferenced. */
static const struct file *holder;

/*
 * We hold a reference to the program's control file, so that its flock() stays in force until
 * the module has been put back as it was.
 */
static struct file *holder_control;

/* The graph that was loaded before the claim. Under command_lock. */
static struct ws_graph *graph_set_aside;

/* Set the loaded graph aside, and begin to note the runs that @writer makes. */
static int take_over(const struct file *writer, struct ws_error *error)
{
	int err = 0;

	if (mutex_lock_interruptible(&ws_runner.command_lock))
		return ws_fail_on_signal(error);
	if (ws_run_is_active(ws_runner.latest.run)) {
		err = ws_fail_as_busy(error);
	} else {
		ws_runner.claimant = writer;
		ws_runner.claimant_run = 0;
		graph_set_aside = ws_exchange_graph(NULL);
	}
	mutex_unlock(&ws_runner.command_lock);
	return err;
}

/*
 * Stop any run that the claim's holder made, and bring back the graph that was set aside. The
 * caller may be a process that was killed, so no signal cuts this short.
 */
static void give_back(void)
{
	struct ws_graph *graph;
	u64 number;

	mutex_lock(&ws_runner.command_lock);
	number = ws_runner.claimant_run;
	mutex_unlock(&ws_runner.command_lock);
	ws_stop_run(number, "the process that started it has gone");
	wait_event_idle(ws_runner.changed, ws_is_done(number));

	mutex_lock(&ws_runner.command_lock);
	graph = ws_exchange_graph(graph_set_aside);
	ws_runner.claimant = NULL;
	graph_set_aside = NULL;

	/* Another process may have started a run on the claim's graph. */
	ws_abandon_graph(graph);
	mutex_unlock(&ws_runner.command_lock);
}

int ws_claim_begin(const char *descriptor, struct file *control, struct ws_error *error)
{
	struct file *file = NULL;
	unsigned int fd;
	int err;

	if (!kstrtouint(descriptor, 10, &fd))
		file = fget(fd);
	mutex_lock(&claim_lock);
	if (!file || file->f_path.dentry != claim_dentry)
		err = ws_fail(error, -EBADF,
			      "claim %.20s: must be an open descriptor of the debugfs file claim",
			      descriptor);
	else if (holder)
		err = ws_fail(error, -EBUSY, "the module is claimed: wait for that process to end");
	else
		err = take_over(control, error);
	if (!err) {
		WRITE_ONCE(holder, file);
		holder_control = get_file(control);
	}
	mutex_unlock(&claim_lock);
	if (file)
		fput(file);
	return err;
}

static int claim_show(struct seq_file *file, void *unused)
{
	seq_puts(file, READ_ONCE(holder) ? "claimed\n" : "free\n");
	return 0;
}

static int claim_open(struct inode *inode, struct file *file)
{
	return single_open(file, claim_show, NULL);
}

static int claim_release(struct inode *inode, struct file *file)
{
	if (READ_ONCE(holder) == file) {
		mutex_lock(&claim_lock);
		give_back();
		WRITE_ONCE(holder, NULL);
		fput(holder_control);
		mutex_unlock(&claim_lock);
	}
	return single_release(inode, file);
}

static const struct file_operations claim_fops = {
	.owner = THIS_MODULE,
	.open = claim_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = claim_release,
};

void ws_claim_create_file(struct dentry *folder)
{
	mutex_lock(&claim_lock);
	claim_dentry = debugfs_create_file("claim", 0400, folder, NULL, &claim_fops);
	mutex_unlock(&claim_lock);
}
