// SPDX-License-Identifier: GPL-2.0
/* Reads just enough of C's declarations to find the names of a struct's members. */
#include "custom/members.h"

#include <stdlib.h>

#include "util/words.h"

/* Anonymous structs and unions are followed to this depth. */
#define MOST_NESTING 8

static bool is_word_byte(char byte)
{
	return isalnum((u8)byte) || byte == '_' || !isascii(byte);
}

/* The next word or other character. It is empty at the end of the text. */
static struct ws_span next_token(const char **at)
{
	const char *start;

	while (isspace((u8)(**at)) || **at == '#')
		*at = **at == '#' ? strchrnul(*at, '\n') : *at + 1;
	start = *at;
	if (*start == '"' || *start == '\'') {
		for (++*at; **at && **at != *start; ++*at)
			*at += **at == '\\' && (*at)[1];
	}
	while (is_word_byte(*start) && is_word_byte((*at)[1]))
		++*at;
	*at += !!**at;
	return (struct ws_span){ start, *at - start };
}

static bool is(struct ws_span token, const char *word)
{
	return token.length == strlen(word) && !memcmp(token.at, word, token.length);
}

/* Whether the parentheses after @token are its own, and no part of a declarator. */
static bool takes_parentheses(struct ws_span token)
{
	return is(token, "__attribute__") || is(token, "_Alignas") || is(token, "_Atomic") ||
	       is(token, "typeof") || is(token, "__typeof__");
}

/* Move past the bracket that closes the one just read. */
static void skip_brackets(const char **at)
{
	for (int depth = 1; depth && **at;) {
		const char first = *next_token(at).at;

		depth += (first && strchr("([{", first)) - (first && strchr(")]}", first));
	}
}

/* Read members up to the closing brace, and return their rows, or NULL. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static char *read_members(const char **at, int nesting)
{
	struct ws_span token, previous = {}, name = {};
	char *rows = NULL, *inner = NULL;
	bool usable = true;

	for (; token = next_token(at), token.length && *token.at != '}'; previous = token) {
		if (*token.at == ';' || *token.at == ',') {
			if (usable && name.length)
				ws_append(&rows, " ", "row(%.*s)", (int)name.length, name.at);
			else if (usable && inner)
				ws_append(&rows, " ", "%s", inner);
			free(inner);
			inner = NULL;
			name.length = 0;
			usable = true;
		} else if (*token.at == '{' && nesting < MOST_NESTING && !inner) {
			/* Only the members of a body that has no tag and no name are ours. */
			inner = read_members(at, nesting + 1);
			if (!is(previous, "struct") && !is(previous, "union"))
				*(inner ?: &(char){ 0 }) = '\0';
			name.length = 0;
		} else if (strchr("([{", *token.at)) {
			usable &= *token.at != '(' || takes_parentheses(previous);
			skip_brackets(at);
		} else if (*token.at == ':') {
			usable = false;
		} else if (is_word_byte(*token.at) && !takes_parentheses(token)) {
			name = token;
		}
	}
	free(inner);
	return rows;
}

char *ws_list_members(const char *source)
{
	struct ws_span token, previous = {};

	for (; token = next_token(&source), token.length; previous = token) {
		if (*token.at == '{' && is(previous, "wsq"))
			return read_members(&source, 0) ?: ws_need(strdup(""));
	}
	return ws_need(strdup(""));
}
