// SPDX-License-Identifier: GPL-2.0
/*
 * SHA-1's compression function (FIPS 180-4), unrolled so that the padding of a short message
 * folds away. The workload has its own copy so that the module and the tool do the same work
 * for a node. It is not inline, so that all of the loops share it.
 */
#include "workloads/sha1.h"

#define WS_SHA1_END 0x80000000

/* Each of the 80 rounds has about nine operations, and 64 of them four more for the schedule. */
#define WS_SHA1_INSTRUCTIONS (80 * 9 + 64 * 4)

struct ws_sha1 {
	u32 a, b, c, d, e;
	u32 w[16];
};

static __always_inline void ws_sha1_round(struct ws_sha1 *s, u32 t)
{
	u32 *w = s->w;
	u32 sum;

	if (t >= 16)
		w[t % 16] = rol32(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16],
				  1);
	sum = s->e + w[t % 16];
	if (t < 20)
		sum += 0x5a827999 + (s->d ^ (s->b & (s->c ^ s->d)));
	else if (t >= 40 && t < 60)
		sum += 0x8f1bbcdc + (s->c & s->d) + (s->b & (s->c ^ s->d));
	else
		sum += (t < 40 ? 0x6ed9eba1 : 0xca62c1d6) + (s->b ^ s->c ^ s->d);
	s->e = s->d;
	s->d = s->c;
	s->c = rol32(s->b, 30);
	s->b = s->a;
	s->a = sum + rol32(s->a, 5);
}

static __always_inline void ws_sha1_rounds_4(struct ws_sha1 *s, u32 t)
{
	ws_sha1_round(s, t);
	ws_sha1_round(s, t + 1);
	ws_sha1_round(s, t + 2);
	ws_sha1_round(s, t + 3);
}

static __always_inline void ws_sha1_rounds_20(struct ws_sha1 *s, u32 t)
{
	ws_sha1_rounds_4(s, t);
	ws_sha1_rounds_4(s, t + 4);
	ws_sha1_rounds_4(s, t + 8);
	ws_sha1_rounds_4(s, t + 12);
	ws_sha1_rounds_4(s, t + 16);
}

/* Hash the one padded block in @s->w. */
static __always_inline void ws_sha1_block(struct ws_digest *digest, struct ws_sha1 *s)
{
	const u32 a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;

	ws_note_arithmetic(WS_SHA1_INSTRUCTIONS);
	s->a = a;
	s->b = b;
	s->c = c;
	s->d = d;
	s->e = e;
	ws_sha1_rounds_20(s, 0);
	ws_sha1_rounds_20(s, 20);
	ws_sha1_rounds_20(s, 40);
	ws_sha1_rounds_20(s, 60);
	digest->high = (u64)(s->a + a) << 32 | (s->b + b);
	digest->middle = (u64)(s->c + c) << 32 | (s->d + d);
	digest->low = s->e + e;
}

void ws_sha1_root(struct ws_digest *root, u32 seed)
{
	struct ws_sha1 s = { .w = { [4] = seed, WS_SHA1_END, [15] = 20 * 8 } };

	ws_sha1_block(root, &s);
}

void ws_sha1_child(struct ws_digest *child, const struct ws_digest *parent, u32 index)
{
	struct ws_sha1 s = {
		.w = { parent->high >> 32, parent->high, parent->middle >> 32, parent->middle,
		       parent->low, index, WS_SHA1_END, [15] = 24 * 8 },
	};

	ws_sha1_block(child, &s);
}
