/* SPDX-License-Identifier: GPL-2.0 */
/* The compiler's assembly for a user's queue: reading it, and making it report what it does. */
#ifndef WS_LISTING_H
#define WS_LISTING_H

#include "custom/compile.h"

/* What instrumenting a queue needs to know about an instruction set. */

/* Inserted code calls this function, which saves the registers and calls the tool's hook. */
#define WS_THUNK "wsbench_thunk"
#define WS_HOOK "wsbench_instruction"

struct ws_meaning {
	enum ws_effect effect;
	u32 detail;   /* the bytes that it touches, or the order of a fence */
	bool padding; /* it does nothing at all */
	bool call;
	bool jump; /* or a return */
	bool indirect;
};

struct ws_isa {
	const char *flags; /* for the compiler */
	const char *gcc_flags;
	const char *objdump_flags;
	const char *call_format; /* for a call of the function %s, which is in another file */

	/* @instruction is as objdump shows it, and @source is the line that it came from. */
	struct ws_meaning (*decode)(const char *instruction, const char *source);

	/* Write the line @source, which has that @meaning, with the code that reports it. */
	void (*report)(FILE *out, const char *source, struct ws_meaning meaning);

	/* Write the body of WS_THUNK, for use by the code in @assembly. */
	void (*write_thunk)(FILE *out, const char *assembly);
};

extern const struct ws_isa ws_x86_64, ws_arm64;

/* The one of this machine, or NULL. */
extern const struct ws_isa *const ws_isa;

/* The second argument of WS_HOOK. */
static inline u32 ws_hook_code(struct ws_meaning meaning)
{
	return meaning.effect + meaning.detail * 256;
}

/*
 * listing.c:
 * A queue's assembly, beside what it really assembles to. Each statement gets a label, and the
 * whole is linked and disassembled. So it does not matter how an instruction was spelled, and code
 * that nothing leads to is left out.
 */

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

/*
 * instrument.c:
 * Makes a queue's object report all that it does, or refuses it. observe/observer.h has the hooks.
 */

/*
 * Rewrite @assembly, which the compiler made with ThreadSanitizer's instrumentation, to the new
 * string *@rewritten. Have @build link its calls to the tool's hooks. If it does anything for
 * which there is no hook, say where, and return WS_EXIT_USAGE.
 */
int ws_instrument(struct ws_build *build, const char *assembly, char **rewritten);

#endif
