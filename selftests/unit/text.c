// SPDX-License-Identifier: GPL-2.0
/* Bounded text, errors, spans and numbers. */
#include <kselftest_harness.h>

#include "base/text.h"

TEST(a_cut_text_ends_and_knows_its_length)
{
	char buffer[] = "stale";
	struct ws_text text = ws_text_in(buffer, sizeof(buffer));

	EXPECT_STREQ("", buffer);
	ws_text_printf(&text, "abc");
	ws_text_printf(&text, "%d", 1234);
	ws_text_printf(&text, "more");
	EXPECT_STREQ("abc12", buffer);
	EXPECT_EQ(11, text.length);

	text = ws_text_in(NULL, 0);
	ws_text_printf(&text, "%s", "measured");
	EXPECT_EQ(8, text.length);
}

TEST(counts_print_as_they_parse)
{
	static const struct {
		const char *spelling;
		u64 count;
	} counts[] = {
		{ "0", 0 },
		{ "1000", 1000 },
		{ "1k", 1024 },
		{ "1025", 1025 },
		{ "1536k", 3 << 19 },
		{ "16M", 16 << 20 },
		{ "1024G", 1ULL << 40 },
		{ "17179869183G", U64_MAX << 30 },
		{ "18446744073709551615", U64_MAX },
	};
	struct ws_text text;
	char buffer[32];
	u64 count;

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		text = ws_text_in(buffer, sizeof(buffer));
		ws_text_count(&text, counts[i].count);
		EXPECT_STREQ(counts[i].spelling, buffer);
		ASSERT_TRUE(ws_parse_count(ws_span_of(buffer), &count));
		EXPECT_EQ(counts[i].count, count);
	}
}

TEST(what_is_no_count_changes_nothing)
{
	static const char *const bad[] = {
		"",    "k",    "-1",  "+1",   " 1", "1 ",	    "1.5",
		"1e3", "0x10", "1kk", "1KiB", "1T", "17179869184G", "18446744073709551616",
	};
	u64 count = 7;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_FALSE(ws_parse_count(ws_span_of(bad[i]), &count));
	EXPECT_FALSE(ws_parse_number(ws_span_of("1k"), &count));
	EXPECT_EQ(7, count);
}

TEST(numbers_are_decimal_and_suffixes_have_any_case)
{
	u64 count;

	ASSERT_TRUE(ws_parse_count(ws_span_of("010"), &count));
	EXPECT_EQ(10, count);
	ASSERT_TRUE(ws_parse_count(ws_span_of("8K"), &count));
	EXPECT_EQ(8192, count);
}

TEST(empty_pieces_are_pieces)
{
	static const char *const pieces[] = { "", "a", "", "BC", "" };
	struct ws_span rest = ws_span_of(",A,,bc,"), piece;

	for (size_t i = 0; i < ARRAY_SIZE(pieces); i++) {
		ASSERT_TRUE(ws_span_next(&rest, ',', &piece));
		EXPECT_TRUE(ws_span_is(piece, pieces[i]));
	}
	EXPECT_FALSE(ws_span_next(&rest, ',', &piece));
	EXPECT_FALSE(ws_span_is(ws_span_of("ab"), "abp"));
}

TEST(an_error_is_one_line_and_may_wrap_itself)
{
	struct ws_error error;

	EXPECT_EQ(-EINVAL, ws_fail(&error, -EINVAL, "%s", "a\nb\033[0m"));
	ws_fail(&error, -EINVAL, "size: %s", error.text);
	EXPECT_STREQ("size: a?b?[0m", error.text);
	EXPECT_TRUE(ws_is_line(error.text, sizeof(error.text)));
	EXPECT_FALSE(ws_is_line("a\nb", 4));
	EXPECT_FALSE(ws_is_line("unended", 7));
}

TEST_HARNESS_MAIN
