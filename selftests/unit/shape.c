// SPDX-License-Identifier: GPL-2.0
/* The grammar of workloads. */
#include <kselftest_harness.h>

#include "config/shape.h"

/* The spelling of the shape that @words give, or why they are refused. */
static const char *respell(const char *words)
{
	static struct ws_error error;
	struct ws_shape shape;
	struct ws_text text;

	if (!ws_shape_parse(&shape, ws_span_of(words), &error)) {
		ws_text_init(&text, error.text, sizeof(error.text));
		ws_shape_print(&shape, &text);
	}
	return error.text;
}

TEST(equal_shapes_have_one_spelling)
{
	EXPECT_STREQ("uts:T3L", respell("UTS:t3l"));
	EXPECT_STREQ("wide:16M", respell("wide:16384k"));
	EXPECT_STREQ("mark", respell("Mark"));
	EXPECT_STREQ("mark:tree:1000", respell("mark:TREE:1000:Degree=2"));
	EXPECT_STREQ("uts:bin:b=1k:q=0.05:seed=7", respell("uts:bin:seed=7:q=.0500000000:b=1024"));
	EXPECT_STREQ("uts:bin:q=1", respell("uts:bin:q=1.0"));
	EXPECT_STREQ("uts:bin:q=0.000000001", respell("uts:bin:q=0.000000001"));
}

TEST(a_refusal_says_what_is_accepted)
{
	static const char *const fractions[] = { "",	 ".",	"1.",	"1.1",	       "10",
						 "-0.5", "0,5", "1e-3", "0.1234567891" };
	char words[64];

	EXPECT_NE(NULL, strstr(respell(""), "must be uts, fib, queens, "));
	EXPECT_NE(NULL, strstr(respell("fibonacci:3"), "must be uts, fib, queens, "));
	EXPECT_NE(NULL, strstr(respell("uts"), "must be uts:T1, uts:T3, "));
	EXPECT_STREQ("must be mark, mark:tree:N or mark:random:N", respell("mark:100"));
	EXPECT_STREQ("write queens:N; N must be from 1 to 16", respell("queens"));
	EXPECT_STREQ("N must be from 1 to 16", respell("queens:"));
	EXPECT_STREQ("must be queens:N", respell("queens:8:"));
	EXPECT_STREQ("N must be from 1 to 1G", respell("array:18446744073709551617"));
	EXPECT_STREQ("seed must be from 0 to 4294967295", respell("uts:bin:seed=1k"));
	EXPECT_STREQ("give b only once", respell("uts:bin:b=1:B=2"));
	EXPECT_STREQ("uts:fixed may be followed only by :b=, :d= or :seed=",
		     respell("uts:fixed:q=1"));
	for (size_t i = 0; i < ARRAY_SIZE(fractions); i++) {
		snprintf(words, sizeof(words), "uts:bin:q=%s", fractions[i]);
		EXPECT_STREQ("q must be from 0 to 1, with at most 9 decimals", respell(words));
	}
}

/* Whether @shape with @value at @field is accepted and comes back the same. */
static bool survives(struct ws_shape *shape, u64 *field, u64 value)
{
	struct ws_shape parsed = {};
	struct ws_error error;
	struct ws_text text;
	char words[256];

	*field = value;
	ws_text_init(&text, words, sizeof(words));
	ws_shape_print(shape, &text);
	return !ws_shape_parse(&parsed, ws_span_of(words), &error) &&
	       !memcmp(&parsed, shape, sizeof(parsed));
}

/* Leaves @field at its least value. */
static bool has_its_range(struct ws_shape *shape, u64 *field, const struct ws_key *key)
{
	return !survives(shape, field, key->max + 1) && !survives(shape, field, key->min - 1) &&
	       survives(shape, field, key->max) && survives(shape, field, key->min);
}

TEST(every_value_is_taken_at_its_limits_and_refused_past_them)
{
	for (u32 w = 0; w < WS_NR_WORKLOADS; w++) {
		for (u32 f = 0; f < ws_workloads[w]->nr_forms; f++) {
			const struct ws_form *form = &ws_workloads[w]->forms[f];
			struct ws_shape shape = { .workload = w, .form = f };

			ASSERT_LE(form->nr_keys, WS_MAX_KEYS);
			for (u32 k = 0; k < form->nr_keys; k++)
				shape.key[k] = form->keys[k].fallback;
			if (form->arg.name)
				EXPECT_TRUE(has_its_range(&shape, &shape.arg, &form->arg));
			for (u32 k = 0; k < form->nr_keys; k++)
				EXPECT_TRUE(has_its_range(&shape, &shape.key[k], &form->keys[k]));
		}
	}
}

TEST_HARNESS_MAIN
