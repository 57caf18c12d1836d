/* SPDX-License-Identifier: GPL-2.0 */
/* Getting a design ready for a check. */
#ifndef WS_CHECK_LOAD_H
#define WS_CHECK_LOAD_H

#include "check/subject.h"
#include "base/platform.h"

/* Compile and load @design, which may be a user's own queue. It becomes ws_image. */
int ws_load_subject(u64 design, const struct ws_subject **subject);

#endif
