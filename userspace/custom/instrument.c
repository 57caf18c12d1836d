// SPDX-License-Identifier: GPL-2.0
/*
 * ThreadSanitizer's instrumentation keeps the order of each atomic, which the machine code loses.
 * But it misses plain accesses: inlined copies, structs passed by value, wide vectors, a load
 * before a store. So its calls for those are dropped, and each instruction that touches memory gets
 * a call.
 *
 * Then every instruction and every undefined symbol in the object must be accounted for.
 */
#include "custom/listing.h"

#include <dlfcn.h>

#define MOST_COMPLAINTS 5

#define PLAIN_HOOKS "__tsan_((unaligned_)?(volatile_)?(read|write)[_a-z0-9]*|vptr_[a-z]*)"

/* These are left as they are. They touch no memory that threads share, and never wait. */
#define ARITHMETIC                                                                       \
	"__(u?div|u?mod|u?divmod|mul|add|sub|neg|popcount|c[lt]z|ffs|parity|[al]sh[lr]|" \
	"floatun|float|fixuns|fix|extend|trunc|eq|ne|[lg][te]|unord)([dstx][if])+[0-9]?"
#define HARMLESS                                                                           \
	ARITHMETIC "|__atomic_is_lock_free|pthread_mutexattr_[a-z]*|getpagesize|"          \
		   "_GLOBAL_OFFSET_TABLE_|__g(xx|cc)_personality_v0|__pthread_key_create|" \
		   "_ZT[HI].*|_ZTVN10__cxxabiv1.*|_ZNK?St9exception.*|"                    \
		   "_Z(NSt8ios_base4Init|St21ios_base_library).*"

/* A call of one of these is the end, so what leads straight to it need not be seen. */
#define ABORTS "abort|_?[eE]xit|__assert_fail|__cxa_pure_virtual|_ZSt9terminatev|.*glibcxx_assert.*"
#define THROWS \
	"_ZSt[0-9]+__throw_.*|_Unwind_Resume|__cxa_(.*_exception|.*throw.*|.*_catch|guard_abort)"

struct examination {
	struct ws_listing listing;
	bool indirect;	  /* some call or jump goes through a pointer */
	const char *last; /* the name in the latest complaint */
	bool aloud;
	u32 unseen;
};

static bool has_hook(const char *symbol)
{
	char *name __free(free) = ws_sprintf("__wrap_%s", symbol);

	return dlsym(RTLD_DEFAULT, name);
}

static bool is_known(const char *symbol)
{
	return has_hook(symbol) ||
	       ws_matches(PLAIN_HOOKS "|" HARMLESS "|" ABORTS "|" THROWS, symbol);
}

static bool is_in_code(const struct ws_listing *listing, const char *symbol)
{
	for (size_t i = 0; i < listing->nr_statements; i++) {
		if (listing->statements[i].symbol == symbol)
			return true;
	}
	return false;
}

/* C++ names are shown as they were written. */
static void complain(struct examination *examination, u64 address, const char *what,
		     const char *name)
{
	struct ws_words line = { .quiet = true };
	char *plain __free(free) = NULL, *text __free(free) = NULL;

	if (name == examination->last || examination->unseen++ >= MOST_COMPLAINTS ||
	    !examination->aloud)
		return;
	examination->last = name;
	ws_words_add(&line, "c++filt");
	if (ws_words_run(&line, name, &plain))
		plain = ws_sprintf("%s", name);
	text = ws_sprintf("%s ", what);
	for (char *rest = plain, *word; (word = strsep(&rest, " \t\n"));) {
		if (*word)
			ws_append(&text, strchr(" `", text[strlen(text) - 1]) ? "" : " ", "%s",
				  word);
	}
	ws_complain_unseen(examination->listing.object, address, text);
}

/* Inline assembly may have fences and pauses. An access in it has an order that nobody stated. */
static bool is_seen(const struct ws_statement *statement, struct ws_meaning meaning)
{
	if (statement->kind == WS_COMPILED)
		return meaning.effect != WS_UNSEEN;
	return meaning.padding || meaning.effect == WS_FENCES || meaning.effect == WS_PAUSES ||
	       meaning.effect == WS_PREFETCHES;
}

/* Going backwards, this finds what runs on into an abort or a throw. */
static void find_endings(struct examination *examination)
{
	const struct ws_listing *listing = &examination->listing;
	const char *ending = NULL;

	for (size_t i = listing->nr_statements; i--;) {
		struct ws_statement *statement = &listing->statements[i];
		const char *symbol = statement->symbol;
		struct ws_meaning meaning;

		if (!statement->count)
			continue;
		meaning = ws_isa->decode(statement->first->text, statement->text);
		examination->indirect |= meaning.indirect;
		if (meaning.jump)
			ending = NULL;
		if (symbol && meaning.call && ws_matches(ABORTS "|" THROWS, symbol))
			ending = ws_matches(ABORTS, symbol) ? "wsbench_abort" : "wsbench_throw";
		else if (!symbol || is_known(symbol))
			continue;
		statement->ending = ending;
	}
}

static void examine_statement(struct examination *examination, const struct ws_statement *statement)
{
	if (statement->symbol && !is_known(statement->symbol))
		complain(examination, statement->start, "uses a library's", statement->symbol);
	for (const struct ws_instruction *at = statement->first;
	     at < statement->first + statement->count; at++) {
		if (is_seen(statement, ws_isa->decode(at->text, statement->text)))
			continue;
		complain(examination, at->address,
			 statement->kind == WS_COMPILED ? "has the instruction" :
							  "has the assembly",
			 at->text);
		break;
	}
}

/*
 * Count what cannot be seen. Data may name a symbol too, and assembly may stand outside a function.
 */
static void examine(struct examination *examination, bool aloud)
{
	const struct ws_listing *listing = &examination->listing;
	const struct ws_instruction *at = listing->instructions;

	examination->aloud = aloud;
	examination->unseen = 0;
	for (size_t i = 0; i < listing->nr_statements; i++) {
		if (listing->statements[i].count && !listing->statements[i].ending)
			examine_statement(examination, &listing->statements[i]);
	}
	for (char **symbol = listing->undefined.words; symbol && *symbol; symbol++) {
		if (!is_in_code(listing, *symbol) && !is_known(*symbol))
			complain(examination, 0, "uses a library's", *symbol);
	}
	while (at < listing->instructions + listing->nr_instructions &&
	       (at->claimed || ws_isa->decode(at->text, "").padding))
		at++;
	if (at < listing->instructions + listing->nr_instructions)
		complain(examination, at->address, "has the assembly", at->text);
}

static int begin(struct examination *examination, const struct ws_build *build,
		 const char *assembly, bool constructors)
{
	const int status = ws_listing_make(&examination->listing, build, assembly, constructors);

	if (!status) {
		find_endings(examination);
		examine(examination, false);
	}
	return status;
}

/*
 * Constructors run before anybody watches, so they may do as they like. That holds only if the
 * queue calls nothing through a pointer, which they might have set.
 */
static int judge(struct examination *whole, const struct ws_build *build, const char *assembly)
{
	struct examination calls = {};
	int status;

	if (!whole->unseen)
		return WS_EXIT_OK;
	status = begin(&calls, build, assembly, false);
	if (!status && (calls.unseen || calls.indirect)) {
		examine(calls.unseen ? &calls : whole, true);
		status = WS_EXIT_USAGE;
	}
	ws_listing_free(&calls.listing);
	return status;
}

static void rewrite_statement(const struct ws_statement *statement, FILE *out)
{
	const bool compiled = statement->kind == WS_COMPILED;

	if (statement->symbol && ws_matches(PLAIN_HOOKS, statement->symbol))
		return;
	if (statement->ending)
		fprintf(out, ws_isa->call_format, statement->ending);
	for (size_t i = 0; i < statement->count; i++) {
		const struct ws_meaning meaning = ws_isa->decode(statement->first[i].text,
								 statement->text);

		if (!meaning.effect || !is_seen(statement, meaning) ||
		    (!compiled && meaning.effect == WS_PREFETCHES))
			continue;
		ws_isa->report(out, compiled ? statement->text : "", meaning);
		if (compiled)
			return;
	}
	fprintf(out, "%s\n", statement->text);
}

static char *rewrite(const struct ws_listing *listing, const char *assembly)
{
	char *rewritten;
	size_t size;
	FILE *out = ws_need(open_memstream(&rewritten, &size));

	for (size_t i = 0; i < listing->nr_statements; i++)
		rewrite_statement(&listing->statements[i], out);
	fputs("\t.text\n\t.balign 16\n" WS_THUNK ":\n", out);
	ws_isa->write_thunk(out, assembly);
	if (fclose(out))
		ws_need(NULL);
	return rewritten;
}

int ws_instrument(struct ws_build *build, const char *assembly, char **rewritten)
{
	struct examination whole = {};
	const struct ws_words *undefined = &whole.listing.undefined;
	const int status = begin(&whole, build, assembly, true) ?: judge(&whole, build, assembly);

	if (!status)
		*rewritten = rewrite(&whole.listing, assembly);
	ws_words_add(&build->linking,
		     "-Wl,--wrap=" WS_HOOK ",--wrap=wsbench_abort,--wrap=wsbench_throw");
	for (int i = 0; i < undefined->count; i++) {
		if (has_hook(undefined->words[i]))
			ws_words_add(&build->linking, "-Wl,--wrap=%s", undefined->words[i]);
	}
	ws_listing_free(&whole.listing);
	return status;
}
