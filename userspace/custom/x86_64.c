// SPDX-License-Identifier: GPL-2.0
/*
 * Instrumenting x86-64. The compiler writes AT&T's syntax, which has the symbols. objdump shows
 * Intel's, which gives the size of each operand and puts the destination first.
 */
#include "custom/queue.h"
#include "custom/listing.h"

#define VECTOR_REGISTERS 32
#define MASK_REGISTERS 8

#define PADDING "(nop|cs nop|data16|endbr64|int3|rex[.A-Z]*|\\.byte 0x66)( .*)?|xchg +ax,ax"

/* These reach memory or the machine in a way that no operand shows, or that no hook models. */
#define OPAQUE                                                                                    \
	"(rep[a-z]* (movs|stos|lods|scas|cmps)|(movs|stos|lods|scas|cmps) |xlat|v?movnt|"         \
	"v?p?maskmov|vp?gather|vp?scatter|movdir|enqcmd|cl(flush|wb|zero|demote)|rd(tsc|pmc|"     \
	"rand|seed|pid|[fg]sbase)|cpuid|sys(call|enter)|int |x(begin|end|abort|acquire|release)|" \
	"u?monitor|u?mwait|tpause|serialize|tile|bt[crs]? .*\\],[a-z]|.*\\[.*\\{k|.*\\{k.*\\[|"   \
	".*[fg]s:).*"

#define ONLY_READS "(cmp|test|bt|push|call|jmp|i?mul|i?div|v?ldmxcsr) .*"
#define ONLY_WRITES "(v?mov|kmov|set|v?p?extr|vpmov|vcvtps2ph|pop|fn?st|fist|v?stmxcsr).*"

static u32 operand_size(const char *instruction)
{
	static const struct {
		const char *name;
		u32 size;
	} sizes[] = {
		{ "TBYTE PTR", 10 },   { "BYTE PTR", 1 },     { "DWORD PTR", 4 },
		{ "QWORD PTR", 8 },    { "XMMWORD PTR", 16 }, { "YMMWORD PTR", 32 },
		{ "ZMMWORD PTR", 64 }, { " WORD PTR", 2 },    { ",WORD PTR", 2 },
		{ "DWORD BCST", 4 },   { "QWORD BCST", 8 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		if (strstr(instruction, sizes[i].name))
			return sizes[i].size;
	}
	return 0;
}

static enum ws_effect effect_on_operand(const char *instruction, const char *operand)
{
	if (!strncmp(instruction, "prefetch", strlen("prefetch")))
		return WS_PREFETCHES;
	if (!operand_size(instruction))
		return WS_UNSEEN;
	if (memchr(instruction, ',', operand - instruction) || ws_matches(ONLY_READS, instruction))
		return WS_READS;
	if (ws_matches(ONLY_WRITES, instruction))
		return WS_WRITES;
	return *instruction == 'f' ? WS_READS : WS_MODIFIES;
}

static struct ws_meaning decode(const char *instruction, const char *source)
{
	const char *operand = strchr(instruction, '[');
	const bool on_stack = operand && !strncmp(operand, "[rsp", strlen("[rsp"));
	struct ws_meaning meaning = {
		.call = !strncmp(instruction, "call", strlen("call")),
		.jump = ws_matches("(j[a-z]*|(repz )?ret)( .*)?", instruction),
	};

	if (ws_matches(PADDING, instruction))
		return (struct ws_meaning){ .padding = true };
	if (ws_matches("pause *", instruction))
		return (struct ws_meaning){ WS_PAUSES };
	if (ws_matches("[lsm]fence *", instruction))
		return (struct ws_meaning){ WS_FENCES, *instruction == 'l' ? __ATOMIC_ACQUIRE :
						       *instruction == 's' ? __ATOMIC_RELEASE :
									     __ATOMIC_SEQ_CST };
	/* The usual full fence is a locked instruction on the thread's own stack. */
	if (ws_matches("lock.*|xchg .*\\[.*", instruction))
		return (struct ws_meaning){ on_stack ? WS_FENCES : WS_UNSEEN, __ATOMIC_SEQ_CST };
	if (ws_matches(OPAQUE, instruction))
		return (struct ws_meaning){ WS_UNSEEN };
	if (strstr(source, "@GOT"))
		return meaning;

	meaning.indirect = (meaning.call || meaning.jump) && strchr(source, '*');
	if (operand && !on_stack && strncmp(instruction, "lea ", strlen("lea ")) != 0) {
		meaning.effect = effect_on_operand(instruction, operand);
		meaning.detail = operand_size(instruction);
	}
	return meaning;
}

static void report(FILE *out, const char *source, struct ws_meaning meaning)
{
	const char *end = strrchr(source, ')'), *start = strrchr(source, '(');

	fputs("\tpushq %rdi; pushq %rsi\n", out);
	if (meaning.effect <= WS_PREFETCHES && start && end) {
		while (start > source && !strchr(", \t*", start[-1]))
			start--;
		fprintf(out, "\tleaq %.*s, %%rdi\n", (int)(end + 1 - start), start);
	}
	fprintf(out, "\tmovl $%u, %%esi; call " WS_THUNK "; popq %%rsi; popq %%rdi\n%s\n",
		ws_hook_code(meaning), source);
}

static bool uses(const char *assembly, const char *kind, int number)
{
	char name[16];
	const int length = snprintf(name, sizeof(name), "%%%s%d", kind, number);

	for (const char *at = assembly; (at = strstr(at, name)); at++) {
		if (!isdigit((u8)at[length]))
			return true;
	}
	return false;
}

/* Only the vector registers that the queue names are saved, which is seldom more than two. */
static void move_vectors(FILE *out, const char *assembly, bool save)
{
	const bool avx = strstr(assembly, "\tvmov");

	for (int i = 0; i < VECTOR_REGISTERS + MASK_REGISTERS; i++) {
		const bool mask = i >= VECTOR_REGISTERS;
		const char *kind = mask			    ? "k" :
				   uses(assembly, "zmm", i) ? "zmm" :
				   uses(assembly, "ymm", i) ? "ymm" :
							      "xmm";
		const char *move = mask ? "kmovq" : avx || *kind != 'x' ? "vmovups" : "movups";
		const int number = i % VECTOR_REGISTERS;

		if (!uses(assembly, kind, number))
			continue;
		if (save)
			fprintf(out, "\t%s %%%s%d, %d(%%rsp)\n", move, kind, number, 64 * i);
		else
			fprintf(out, "\t%s %d(%%rsp), %%%s%d\n", move, 64 * i, kind, number);
	}
}

/* lahf and seto save the flags in a fraction of the time that pushf takes. */
static void write_thunk(FILE *out, const char *assembly)
{
	fprintf(out,
		"\tpushq %%rbp; movq %%rsp, %%rbp; pushq %%rax; lahf; seto %%al; pushq %%rax\n"
		"\tpushq %%rcx; pushq %%rdx; pushq %%r8; pushq %%r9; pushq %%r10; pushq %%r11\n"
		"\tsubq $%d, %%rsp; andq $-64, %%rsp\n",
		64 * (VECTOR_REGISTERS + MASK_REGISTERS));
	move_vectors(out, assembly, true);
	fputs("\tmovq 8(%rbp), %rdx; call *" WS_HOOK "@GOTPCREL(%rip)\n", out);
	move_vectors(out, assembly, false);
	fputs("\tleaq -64(%rbp), %rsp\n"
	      "\tpopq %r11; popq %r10; popq %r9; popq %r8; popq %rdx; popq %rcx\n"
	      "\tpopq %rax; addb $127, %al; sahf; popq %rax; popq %rbp; ret\n",
	      out);
}

const struct ws_isa ws_x86_64 = {
	.flags = "-mno-red-zone -fcf-protection=none -fstack-clash-protection",
	.gcc_flags = "-mstringop-strategy=libcall -mtls-dialect=gnu",
	.objdump_flags = "-M intel",
	.call_format = "\tcall %s@PLT\n",
	.decode = decode,
	.report = report,
	.write_thunk = write_thunk,
};
