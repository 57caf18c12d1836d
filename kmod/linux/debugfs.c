// SPDX-License-Identifier: GPL-2.0
/*
 * The files in /sys/kernel/debug/wsbench. All are read-only, so they work under lockdown. The
 * first read of a file makes its whole text, so the text never mixes two moments.
 */
#include "wsbench.h"

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#include "queues/designs.h"
#include "report/debugfs.h"
#include "workloads/graph.h"

/* Prints one file, under ws_runner_hold(). Only a queue's file uses @index. */
typedef int ws_printer(const struct ws_latest *latest, u32 index, struct ws_text *text);

struct ws_text_file {
	const char *name;
	umode_t mode;
	ws_printer *print;
	size_t bytes_per_row; /* a guess at how the text grows with each thread */
};

static DEFINE_MUTEX(tree_lock);
static struct dentry *root, *queues;
static struct dentry *queue_folders[WS_MAX_WORKERS];
static u32 nr_folders, nr_wanted;

static int print_record(const struct ws_run *run, struct ws_text *text,
			void (*report)(const struct ws_record *, struct ws_text *))
{
	struct ws_record *record = run ? ws_runner_record(run, false) : NULL;

	if (run && !record)
		return -ENOMEM;
	report(record, text);
	ws_record_free(record);
	return 0;
}

static int print_stats(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	return print_record(latest->run, text, ws_report_stats);
}

static int print_threads(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	return print_record(latest->run, text, ws_report_threads);
}

static int print_queue(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	struct ws_row *row;

	/* The folder may be left from the previous run, and about to be removed. */
	if (!latest->run || index >= ws_run_config(latest->run)->workers)
		return -ENOENT;
	row = ws_alloc(sizeof(*row), WS_ANY_NODE, NULL);
	if (!row)
		return -ENOMEM;
	ws_run_row(latest->run, index, row);
	ws_report_row(row, ws_run_groups(latest->run), &ws_run_config(latest->run)->events, text);
	ws_free(row, sizeof(*row));
	return 0;
}

static int print_total(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	struct ws_counters total;
	u32 groups;
	int err;

	err = ws_total_read(latest->run, &total, &groups);
	if (!err)
		ws_report_counters(&total, groups, text);
	return err;
}

/* This must work even if the record cannot be allocated, since it reports a lack of memory. */
static int print_status(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	struct ws_error reason = {}, refusal;
	struct ws_status status = {
		.run = latest->number,
		.reason = reason.text,
		.error = refusal.text,
	};
	struct ws_record *record = NULL;
	u64 held = ws_memory_held();

	ws_last_refusal(&refusal);
	if (latest->run) {
		status.state = ws_run_state(latest->run);
		if (status.state == WS_STATE_DONE)
			status.verdict = ws_run_verdict(latest->run, &reason);
		record = ws_runner_record(latest->run, false);
	}
	ws_report_status(&status, record, text);
	ws_record_free(record);
	ws_text_printf(text, "memory_bytes %llu\n", held);
	if (latest->graph)
		ws_text_printf(text, "graph %016llx\n", latest->graph->hash);
	return 0;
}

static int print_config(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	if (latest->run) {
		ws_config_print(ws_run_config(latest->run), text);
		ws_text_printf(text, "\n");
	}
	return 0;
}

static void print_region(void *text, const struct ws_region *region)
{
	ws_report_region(region, text);
}

static int print_layout(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	if (latest->run)
		ws_run_layout(latest->run, print_region, text);
	return 0;
}

static int print_custom(const struct ws_latest *latest, u32 index, struct ws_text *text)
{
	for (u32 i = WS_DESIGN_custom; i < WS_MAX_DESIGNS && ws_designs[i]; i++)
		ws_text_printf(text, "%s %s%s\n", ws_designs[i]->name, ws_designs[i]->hash,
			       ws_designs[i]->traits & WS_HAS_HALF ? " batch" : "");
	return 0;
}

static const struct ws_text_file text_files[] = {
	{ "custom", 0444, print_custom, 0 },   { "stats", 0444, print_stats, 128 },
	{ "total", 0444, print_total, 0 },     { "status", 0444, print_status, 0 },
	{ "config", 0444, print_config, 0 },   { "threads", 0400, print_threads, 48 },
	{ "layout", 0400, print_layout, 512 },
};

/* If the text was cut, seq_file calls again with a larger buffer. */
static int show(struct seq_file *file, ws_printer *print, u32 index)
{
	const struct ws_latest *latest = ws_runner_hold();
	char *buffer;
	const size_t size = seq_get_buf(file, &buffer);
	struct ws_text text;
	int err;

	if (!latest)
		return -ERESTARTSYS;
	text = ws_text_in(buffer, size);
	err = print(latest, index, &text);
	ws_runner_release();
	seq_commit(file, text.length < size ? (int)text.length : -1);
	return err;
}

static int text_show(struct seq_file *file, void *unused)
{
	const struct ws_text_file *which = file->private;

	return show(file, which->print, 0);
}

/* Start with a large buffer, or seq_file would take a new record each time that it doubled it. */
static int text_open(struct inode *inode, struct file *file)
{
	const struct ws_text_file *which = inode->i_private;
	const size_t rows = READ_ONCE(nr_wanted) + WS_MAX_PRODUCERS;

	return single_open_size(file, text_show, inode->i_private,
				4 * PAGE_SIZE + rows * which->bytes_per_row);
}

static const struct file_operations text_fops = {
	.owner = THIS_MODULE,
	.open = text_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};

static int queue_show(struct seq_file *file, void *unused)
{
	return show(file, print_queue, (struct dentry **)file->private - queue_folders);
}
DEFINE_SHOW_ATTRIBUTE(queue);

static int wait_show(struct seq_file *file, void *unused)
{
	enum ws_verdict verdict;
	struct ws_error reason;
	struct ws_text text = WS_LOCAL_TEXT(sizeof("aborted: ") + WS_ERROR_SIZE);
	int err;

	err = ws_runner_wait(&verdict, &reason);
	if (err)
		return err;
	ws_report_verdict(verdict, reason.text, &text);
	seq_puts(file, text.buffer);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(wait);

static int record_open(struct inode *inode, struct file *file)
{
	const struct ws_latest *latest = ws_runner_hold();
	int err = -ENODATA;

	if (!latest)
		return -ERESTARTSYS;
	if (latest->run) {
		file->private_data = ws_runner_record(latest->run, true);
		err = file->private_data ? 0 : -ENOMEM;
	}
	ws_runner_release();
	return err;
}

static ssize_t record_read(struct file *file, char __user *buffer, size_t count, loff_t *offset)
{
	const struct ws_record *record = file->private_data;

	return simple_read_from_buffer(buffer, count, offset, record, record->bytes);
}

static int record_release(struct inode *inode, struct file *file)
{
	ws_record_free(file->private_data);
	return 0;
}

static const struct file_operations record_fops = {
	.owner = THIS_MODULE,
	.open = record_open,
	.read = record_read,
	.llseek = default_llseek,
	.release = record_release,
};

static void update_folders(void)
{
	struct dentry **folder;
	char name[12];

	lockdep_assert_held(&tree_lock);
	if (IS_ERR_OR_NULL(queues))
		return;
	while (nr_folders > nr_wanted) {
		debugfs_remove(queue_folders[--nr_folders]);
		cond_resched();
	}
	while (nr_folders < nr_wanted) {
		snprintf(name, sizeof(name), "%u", nr_folders);
		folder = &queue_folders[nr_folders++];
		*folder = debugfs_create_dir(name, queues);
		debugfs_create_file("stats", 0444, *folder, folder, &queue_fops);
		cond_resched();
	}
}

void ws_debugfs_set_queues(u32 count)
{
	mutex_lock(&tree_lock);
	WRITE_ONCE(nr_wanted, count);
	update_folders();
	mutex_unlock(&tree_lock);
}

void ws_debugfs_init(void)
{
	const struct ws_text_file *file;

	root = debugfs_create_dir(KBUILD_MODNAME, NULL);
	if (IS_ERR(root))
		pr_warn("debugfs is not available (%pe), so no result can be read\n", root);
	for (file = text_files; file < text_files + ARRAY_SIZE(text_files); file++)
		debugfs_create_file(file->name, file->mode, root, (void *)file, &text_fops);
	debugfs_create_file("wait", 0444, root, NULL, &wait_fops);
	debugfs_create_file("record", 0400, root, NULL, &record_fops);
	ws_claim_create_file(root);

	/* A command takes the claim's lock and then this one, so do not hold it any earlier. */
	mutex_lock(&tree_lock);
	queues = debugfs_create_dir("queues", root);
	update_folders();
	mutex_unlock(&tree_lock);
}

void ws_debugfs_exit(void)
{
	debugfs_remove(root);
}
