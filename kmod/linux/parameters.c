// SPDX-License-Identifier: GPL-2.0
/*
 * The module's parameters: one for each row of the engine's table, and autostart.
 * The kernel calls these setters and getters under kernel_param_lock(), from
 * before the module's init until after its exit.
 */
#include "wsbench.h"

#include <linux/module.h>
#include <linux/moduleparam.h>

static bool autostart = true;

static struct ws_config *settings(void)
{
	static struct ws_config config;
	static bool ready;

	if (!ready)
		ws_config_init(&config);
	ready = true;
	return &config;
}

static int set_autostart(const char *value, struct ws_error *error)
{
	struct ws_span word = ws_span_of(value);

	if (word.length && value[word.length - 1] == '\n')
		word.length--;
	if (ws_span_is(word, "1") || ws_span_is(word, "auto"))
		autostart = true;
	else if (ws_span_is(word, "0"))
		autostart = false;
	else
		return ws_fail(error, -EINVAL, "autostart=%.*s: must be 1 or 0",
			       min_t(int, word.length, 48), value);
	return 0;
}

static int set_parameter(const char *value, const struct kernel_param *kp)
{
	struct ws_error error;
	int err;

	if (!value)
		value = "";

	/* sysfs cuts a longer write at this length, and what is left might still parse. */
	if (strlen(value) >= PAGE_SIZE)
		err = ws_fail(&error, -E2BIG, "%s: must be under %lu bytes", kp->name, PAGE_SIZE);
	else if (kp->arg)
		err = ws_config_set(settings(), kp->name, value, &error);
	else
		err = set_autostart(value, &error);
	return ws_answer_request(err, &error);
}

static int get_parameter(char *buffer, const struct kernel_param *kp)
{
	struct ws_text text = ws_text_in(buffer, PAGE_SIZE);

	if (kp->arg)
		ws_param_print(kp->arg, settings(), &text);
	else
		ws_text_printf(&text, "%d", autostart);
	ws_text_printf(&text, "\n");
	return text.length < text.size ? text.length : -EFBIG;
}

/* NOARG lets a name without a value reach our setter, which explains what is wrong with it. */
static const struct kernel_param_ops parameter_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_parameter,
	.get = get_parameter,
};

#define WS_PARAM(name, meaning, ...)                                                      \
	module_param_cb(name, &parameter_ops, (void *)&ws_params[WS_PARAM_##name], 0644); \
	MODULE_PARM_DESC(name, meaning);
#include "config/param_table.h"

module_param_cb(autostart, &parameter_ops, NULL, 0644);
MODULE_PARM_DESC(autostart, "start a run on load: 1 or 0");

void ws_parameters_copy(struct ws_config *config)
{
	kernel_param_lock(THIS_MODULE);
	*config = *settings();
	kernel_param_unlock(THIS_MODULE);
}

bool ws_parameters_autostart(void)
{
	bool wanted;

	kernel_param_lock(THIS_MODULE);
	wanted = autostart;
	kernel_param_unlock(THIS_MODULE);
	return wanted;
}
