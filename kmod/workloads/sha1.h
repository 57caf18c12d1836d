/* SPDX-License-Identifier: GPL-2.0 */
/* The two SHA-1 hashes from which a UTS tree grows. Each is one block, so neither needs more. */
#ifndef WS_SHA1_H
#define WS_SHA1_H

#include "base/platform.h"

/* The 20 bytes of a digest, as big-endian numbers. */
struct ws_digest {
	u64 high;
	u64 middle;
	u32 low;
};

/* Of 16 zero bytes, then @seed. */
void ws_sha1_root(struct ws_digest *root, u32 seed);

/* Of @parent, then @index. */
void ws_sha1_child(struct ws_digest *child, const struct ws_digest *parent, u32 index);

#endif
