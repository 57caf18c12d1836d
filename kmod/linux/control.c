// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/module/wsbench/control: one write is one command. It is in sysfs because
 * lockdown refuses every write to debugfs.
 */
#include "wsbench.h"

#include <linux/fs.h>
#include <linux/sysfs.h>

#include "compat.h"

#define WS_SPACES " \t\r\n"

static int run_command(char *line, struct file *file, struct ws_error *error)
{
	struct ws_span verb = { line, strcspn(line, WS_SPACES) };
	const char *words = skip_spaces(line + verb.length);

	if (ws_span_is(verb, "start"))
		return ws_command_start(words, file, error);
	if (ws_span_is(verb, "arm"))
		return ws_command_arm(words, file, error);
	if (ws_span_is(verb, "stop") && !*words)
		return ws_command_stop(error);
	if (ws_span_is(verb, "reset") && !*words)
		return ws_command_reset(error);
	if (ws_span_is(verb, "claim"))
		return ws_claim_begin(words, file, error);
	return ws_fail(
		error, -EINVAL,
		"control: \"%.40s\": must be start or arm, with any NAME=VALUE; stop; or reset",
		line);
}

/* sysfs gives us a copy with a NUL after it, and cuts a longer write at PAGE_SIZE. */
static ssize_t control_write(struct file *file, struct kobject *kobj, WS_BIN_ATTRIBUTE *attribute,
			     char *buffer, loff_t offset, size_t count)
{
	struct ws_error error;
	int err;

	if (count >= PAGE_SIZE)
		err = ws_fail(&error, -E2BIG, "control: must be under %lu bytes", PAGE_SIZE);
	else if (memchr(buffer, '\0', count))
		err = ws_fail(&error, -EINVAL, "control: must be text, without NUL bytes");
	else
		err = run_command(strim(buffer), file, &error);
	return ws_answer_request(err, &error) ?: (ssize_t)count;
}

/* flock(1) opens its file for reading, which sysfs allows only if there is something to read. */
static ssize_t control_read(struct file *file, struct kobject *kobj, WS_BIN_ATTRIBUTE *attribute,
			    char *buffer, loff_t offset, size_t count)
{
	static const char commands[] = "start arm stop reset\n";

	return memory_read_from_buffer(buffer, count, &offset, commands, sizeof(commands) - 1);
}

const BIN_ATTR_ADMIN_RW(control, 0);
