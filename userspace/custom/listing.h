/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A queue's assembly, beside what it really assembles to. Each statement gets a label, and the
 * whole is linked and disassembled. So it does not matter how an instruction was spelled, and code
 * that nothing leads to is left out.
 */
#ifndef WS_LISTING_H
#define WS_LISTING_H

#include "custom/isa.h"
#include "custom/unit.h"

struct ws_instruction {
	u64 address;
	const char *text;
	bool claimed; /* by a statement */
};

/* One line of the assembly. */
struct ws_statement {
	const char *text;
	enum {
		WS_DIRECTIVE, /* or a label, a comment, or a line of inline assembly */
		WS_COMPILED,
		WS_ENDS_ASM, /* it stands for all of the inline assembly before it */
	} kind;
	u64 start, end;

	/* Its instructions. There are none if the linker dropped it. */
	const struct ws_instruction *first;
	size_t count;

	const char *symbol; /* the undefined one that they name, or NULL */
	const char *ending; /* for instrument.c: a hook to call first, or NULL */
};

struct ws_listing {
	char *object; /* the path of the linked file */
	struct ws_statement *statements;
	size_t nr_statements;
	struct ws_instruction *instructions;
	size_t nr_instructions;
	struct ws_words undefined; /* the symbols that it needs from elsewhere */
	char *lines, *disassembly;
};

/* Unless @constructors, leave out what only those lead to. Free @listing whatever this returns. */
int ws_listing_make(struct ws_listing *listing, const struct ws_build *build, const char *assembly,
		    bool constructors);
void ws_listing_free(struct ws_listing *listing);

#endif
