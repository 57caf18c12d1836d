// SPDX-License-Identifier: GPL-2.0
/* wsbench check: hunt for lost, doubled and corrupted tasks, and for hangs, in one queue. */
#include "commands/table.h"
#include "custom/queue.h"
#include "view/check.h"

/* @queues names the files of --queue, or is NULL. */
static int read_request(const struct ws_args *args, const char *queues,
			struct ws_check_request *request)
{
	const u64 known = BIT_ULL(WS_PARAM_deque) | BIT_ULL(WS_PARAM_size) |
			  BIT_ULL(WS_PARAM_seed) | BIT_ULL(WS_PARAM_timeout_ms);
	const struct ws_custom_queue *queue;
	struct ws_config config;
	struct ws_error error;

	if (ws_args_config(args, 0, &config))
		return WS_EXIT_USAGE;
	if (config.given & ~known)
		return ws_complain(WS_EXIT_USAGE,
				   "%s: check takes only deque, size, seed and timeout_ms",
				   ws_params[__ffs(config.given & ~known)].name);
	if (config.given & BIT_ULL(WS_PARAM_size) && config.size > WS_CHECK_MOST_SLOTS)
		return ws_complain(WS_EXIT_USAGE, "size=%llu: must be at most %d in a check",
				   config.size, WS_CHECK_MOST_SLOTS);
	if (!(config.given & BIT_ULL(WS_PARAM_deque)) &&
	    (!queues || ws_config_set(&config, "deque", queues, &error)))
		return ws_complain(WS_EXIT_USAGE, "check needs one --queue FILE, or deque=NAME");
	if (ws_config_refuse_workqueue(&config, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	queue = ws_custom_queue(config.deque);
	if (queue && !queue->source.path)
		return ws_complain(WS_EXIT_USAGE,
				   "deque=%s is in the module only: add --queue FILE", queue->name);
	*request = (struct ws_check_request){
		.design = config.deque,
		.slots = config.given & BIT_ULL(WS_PARAM_size) ? config.size : 0,
		.seed = config.seed,
		.timeout_ms = config.given & BIT_ULL(WS_PARAM_timeout_ms) ? config.timeout_ms :
									    WS_CHECK_TIMEOUT_MS,
	};
	return WS_EXIT_OK;
}

static int check_command(const struct ws_args *args)
{
	static struct ws_check_report report;
	struct ws_check_request request;
	char *queues __free(free) = NULL;
	int status;

	status = ws_args_queues(args, &queues) ?: read_request(args, queues, &request);
	status = status ?: ws_check_queue(&request, &report);
	if (status)
		return status;
	ws_print_check(&request, &report, stdout);
	return report.finding.trace.fault ? WS_EXIT_FAILED : WS_EXIT_OK;
}

const struct ws_command ws_check_command = {
	.name = "check",
	.operands = { "[deque=NAME] [size=N] [seed=N] [timeout_ms=N]", 0, INT_MAX },
	.summary = "hunt for lost, doubled and corrupted tasks, and for hangs, in a queue",
	.details = "It tries many interleavings on weak memory, and needs a C compiler.\n"
		   "It exits with 1 for a fault, and with 2 for code that it cannot see.\n"
		   "Try: wsbench check --queue mine.h",
	.options = { &ws_option_queue, &ws_option_queue_flags },
	.run = check_command,
};
