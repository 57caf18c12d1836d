/* SPDX-License-Identifier: GPL-2.0 */
/* The two translation units of a compiled queue: the user's, and ours. */
#ifndef WS_UNIT_H
#define WS_UNIT_H

#include "custom/compile.h"

struct ws_build {
	const struct ws_compile_request *request;
	const struct ws_compiler *compiler;
	char *folder;		 /* it holds the source that the tool carries */
	struct ws_words linking; /* each unit adds its object, and the options that it needs */
	bool not_inlined;
};

int ws_build_users_unit(struct ws_build *build);
int ws_build_our_unit(struct ws_build *build);

#endif
