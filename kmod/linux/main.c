// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading. */
#include "wsbench.h"

#include <linux/module.h>

#include "base/version.h"
#include "hosted.h"
#include "memory.h"

static int __init ws_init(void)
{
	struct ws_error error;
	int err;

	if (WS_HOSTED)
		ws_hosted_init();
	err = ws_commands_init();
	if (err)
		return err;
	if (ws_parameters_autostart()) {
		err = ws_answer_request(ws_command_start("", NULL, &error), &error);
		if (err)
			goto exit_runner;
	}
	err = ws_upload_init();
	if (err)
		goto exit_runner;
	err = ws_control_init();
	if (err)
		goto exit_upload;

	/* This comes last and cannot fail, as an open debugfs file would outlive a failed load. */
	ws_debugfs_init();
	return 0;

exit_upload:
	ws_upload_exit();
exit_runner:
	ws_runner_close();
	ws_commands_exit();
	return err;
}

static void __exit ws_exit(void)
{
	/* Removing a file waits for its writers, and they may be waiting for the run. */
	ws_runner_close();
	ws_control_exit();
	ws_upload_exit();
	ws_debugfs_exit();
	ws_commands_exit();
	WARN(ws_memory_held(), pr_fmt("%lld bytes were never freed\n"), ws_memory_held());
}

module_init(ws_init);
module_exit(ws_exit);

MODULE_DESCRIPTION("Benchmark of work-stealing queues");
MODULE_LICENSE("GPL");
MODULE_VERSION(WS_VERSION);
