// SPDX-License-Identifier: GPL-2.0
/* Labels a queue's assembly, links it, and reads back what nm and objdump find. */
#include "custom/listing.h"

/* The labels before statement number N, and after it. */
#define START "wsbench_start_"
#define END "wsbench_end_"

#if defined(__x86_64__)
const struct ws_isa *const ws_isa = &ws_x86_64;
#elif defined(__aarch64__)
const struct ws_isa *const ws_isa = &ws_arm64;
#else
const struct ws_isa *const ws_isa;
#endif

/* Both compilers put comments around inline assembly. GCC puts a third kind between two pieces. */
static void split(struct ws_listing *listing, FILE *out, bool constructors)
{
	bool in_asm = false;
	size_t ends = 0;

	for (char *rest = listing->lines, *text; (text = strsep(&rest, "\n"));) {
		const size_t number = listing->nr_statements++;
		const char *start = text + strspn(text, " \t");
		const bool comment = *start == '#' || *start == '/';
		const bool closes = comment && in_asm && strstr(start, "NO_APP");
		const bool parts = comment && in_asm && strstr(start, " 0 \"\" 2");

		ws_grow(listing->statements, number);
		listing->statements[number] = (struct ws_statement){ text };
		if (closes || parts) {
			listing->statements[number].kind = WS_ENDS_ASM;
			fprintf(out, END "%zu:\n.set " START "%zu, .Lwsbench_%zu\n", number, number,
				ends++);
		} else if (!in_asm && start > text && isalpha((u8)*start)) {
			listing->statements[number].kind = WS_COMPILED;
			fprintf(out, START "%zu:\n", number);
		}
		if (!constructors && !strncmp(start, ".section", strlen(".section")) &&
		    (strstr(start, ".init_array") || strstr(start, ".fini_array")))
			fputs(".section .data.constructors,\"aw\"\n", out);
		else
			fprintf(out, "%s\n", text);

		if (parts || (comment && !in_asm && ws_matches("(#|//)APP", start))) {
			fprintf(out, ".Lwsbench_%zu:\n", ends);
			in_asm = true;
		}
		in_asm &= !closes;
	}
	/* The C library's start-up files would supply this. */
	fputs(".section .rodata\n.weak __dso_handle\n__dso_handle: .byte 0\n", out);
}

static int link_labelled(struct ws_listing *listing, const struct ws_build *build,
			 bool constructors)
{
	struct ws_words line = ws_compiler_command(build->compiler, "-shared -nostdlib -Xlinker");
	char *labelled __free(free) = NULL;
	size_t size;
	FILE *out = ws_need(open_memstream(&labelled, &size));

	split(listing, out, constructors);
	if (fclose(out))
		ws_need(NULL);
	ws_words_add(&line, "--version-script=%s/exports", build->folder);
	ws_words_add(&line, "-o%s", listing->object);
	ws_source_add_flags(build->request->source, WS_MACHINE_FLAGS, &line);
	ws_words_split(&line, "-Wl,--gc-sections -x assembler -");
	return ws_words_run(&line, labelled, NULL);
}

/* @symbol is "NAME TYPE ADDRESS". */
static void read_symbol(struct ws_listing *listing, char *symbol)
{
	const char *name = strsep(&symbol, " ");
	const bool start = !strncmp(name, START, strlen(START));
	size_t number;

	if (symbol && strchr("Uwv", *symbol))
		ws_words_add(&listing->undefined, "%s", name);
	if (!symbol || (!start && strncmp(name, END, strlen(END)) != 0))
		return;
	number = strtoull(strrchr(name, '_') + 1, NULL, 10);
	if (number < listing->nr_statements)
		*(start ? &listing->statements[number].start :
			  &listing->statements[number].end) = strtoull(symbol + 1, NULL, 16);
}

static int read_symbols(struct ws_listing *listing, const struct ws_build *build)
{
	struct ws_words line = {};
	char *symbols __free(free) = NULL;
	int status;

	ws_words_add_tool(&line, build->compiler, "nm");
	ws_words_add(&line, "-P");
	ws_words_add(&line, "%s", listing->object);
	status = ws_words_run(&line, "", &symbols);
	for (char *rest = symbols, *symbol; (symbol = strsep(&rest, "\n"));)
		read_symbol(listing, symbol);
	return status;
}

/*
 * An instruction is "  ADDRESS:\tTEXT", with remarks at the end. The linker's stubs do not count.
 */
static int read_instructions(struct ws_listing *listing, const struct ws_build *build)
{
	struct ws_words line = {};
	bool stubs = false;
	int status;

	ws_words_split(&line, "env LC_ALL=C");
	ws_words_add_tool(&line, build->compiler, "objdump");
	ws_words_split(&line, "--disassemble --disassemble-zeroes --no-show-raw-insn");
	ws_words_split(&line, ws_isa->objdump_flags);
	ws_words_add(&line, "%s", listing->object);
	status = ws_words_run(&line, "", &listing->disassembly);
	for (char *rest = listing->disassembly, *text; (text = strsep(&rest, "\n"));) {
		char *end;
		const u64 address = strtoull(text, &end, 16);

		if (!strncmp(text, "Disassembly", strlen("Disassembly")))
			stubs = strstr(text, " .plt");
		if (stubs || *text != ' ' || strncmp(end, ":\t", 2) != 0)
			continue;
		*(strstr(end, " # ") ?: strchrnul(end, '<')) = '\0';
		ws_grow(listing->instructions, listing->nr_instructions);
		listing->instructions[listing->nr_instructions++] =
			(struct ws_instruction){ address, end + 2 };
	}
	return status;
}

static const char *find_symbol(const struct ws_words *undefined, const char *text)
{
	const char *operands = text + 1 + strcspn(text + 1, " \t");

	for (int i = 0; i < undefined->count; i++) {
		if (ws_mentions(operands, undefined->words[i]))
			return undefined->words[i];
	}
	return NULL;
}

/* A line of the compiler's is one instruction. */
static void claim(struct ws_listing *listing, struct ws_statement *statement)
{
	const u64 end = statement->kind == WS_COMPILED ? statement->start + 1 : statement->end;
	struct ws_instruction *at = bsearch(&statement->start, listing->instructions,
					    listing->nr_instructions, sizeof(*at),
					    ws_by_first_word);

	statement->first = at;
	for (; at && at < listing->instructions + listing->nr_instructions && at->address < end;
	     at++) {
		at->claimed = true;
		statement->count++;
	}
	if (statement->count && statement->kind == WS_COMPILED)
		statement->symbol = find_symbol(&listing->undefined, statement->text);
}

int ws_listing_make(struct ws_listing *listing, const struct ws_build *build, const char *assembly,
		    bool constructors)
{
	int status;

	*listing = (struct ws_listing){
		.object = ws_sprintf("%s/listing-%d.so", build->folder, constructors),
		.lines = ws_need(strdup(assembly)),
	};
	status = link_labelled(listing, build, constructors) ?:
			 read_symbols(listing, build)	     ?:
							       read_instructions(listing, build);
	for (size_t i = 0; !status && i < listing->nr_statements; i++) {
		if (listing->statements[i].start)
			claim(listing, &listing->statements[i]);
	}
	return status;
}

void ws_listing_free(struct ws_listing *listing)
{
	ws_words_free(&listing->undefined);
	free(listing->object);
	free(listing->statements);
	free(listing->instructions);
	free(listing->lines);
	free(listing->disassembly);
}
