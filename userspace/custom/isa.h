/* SPDX-License-Identifier: GPL-2.0 */
/* What instrumenting a queue needs to know about an instruction set. */
#ifndef WS_ISA_H
#define WS_ISA_H

#include "observe/observer.h"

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

#endif
