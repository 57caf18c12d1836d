// SPDX-License-Identifier: GPL-2.0
/* wsbench top: live rates for each queue of the loaded module. It only reads, and takes no lock. */
#include "commands/table.h"
#include "view/reports.h"

WS_OWN_OPTION(delay, "delay", 'd', "SECONDS", "the time between frames, from 0.01 to 3600 (1)");
WS_OWN_OPTION(frames, "frames", 'n', "COUNT", "stop after this many frames");
WS_OWN_OPTION(queues, "queues", 0, "FIRST-LAST", "show only these queues");

static int read_delay(struct ws_top_request *request, const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= 0.01 && seconds <= 3600))
		return ws_complain(WS_EXIT_USAGE, "--delay %s: must be from 0.01 to 3600 seconds",
				   text);
	request->delay_ns = (u64)(seconds * NSEC_PER_SEC);
	return 0;
}

static int read_queues(struct ws_top_request *request, const char *text)
{
	const char *dash = strchr(text, '-');
	u64 first, last;

	if (!ws_parse_number((struct ws_span){ text, strcspn(text, "-") }, &first) ||
	    !ws_parse_number(ws_span_of(dash ? dash + 1 : text), &last) || first > last ||
	    last >= WS_MAX_WORKERS)
		return ws_complain(WS_EXIT_USAGE,
				   "--queues %s: must be a range like 8-15, below %d", text,
				   WS_MAX_WORKERS);
	request->first = first;
	request->last = last;
	return 0;
}

static int top_command(const struct ws_args *args)
{
	struct ws_top_request request = { .frames = U64_MAX, .last = WS_MAX_WORKERS - 1 };
	const char *queues = ws_args_get(args, &queues_option);
	int status;

	status = read_delay(&request, ws_args_get(args, &delay_option) ?: "1");
	status = status ?: ws_args_number(args, &frames_option, 1, U32_MAX, &request.frames);
	if (!status && queues)
		status = read_queues(&request, queues);
	return status ?: ws_show_top(&request);
}

const struct ws_command ws_top_command = {
	.name = "top",
	.summary = "show live rates for each queue of the loaded module",
	.details = "On a terminal it fits the window, adding up neighbouring queues if it must.\n"
		   "Into a pipe it prints every queue, with an empty line after each frame.",
	.options = { &delay_option, &frames_option, &queues_option },
	.run = top_command,
};
