// SPDX-License-Identifier: GPL-2.0
/* Instrumenting arm64, where only loads and stores touch memory, and the address is in brackets. */
#include "custom/queue.h"
#include "custom/listing.h"

#define VECTOR_REGISTERS 32

/* An add takes an immediate of 12 bits, which may be shifted by as many. */
#define IMMEDIATE_MASK 0xfff

#define PLAIN_ACCESS "(ldu?rs?[bhw]?|stu?r[bh]?|ldp(sw)?|stp)\t[wxbhsdq].*|(ld|st)[1-4]r?\t\\{v.*"

/* Instructions for the system, the caches and transactions. */
#define OPAQUE "(svc|hvc|mrs|msr|sysl?|dc|ic|d[ms]b|clrex|wfi|tstart|tcommit|tcancel)([ \t].*)?"

static u32 size_of_letter(char letter)
{
	static const char letters[] = "bhsdq";

	if (letter == 'w' || letter == 'x')
		return letter == 'w' ? 4 : 8;
	return 1 << (strchrnul(letters, letter) - letters);
}

/* @list is like "{v0.16b, v1.16b}", "{v0.4s-v3.4s}" or "{v0.d}[1]". */
static u32 size_of_list(const char *list, bool one_item)
{
	const char *end = strchr(list, '}'), *last = memrchr(list, 'v', end - list);
	const u32 count =
		(strtol(last + 1, NULL, 10) - strtol(list + 2, NULL, 10) + VECTOR_REGISTERS) %
			VECTOR_REGISTERS +
		1;
	const u32 lanes = strtol(strchr(list, '.') + 1, NULL, 10);

	return count * size_of_letter(end[-1]) * (lanes && !one_item ? lanes : 1);
}

static u32 access_size(const char *instruction)
{
	const char *operands = strchr(instruction, '\t') + 1;
	const char suffix = operands[-2];

	if (*operands == '{')
		return size_of_list(operands, suffix == 'r');
	return size_of_letter(strchr("bhw", suffix) ? suffix : *operands) *
	       (instruction[2] == 'p' ? 2 : 1);
}

static struct ws_meaning decode(const char *instruction, const char *source)
{
	const char *address = strstr(instruction, ", [");
	struct ws_meaning meaning = {
		.call = ws_matches("blr?\t.*", instruction),
		.jump = ws_matches("(br?|b\\.[a-z]+|[ct]bn?z|ret[a-z]*)([ \t].*)?", instruction),
		.indirect = ws_matches("bl?r\t.*", instruction),
	};

	if (ws_matches("nop|udf\t#0", instruction))
		return (struct ws_meaning){ .padding = true };
	/* Spin loops use isb and wfe too, because yield does nothing on most cores. */
	if (ws_matches("yield|isb|wfe|sevl?", instruction))
		return (struct ws_meaning){ WS_PAUSES };
	if (ws_matches("d[ms]b\t(sy|ld|st|[io]sh(ld|st)?)", instruction))
		return (struct ws_meaning){ WS_FENCES,
					    strstr(instruction, "ld") ? __ATOMIC_ACQUIRE :
					    strstr(instruction, "st") ? __ATOMIC_RELEASE :
									__ATOMIC_SEQ_CST };
	if (ws_matches("mrs\t.*, tpidr_el0", instruction))
		return (struct ws_meaning){ WS_READS_THREAD_POINTER };
	if (ws_matches("prfu?m\t.*", instruction))
		return (struct ws_meaning){ WS_PREFETCHES, 1 };
	if (ws_matches(OPAQUE, instruction) || (address && !ws_matches(PLAIN_ACCESS, instruction)))
		return (struct ws_meaning){ WS_UNSEEN };
	if (!address || !strncmp(address, ", [sp", strlen(", [sp")) || strstr(source, ":got") ||
	    strstr(source, ":tlsdesc"))
		return meaning;
	return (struct ws_meaning){ *instruction == 'l' ? WS_READS : WS_WRITES,
				    access_size(instruction) };
}

/* @address is "BASE]", or "BASE, REST]" with an offset, an index or part of a symbol. */
static void compute_address(FILE *out, const char *address)
{
	const int base = (int)strcspn(address, ",]");
	const char *rest = address + base + strspn(address + base, ", #");
	char *end;
	const long offset = strtol(rest, &end, 0);

	if (*end != ']') {
		fprintf(out, "\tadd x0, %.*s\n", (int)strcspn(address, "]"), address);
		return;
	}
	fprintf(out, "\tadd x0, %.*s, #%ld\n", base, address,
		offset < 0 ? offset : offset & IMMEDIATE_MASK);
	if (offset > IMMEDIATE_MASK)
		fprintf(out, "\tadd x0, x0, #%ld\n", offset & ~IMMEDIATE_MASK);
}

static void report(FILE *out, const char *source, struct ws_meaning meaning)
{
	const bool replaces = meaning.effect == WS_READS_THREAD_POINTER;
	const char *result = strchr(source, 'x');

	fputs("\tstp x0, x1, [sp, #-32]!\n\tstr x30, [sp, #16]\n", out);
	if (replaces)
		fputs("\tmrs x0, tpidr_el0\n", out);
	else if (meaning.effect <= WS_PREFETCHES && strchr(source, '['))
		compute_address(out, strrchr(source, '[') + 1);
	fprintf(out, "\tmov w1, #%u\n\tbl " WS_THUNK "\n", ws_hook_code(meaning));
	if (replaces)
		fprintf(out,
			"\tstr x0, [sp, #24]\n\tldr x30, [sp, #16]\n\tldp x0, x1, [sp]\n"
			"\tldr %.*s, [sp, #24]\n\tadd sp, sp, #32\n",
			(int)strcspn(result, ","), result);
	else
		fprintf(out, "\tldr x30, [sp, #16]\n\tldp x0, x1, [sp], #32\n%s\n", source);
}

static void write_thunk(FILE *out, const char *assembly)
{
	fputs("\tstp x18, x30, [sp, #-16]!\n", out);
	for (int i = 2; i < 18; i += 2)
		fprintf(out, "\tstp x%d, x%d, [sp, #-16]!\n", i, i + 1);
	for (int i = 0; i < VECTOR_REGISTERS; i += 2)
		fprintf(out, "\tstp q%d, q%d, [sp, #-32]!\n", i, i + 1);
	fputs("\tmrs x2, nzcv\n\tstr x2, [sp, #-16]!\n\tmov x2, x30\n\tbl " WS_HOOK "\n"
	      "\tldr x2, [sp], #16\n\tmsr nzcv, x2\n",
	      out);
	for (int i = VECTOR_REGISTERS - 2; i >= 0; i -= 2)
		fprintf(out, "\tldp q%d, q%d, [sp], #32\n", i, i + 1);
	for (int i = 16; i >= 2; i -= 2)
		fprintf(out, "\tldp x%d, x%d, [sp], #16\n", i, i + 1);
	fputs("\tldp x18, x30, [sp], #16\n\tret\n", out);
}

const struct ws_isa ws_arm64 = {
	.flags = "-mbranch-protection=none",
	.gcc_flags = "-fstack-clash-protection",
	.objdump_flags = "",
	.call_format = "\tbl %s\n",
	.decode = decode,
	.report = report,
	.write_thunk = write_thunk,
};
