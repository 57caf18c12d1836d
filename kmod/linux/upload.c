// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/module/wsbench/graph: takes a graph, a page at a time, and gives it back.
 *
 * A write at offset 0 begins an upload, whose header gives its size. The write with
 * the last byte validates it, and only then does it replace the loaded graph. sysfs
 * does not say when a file is closed, so an upload that goes quiet is dropped.
 */
#include "wsbench.h"

#include <linux/fs.h>
#include <linux/mutex.h>
#include <linux/sysfs.h>
#include <linux/workqueue.h>

#include "compat.h"
#include "workloads/graph.h"

#define WS_UPLOAD_PATIENCE (10 * HZ)

static void drop_if_quiet(struct work_struct *work);

static DEFINE_MUTEX(upload_lock);
static DECLARE_DELAYED_WORK(quiet_work, drop_if_quiet);

static struct {
	struct ws_graph *graph;
	const struct file *writer; /* only ever compared */
	size_t bytes;
	size_t received;
	unsigned long deadline;
} upload;

static void drop_upload(void)
{
	ws_free(upload.graph, upload.bytes);
	upload.graph = NULL;
}

static void drop_if_quiet(struct work_struct *work)
{
	struct ws_error error;

	mutex_lock(&upload_lock);
	if (upload.graph && time_before(jiffies, upload.deadline)) {
		schedule_delayed_work(&quiet_work, HZ);
	} else if (upload.graph) {
		ws_answer_request(ws_fail(&error, -ETIMEDOUT,
					  "graph: only %zu of %zu bytes came: send it again",
					  upload.received, upload.bytes),
				  &error);
		drop_upload();
	}
	mutex_unlock(&upload_lock);
}

static int begin_upload(const struct file *file, const char *data, size_t count,
			struct ws_error *error)
{
	struct ws_graph header;
	int err;

	if (count < sizeof(header))
		return ws_fail(error, -EINVAL,
			       "graph: must be none, or what wsbench --graph sends");
	memcpy(&header, data, sizeof(header));
	err = ws_graph_check_header(&header, error);
	if (err)
		return err;

	drop_upload();
	upload.graph = ws_alloc_spread(header.bytes, U64_MAX, NULL);
	if (!upload.graph)
		return ws_fail(error, -ENOMEM, "graph: this machine cannot spare %llu bytes",
			       header.bytes);
	upload.writer = file;
	upload.bytes = header.bytes;
	upload.received = 0;
	schedule_delayed_work(&quiet_work, WS_UPLOAD_PATIENCE);
	return 0;
}

static int append(const char *data, size_t count, struct ws_error *error)
{
	int err;

	if (count > upload.bytes - upload.received)
		return ws_fail(error, -EFBIG, "graph: longer than the %zu bytes in its header",
			       upload.bytes);
	memcpy((char *)upload.graph + upload.received, data, count);
	upload.received += count;
	upload.deadline = jiffies + WS_UPLOAD_PATIENCE;
	if (upload.received < upload.bytes)
		return 0;

	err = ws_graph_check(upload.graph, upload.bytes, error);
	if (!err)
		err = ws_runner_set_graph(upload.graph, error);
	if (!err)
		upload.graph = NULL;
	return err;
}

static int receive(const struct file *file, const char *data, loff_t offset, size_t count,
		   struct ws_error *error)
{
	int err;

	if (!offset && sysfs_streq(data, "none"))
		return ws_runner_set_graph(NULL, error);
	if (!offset) {
		err = begin_upload(file, data, count, error);
		if (err)
			return err;
	}
	if (!upload.graph || upload.writer != file || upload.received != offset)
		return ws_fail(
			error, -EINVAL,
			"graph: byte %lld continues no upload: write in order, from one writer",
			offset);
	err = append(data, count, error);
	if (err)
		drop_upload();
	return err;
}

static ssize_t graph_write(struct file *file, struct kobject *kobj, WS_BIN_ATTRIBUTE *attribute,
			   char *buffer, loff_t offset, size_t count)
{
	struct ws_error error;
	int err;

	if (mutex_lock_interruptible(&upload_lock))
		return -ERESTARTSYS;
	err = receive(file, buffer, offset, count, &error);
	mutex_unlock(&upload_lock);
	return ws_answer_request(err, &error) ?: (ssize_t)count;
}

static ssize_t graph_read(struct file *file, struct kobject *kobj, WS_BIN_ATTRIBUTE *attribute,
			  char *buffer, loff_t offset, size_t count)
{
	const struct ws_latest *latest = ws_runner_hold();
	ssize_t copied = 0;

	if (!latest)
		return -ERESTARTSYS;
	if (latest->graph)
		copied = memory_read_from_buffer(buffer, count, &offset, latest->graph,
						 latest->graph->bytes);
	ws_runner_release();
	return copied;
}

const BIN_ATTR_ADMIN_RW(graph, 0);

void ws_upload_exit(void)
{
	cancel_delayed_work_sync(&quiet_work);
	drop_upload();
}
