// SPDX-License-Identifier: GPL-2.0
/*
 * A claim ties a program's use of the module to an open file, so that the module is
 * put back as it was found however the program ends.
 *
 * Commands come through sysfs, which does not say when a file is closed. debugfs
 * does, but takes no writes under lockdown. So a program opens the debugfs file
 * "claim", which by itself does nothing, and writes "claim FD" to the control file.
 */
#include "wsbench.h"

#include <linux/debugfs.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/seq_file.h>

/* It is taken before the runner's locks. */
static DEFINE_MUTEX(claim_lock);
static struct dentry *claim_dentry;

/* The open claim file. It is only ever compared. */
static const struct file *holder;

/* Our reference keeps the program's flock() in force until everything has been put back. */
static struct file *holder_control;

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
		err = ws_runner_claim(control, error);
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
		ws_runner_unclaim();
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
