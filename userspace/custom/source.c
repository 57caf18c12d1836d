// SPDX-License-Identifier: GPL-2.0
/* Reads a user's queue, sorts its flags, preprocesses it, and hashes all that it is made of. */
#include "custom/queue.h"

#include <wordexp.h>

#include "observe/image.h"
#include "util/file.h"
#include "util/linkage.h"

/* Options whose value may be the next word, and those that only say where files are. */
#define TAKES_VALUE "-[DUILl]|-i(system|quote|dirafter|nclude|macros)|-X(linker|clang)|--param"
#define LOCATES "-[IL].*|-i(system|quote|dirafter|nclude|macros).*|-Wl,-rpath.*"

/*
 * The headers of the language and of the C library differ between machines, and a result should
 * replay on another. Any header that is not named here counts as part of the queue.
 */
#define SYSTEM_FOLDER "/usr/(include|lib|lib64|bin|[^/]*-linux-[^/]*)/.*"
#define STANDARD_HEADER                                                                           \
	".*/include/(([^/]*-linux-[^/]*/)?(sys|bits|gnu|asm|asm-generic|linux)/[^/]*|"            \
	"(assert|ctype|errno|fcntl|features|inttypes|malloc|math|memory|pthread|sched|semaphore|" \
	"setjmp|signal|stdc-predef|stdint|stdio|stdlib|string|strings|threads|time|unistd)\\.h)"

/*
 * This comes before the file. The five functions need bool and size_t. GCC's __sync builtins are
 * full barriers, which the instrumentation would take for mere seq_cst operations. An attribute
 * that turns the instrumentation off would hide the orders of atomics.
 */
#define SYNC(name) "#define __sync_" #name "(...) wsbench_sync(__sync_" #name "(__VA_ARGS__))\n"
#define SYNC_BOTH(name) SYNC(fetch_and_##name) SYNC(name##_and_fetch)

/* clang-format off */
static const char prelude[] =
	"#include <stdbool.h>\n"
	"#include <stddef.h>\n"
	"#define wsbench_sync(call) __extension__({ wsbench_full_fence(); "
	"__typeof__(call) wsbench_result = call; wsbench_full_fence(); wsbench_result; })\n"
	SYNC_BOTH(add) SYNC_BOTH(sub) SYNC_BOTH(or) SYNC_BOTH(and) SYNC_BOTH(xor) SYNC_BOTH(nand)
	SYNC(bool_compare_and_swap) SYNC(val_compare_and_swap)
	"#define no_sanitize(...) __unused__\n"
	"#define __no_sanitize__(...) __unused__\n"
	"#define no_sanitize_thread __unused__\n"
	"#define __no_sanitize_thread__ __unused__\n"
	"#define disable_sanitizer_instrumentation __unused__\n";
/* clang-format on */

size_t ws_identifier_length(const char *text)
{
	const char *at = text;

	while (isalnum((u8)*at) || *at == '_' || !isascii(*at))
		at++;
	return at - text;
}

/* No string spans two lines, so it is enough to count the quotes before @at on its own. */
static bool is_in_string(const char *text, const char *at)
{
	bool inside = false;

	for (; at > text && at[-1] != '\n'; at--)
		inside ^= at[-1] == '"' && (at - 1 == text || !strchr("\\'", at[-2]));
	return inside;
}

bool ws_mentions(const char *text, const char *name)
{
	for (const char *at = text; (at = strstr(at, name)); at++) {
		if ((at == text || !ws_identifier_length(at - 1)) &&
		    !ws_identifier_length(at + strlen(name)) && !is_in_string(text, at))
			return true;
	}
	return false;
}

static int read_text(struct ws_queue_source *source)
{
	const char *path = source->path;
	struct ws_error error;
	size_t size;

	if (ws_input_read(&source->text, &size, path, WS_MAX_QUEUE_BYTES, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	if (size > WS_MAX_QUEUE_BYTES)
		return ws_complain(WS_EXIT_USAGE, "%s: a queue's file may have at most 1 MiB",
				   path);
	if (strlen(source->text) < size)
		return ws_complain(WS_EXIT_USAGE,
				   "%s: it has NUL bytes, as UTF-16 does; save it as UTF-8", path);
	return WS_EXIT_OK;
}

static int find_hash(struct ws_span bytes, char hash[WS_QUEUE_HASH_DIGITS + 1])
{
	char *output __free(free) = NULL;

	if (ws_spawn((const char *[]){ "sha256sum", NULL }, bytes, &output))
		return ws_complain(WS_EXIT_UNABLE, "cannot work out the queue's hash");
	snprintf(hash, WS_QUEUE_HASH_DIGITS + 1, "%s", output);
	return WS_EXIT_OK;
}

/* The queue's hash is that of its @parts: a line for each file and flag, without any path. */
static int add_file(char **parts, const char *path)
{
	char hash[WS_QUEUE_HASH_DIGITS + 1];
	size_t size;
	char *bytes __free(free) = ws_read_file(path, &size);
	const int status = bytes ? find_hash((struct ws_span){ bytes, size }, hash) :
				   ws_complain(WS_EXIT_USAGE, "%s: %m", path);

	ws_input_protect(path);
	if (!status)
		ws_append(parts, "", "%s\n", hash);
	return status;
}

/* A library that the flags name must be found again when the queue is loaded. */
static void add_run_path(struct ws_words *line, const char *folder)
{
	char *path __free(free) = realpath(folder, NULL);

	if (path) {
		ws_words_add(line, "-Xlinker");
		ws_words_add(line, "-rpath=%s", path);
	}
}

/* @flag is one option. Its @value is the next word, or NULL. */
static int add_flag(struct ws_queue_source *source, const char *flag, const char *value,
		    char **parts)
{
	const bool file = *flag != '-';
	struct ws_words *line = file || ws_matches("-[lL].*|-Wl,.*|-Xlinker|-fuse-ld=.*", flag) ?
					&source->linking :
					&source->compiling;
	char *path __free(free) = NULL;

	if (file && ws_matches(".*\\.(c|cc|cpp|cxx)", flag))
		return ws_complain(WS_EXIT_USAGE, "--queue-flags: %s is source; %s", flag,
				   "#include it in the queue's file, or build a library from it");
	/* One set of flags may serve queues in both languages. */
	if (!strncmp(flag, "-std=", strlen("-std=")) && !strstr(flag, "++") == source->cxx)
		return WS_EXIT_OK;
	path = file ? realpath(flag, NULL) : NULL;
	if (file && !path)
		return ws_complain(WS_EXIT_USAGE, "--queue-flags: %s: %m", flag);
	ws_words_add(line, "%s", path ?: flag);
	if (!strncmp(flag, "-std=", strlen("-std=")))
		source->standard = line->words[line->count - 1];
	if (value)
		ws_words_add(line, "%s", value);
	if (!strncmp(flag, "-L", 2))
		add_run_path(line, value ?: flag + 2);
	if (!file && !ws_matches(LOCATES, flag))
		ws_append(parts, "", "%s%s\n", flag, value ?: "");
	return file ? add_file(parts, flag) : WS_EXIT_OK;
}

static int sort_flags(struct ws_queue_source *source, char **parts)
{
	int status = WS_EXIT_OK;
	wordexp_t words;

	if (wordexp(source->flags, &words, WRDE_NOCMD))
		return ws_complain(WS_EXIT_USAGE, "--queue-flags %s: %s", source->flags,
				   "quote its words as for a shell, and close every quote");
	for (char **word = words.we_wordv; !status && *word; word++) {
		const char *flag = *word, *value = ws_matches(TAKES_VALUE, flag) ? *++word : "";

		if (!value) {
			status = ws_complain(WS_EXIT_USAGE, "--queue-flags: %s needs a value",
					     flag);
			break;
		}
		status = add_flag(source, flag, *value ? value : NULL, parts);
	}
	wordfree(&words);
	return status;
}

struct ws_words ws_source_command(const struct ws_queue_source *source)
{
	struct ws_words line = ws_compiler_command(source->compiler, source->standard);

	ws_words_split(&line, "-O2 -fPIC -pthread -fno-strict-aliasing -D_GNU_SOURCE");
	if (source->compiler->clang)
		ws_words_add(&line, "-Qunused-arguments");
	ws_words_extend(&line, source->compiling.words);
	return line;
}

void ws_source_add_flags(const struct ws_queue_source *source, const char *prefix,
			 struct ws_words *line)
{
	for (int i = 0; source && i < source->compiling.count; i++) {
		if (!strncmp(source->compiling.words[i], prefix, strlen(prefix)))
			ws_words_add(line, "%s", source->compiling.words[i]);
	}
}

/*
 * The compiler opens a real file itself, so that it looks for included files where it always does.
 * Text from a pipe is given to it with a #line that names it.
 */
static int preprocess(struct ws_queue_source *source)
{
	const char *path = source->path, *text = source->text;
	char *input __free(free) = ws_sprintf("%s", prelude), *expanded;
	struct ws_words line = ws_source_command(source);
	struct stat file;

	ws_words_split(&line, source->cxx ? "-E -w -x c++" : "-E -w -x c");
	if (!ws_matches("-|/dev/(stdin|fd/.*)|/proc/.*", path) && !stat(path, &file) &&
	    S_ISREG(file.st_mode)) {
		ws_words_split(&line, "-include /dev/stdin");
		ws_words_add(&line, "%s%s", *path == '-' ? "./" : "", path);
	} else {
		ws_words_add(&line, "-");
		ws_append(&input, "", "#line 1 \"");
		for (const char *at = path; *at; at++)
			ws_append(&input, "", "\\%03o", (u8)*at);
		ws_append(&input, "", "\"\n%s\n", text + ws_byte_order_mark(text));
	}
	if (ws_words_run(&line, input, &expanded))
		return ws_complain(WS_EXIT_USAGE, "%s does not compile", path);
	free(source->text);
	source->text = expanded;
	return WS_EXIT_OK;
}

/* Read the C string that starts after the quote at *@at, and move past its end. */
static char *read_quoted(const char **at)
{
	char *string = ws_need(calloc(strcspn(*at, "\n") + 1, 1)), *to = string;

	for (++*at; **at && !strchr("\"\n", **at); to++) {
		const bool escaped = **at == '\\' && (*at)[1];
		int length = 1;
		u32 code;

		*at += escaped;
		if (!escaped || sscanf(*at, "%3o%n", &code, &length) != 1)
			code = escaped && **at == 'n' ? '\n' : escaped && **at == 't' ? '\t' : **at;
		*to = (char)code;
		*at += length;
	}
	*at += **at == '"';
	return string;
}

/*
 * The preprocessor writes a line '# N "PATH" FLAGS' as it goes. Flag 1 enters a file, 2 returns to
 * one, and 3 marks a system header. What a standard header includes from the system is standard
 * too.
 */
static int add_includes(const struct ws_queue_source *source, char **parts)
{
	u32 depth = 0, standard_from = U32_MAX;
	int status = WS_EXIT_OK;

	for (const char *at = source->text; !status && (at = strstr(at, "\n# "));) {
		bool system;
		char *path;

		at += strlen("\n# ") + strspn(at + strlen("\n# "), "0123456789 ");
		if (*at != '"')
			continue;
		path = read_quoted(&at);
		system = !strncmp(at, " 1 3", 4);
		if (!strncmp(at, " 2", 2) && --depth < standard_from)
			standard_from = U32_MAX;
		if (!strncmp(at, " 1", 2) && ++depth < standard_from && system &&
		    ws_matches(SYSTEM_FOLDER, path) &&
		    (ws_is_compilers_header(path) || ws_matches(STANDARD_HEADER, path)))
			standard_from = depth;
		if (!strncmp(at, " 1", 2) && !(system && depth >= standard_from) &&
		    !ws_matches("<.*>|/dev/stdin", path))
			status = add_file(parts, path);
		free(path);
	}
	return status;
}

int ws_source_read(struct ws_queue_source *source, const char *path, const char *flags)
{
	char *parts __free(free) = NULL;
	int status;

	if (ws_is_static())
		return ws_complain(WS_EXIT_UNABLE,
				   "--queue needs a compiler and a dynamically linked wsbench: %s",
				   "build one with make, or a module with make QUEUES=FILE");
	*source = (struct ws_queue_source){ path, flags };
	source->cxx = ws_matches(".*\\.(hpp|hh|hxx|cc|cpp|cxx)", path);
	source->standard = source->cxx ? "-std=gnu++17" : "-std=gnu11";
	source->compiler = ws_compiler(source->cxx);
	status = read_text(source) ?: find_hash(ws_span_of(source->text), source->file_hash);
	if (status)
		return status;
	ws_append(&parts, "", "%s\n", source->file_hash);
	status = sort_flags(source, &parts);
	if (!status && source->compiler->version)
		status = preprocess(source) ?: add_includes(source, &parts);

	source->has_destroy = ws_mentions(source->text, "wsq_destroy");
	source->has_batch = ws_mentions(source->text, "wsq_steal_batch");
	memcpy(source->hash, source->file_hash, sizeof(source->hash));
	if (!status && strlen(parts) > sizeof(source->hash))
		status = find_hash(ws_span_of(parts), source->hash);
	return status;
}
