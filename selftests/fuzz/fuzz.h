/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzz targets share. Each asserts what must hold of any input that it accepts. */
#ifndef WS_FUZZ_H
#define WS_FUZZ_H

#include "util/message.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Whether @err is a refusal. A refusal must come with a line that says why. */
static inline bool ws_refused(int err, const struct ws_error *error)
{
	assert(err <= 0);
	assert(!err || (error->text[0] && ws_is_line(error->text, sizeof(error->text))));
	return err;
}

#endif
