// SPDX-License-Identifier: GPL-2.0
/* Setting one parameter at a time: limits, bad input, refusals, and the grammar of workloads. */
#include <kselftest_harness.h>

#include "made_up.h"
#include "queues/designs.h"

/* Written out here, so that a slip in the table is caught. Each good value prints as written. */
static struct {
	const char *name;
	char good[64];
	char bad[64];
} ws_cases[] = {
	{ "deque", "split chase-lev", "0 chase ab abpp" },
	{ "size", "4 1k 16M", "0 2 3 5 1000 16777217 32M" },
	{ "pad", "0 64 128 256", "1 32 65 257 512" },
	{ "pad_scope", "all queues", "0 queue" },
	{ "overflow", "shared refill private", "0 none" },
	{ "victim", "local sticky best2 random near", "0 best" },
	{ "steal", "one half", "0 1" },
	{ "rescue_us", "0 1024 1000000", "1000001 1k 20us" },
	{ "heartbeat_us", "1 1000000", "0 1000001 1k" },
	{ "terminate", "chain master spin", "0" },
	{ "restraint", "on off", "0" },
	{ "affinity_scope", "default cpu smt cache cache_shard numa system", "0 node" },
	{ "cpus", "0 8191 0-8191 0,2-3,63-64", "8192 0-8192 3-1 0, ,0 0,,1 0- 1-2-3 1k" },
	{ "workers", "1 1k", "0 1025" },
	{ "workload", "fib:20 uts:T1", "0 fib: fib:x fib:20:20" },
	{ "work", "0 1G", "1073741825" },
	{ "chunk", "0 1 1G", "1073741825" },
	{ "chunking", "tail fanout", "0 fan" },
	{ "order", "depth breadth", "0" },
	{ "grain_ns", "0 1000 60000000000", "60000000001 1k" },
	{ "producers", "0 256", "257" },
	{ "slice_us", "0 1 60000000", "60000001 1k" },
	{ "pause_us", "0 1 10000", "10001 1k" },
	{ "pause_period_us", "100 10000000", "0 99 10000001" },
	{ "rounds", "1 1G", "0 1073741825" },
	{ "seed", "0 1024 18446744073709551615", "1k" },
	{ "duration_ms", "0 86400000", "86400001 1k 1s" },
	{ "timeout_ms", "1 86400000", "0 86400001 1k" },
	{ "memory", "1 1024G", "0 1099511627777 1T" },
	{ "root", "0 18446744073709551614", "18446744073709551615 1k" },
	{ "check", "full answer", "0" },
	{ "counters", "on off", "0 1" },
	{ "events", "none cycles,instructions", "0 cycles," },
	{ "timeline", "0 1M", "1048577" },
};

/* Each test has a process to itself, and so starts with every parameter auto. */
static struct ws_config config;
static struct ws_error error;

static void __attribute__((constructor)) ws_start(void)
{
	ws_config_init(&config);
}

static const char *ws_value_of(const char *name)
{
	static char buffer[256];
	struct ws_text text = ws_text_in(buffer, sizeof(buffer));

	ws_param_print(ws_param_find(name), &config, &text);
	return buffer;
}

/* By name, with a reason, and with nothing changed. */
static bool ws_refused(const char *name, const char *value)
{
	struct ws_config before = config;
	bool refused;

	error = (struct ws_error){};
	refused = ws_config_set(&config, name, value, &error) == -EINVAL &&
		  !strncmp(error.text, name, strlen(name)) && error.text[strlen(name)] == '=' &&
		  strstr(error.text, ": ") && ws_same_config(&before, &config);
	if (!refused)
		printf("# %s=%s gave '%s'\n", name, value, error.text);
	return refused;
}

TEST(limits_hold_and_a_refusal_keeps_the_earlier_value)
{
	static const char *const garbage[] = {
		"", "\n", "-1", "%s%n", "1 1", "\xff\xfe", "=", "1.5", "18446744073709551616",
	};
	const struct ws_config initial = config;

	ASSERT_EQ(WS_NR_PARAMS, ARRAY_SIZE(ws_cases));
	for (size_t i = 0; i < WS_NR_PARAMS; i++) {
		char *good = ws_cases[i].good, *bad = ws_cases[i].bad;
		const char *name = ws_cases[i].name, *value;

		ASSERT_EQ(&ws_params[i], ws_param_find(name));
		EXPECT_STREQ("auto", ws_value_of(name));
		while ((value = strsep(&good, " "))) {
			EXPECT_EQ(0, ws_config_set(&config, name, value, &error));
			EXPECT_STREQ(value, ws_value_of(name));
		}
		while ((value = strsep(&bad, " ")))
			EXPECT_TRUE(ws_refused(name, value));
		for (size_t j = 0; j < ARRAY_SIZE(garbage); j++)
			EXPECT_TRUE(ws_refused(name, garbage[j]));
		EXPECT_EQ(0, ws_config_set(&config, name, "Auto\n", &error));
		EXPECT_TRUE(ws_same_config(&initial, &config));
	}
}

TEST(a_refusal_says_what_is_accepted)
{
	static const char *const messages[][2] = {
		{ "size=1000", "size=1000: must be a power of two from 4 to 16M" },
		{ "pad=32", "pad=32: must be 0, 64, 128 or 256" },
		{ "overflow=", "overflow=: must be shared, refill or private" },
		{ "workers=0", "workers=0: must be a number from 1 to 1k" },
		{ "slice_us=1k",
		  "slice_us=1k: must be a number from 0 to 60000000, in digits alone" },
		{ "cpus=a", "cpus=a: must be a list such as 0-3,8 of CPUs below 8192" },
		{ "colour=red", "colour=red: no such parameter; see wsbench(1)" },
		{ "size", "size: must be NAME=VALUE" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(messages); i++) {
		EXPECT_EQ(-EINVAL, ws_config_apply(&config, messages[i][0], &error));
		EXPECT_STREQ(messages[i][1], error.text);
	}
}

TEST(every_design_is_accepted_and_is_listed_in_a_refusal)
{
	struct ws_error refusal;

	ASSERT_EQ(-EINVAL, ws_config_set(&config, "deque", "", &refusal));
	for (size_t i = 0; i < WS_NR_DESIGNS; i++) {
		const char *name = ws_designs[i]->name;

		EXPECT_EQ(0, ws_config_set(&config, "deque", name, &error));
		EXPECT_STREQ(name, ws_value_of("deque"));
		EXPECT_NE(NULL, strstr(refusal.text, name));
	}
}

TEST(a_long_value_does_not_displace_the_reason)
{
	char value[4096] = {};

	memset(value, 'x', sizeof(value) - 1);
	EXPECT_EQ(-EINVAL, ws_config_set(&config, "steal", value, &error));
	EXPECT_NE(NULL, strstr(error.text, "x...: must be one or half"));
}

TEST(words_are_taken_as_people_type_them)
{
	ASSERT_EQ(0, ws_config_apply(&config, "\tdeque=ABP  size=4 pad-scope=Queues size=1K\r\n",
				     &error));
	ASSERT_EQ(0, ws_config_set(&config, "cpus", "3,1,2,2-3\n", &error));
	EXPECT_STREQ("abp", ws_value_of("deque"));
	EXPECT_STREQ("1-3", ws_value_of("cpus"));
	EXPECT_EQ(WS_PAD_QUEUES, config.pad_scope);
	EXPECT_EQ(1024, config.size);
}

TEST(words_before_a_refusal_stay)
{
	EXPECT_EQ(-EINVAL, ws_config_apply(&config, "work=5 size=5 seed=5", &error));
	EXPECT_EQ(5, config.work);
	EXPECT_EQ(1, config.seed);
}

TEST(only_exact_numbers_are_numbers)
{
	u64 number = 0;

	ASSERT_EQ(0, ws_config_apply(&config, "size=1k steal=one cpus=1 seed=9007199254740993",
				     &error));
	EXPECT_TRUE(ws_param_number(ws_param_find("size"), &config, &number));
	EXPECT_FALSE(ws_param_number(ws_param_find("steal"), &config, &number));
	EXPECT_FALSE(ws_param_number(ws_param_find("cpus"), &config, &number));
	EXPECT_FALSE(ws_param_number(ws_param_find("seed"), &config, &number));
	EXPECT_FALSE(ws_param_number(ws_param_find("work"), &config, &number));
	EXPECT_EQ(1024, number);
}

/* The spelling of the shape that @words give, or why they are refused. */
static const char *respell(const char *words)
{
	struct ws_shape shape;
	struct ws_text text;

	if (!ws_shape_parse(&shape, ws_span_of(words), &error)) {
		text = ws_text_in(error.text, sizeof(error.text));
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

TEST(a_refused_shape_says_what_is_accepted)
{
	static const char *const fractions[] = { "",	 ".",	"1.",	"1.1",	       "10",
						 "-0.5", "0,5", "1e-3", "0.1234567891" };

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
	for (size_t i = 0; i < ARRAY_SIZE(fractions); i++)
		EXPECT_STREQ("q must be from 0 to 1, with at most 9 decimals",
			     respell(ws_phrase("uts:bin:q=%s", fractions[i])));
}

/* Whether @shape with @value at @field is accepted and comes back the same. */
static bool survives(struct ws_shape *shape, u64 *field, u64 value)
{
	struct ws_shape parsed = {};
	struct ws_text text = WS_LOCAL_TEXT(256);

	*field = value;
	ws_shape_print(shape, &text);
	return !ws_shape_parse(&parsed, ws_span_of(text.buffer), &error) &&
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
