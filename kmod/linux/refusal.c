// SPDX-License-Identifier: GPL-2.0
/* Why the last request was refused. A failed write() can carry only an errno. */
#include "wsbench.h"

#include <linux/printk.h>
#include <linux/spinlock.h>

static DEFINE_SPINLOCK(refusal_lock);
static struct ws_error refusal;

int ws_answer_request(int code, const struct ws_error *error)
{
	if (code)
		pr_err("%s\n", error->text);
	spin_lock(&refusal_lock);
	strscpy(refusal.text, code ? error->text : "", sizeof(refusal.text));
	spin_unlock(&refusal_lock);
	return code;
}

void ws_last_refusal(struct ws_error *error)
{
	spin_lock(&refusal_lock);
	*error = refusal;
	spin_unlock(&refusal_lock);
}
