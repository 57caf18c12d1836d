/* SPDX-License-Identifier: GPL-2.0 */
/* The two SHA-1 hashes from which a UTS tree grows. Each message fits in one block. */
#ifndef WS_SHA1_H
#define WS_SHA1_H

#include "base/platform.h"

/* The 20 bytes of a digest, as big-endian numbers. */
struct ws_digest {
	u64 high;
	u64 middle;
	u32 low;
};

/* Hash 16 zero bytes followed by @seed. */
void ws_sha1_root(struct ws_digest *root, u32 seed);

/* Hash @parent followed by @index. */
void ws_sha1_child(struct ws_digest *child, const struct ws_digest *parent, u32 index);

#endif
