// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading. */
#include "runner.h"

#include <linux/module.h>
#include <linux/sysfs.h>

#include "base/version.h"
#include "hosted.h"

/* Free the run and the graph. No file may be able to reach them any more. */
static void free_runner(void)
{
	ws_watch_exit();
	ws_run_destroy(ws_runner.latest.run);
	ws_loaded_graph_exit();
}

static int __init ws_init(void)
{
	struct kobject *folder = &THIS_MODULE->mkobj.kobj;
	struct ws_error error;
	int err;

	if (WS_HOSTED)
		ws_hosted_init();
	err = ws_total_reset(NULL) ?: ws_watch_init();
	if (err)
		return err;
	if (ws_parameters_autostart()) {
		err = ws_answer_request(ws_command_start("", NULL, &error), &error);
		if (err)
			goto exit_runner;
	}
	err = sysfs_create_bin_file(folder, &bin_attr_graph);
	if (err)
		goto exit_runner;
	err = sysfs_create_bin_file(folder, &bin_attr_control);
	if (err)
		goto exit_upload;

	/* This comes last and cannot fail, as an open debugfs file would outlive a failed load. */
	ws_debugfs_init();
	return 0;

exit_upload:
	sysfs_remove_bin_file(folder, &bin_attr_graph);
	ws_upload_exit();
exit_runner:
	ws_runner_close();
	free_runner();
	return err;
}

static void __exit ws_exit(void)
{
	/* Removing a file waits for its writers, and they may be waiting for the run. */
	ws_runner_close();
	sysfs_remove_bin_file(&THIS_MODULE->mkobj.kobj, &bin_attr_control);
	sysfs_remove_bin_file(&THIS_MODULE->mkobj.kobj, &bin_attr_graph);
	ws_upload_exit();
	ws_debugfs_exit();
	free_runner();
	WARN(ws_memory_held(), pr_fmt("%lld bytes were never freed\n"), ws_memory_held());
}

module_init(ws_init);
module_exit(ws_exit);

MODULE_DESCRIPTION("Benchmark of work-stealing queues");
MODULE_LICENSE("GPL");
MODULE_VERSION(WS_VERSION);
