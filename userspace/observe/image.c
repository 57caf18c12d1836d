// SPDX-License-Identifier: GPL-2.0
/* Loads a compiled queue, serves its constructors, and finds its memory from its ELF headers. */
#include "observe/image.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>

/* The constructors of all queues together may allocate this much, and each may take this long. */
#define EARLY_BYTES (1ULL << 30)
#define EARLY_SECONDS 10

const struct ws_image *ws_image;
const struct ws_observer *ws_observer;
const struct ws_allocator *ws_allocator;

/* Each block follows a word that holds its size. */
static struct ws_range early;
static const char *loading;

void *ws_reserve(size_t bytes)
{
	void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		_exit(ws_complain(WS_EXIT_UNABLE, "cannot reserve %zu MiB of address space: %m; %s",
				  bytes >> 20, "raise ulimit -v"));
	return memory;
}

bool ws_is_early_block(const void *memory)
{
	return ws_range_has(&early, memory);
}

size_t ws_early_block_size(const void *memory)
{
	return ((const size_t *)memory)[-1];
}

static void *take_early(size_t size, size_t align, bool zeroed, const void *site)
{
	size_t start;

	if (!early.at)
		early.at = ws_reserve(EARLY_BYTES);
	start = ALIGN((uintptr_t)early.at + early.size + sizeof(size), align) - (uintptr_t)early.at;
	if (start >= EARLY_BYTES || size >= EARLY_BYTES - start)
		_exit(ws_complain(WS_EXIT_USAGE, "%s: its constructors may allocate at most 1 GiB",
				  loading));
	early.size = start + size + 1;
	((size_t *)(early.at + start))[-1] = size;
	return early.at + start;
}

/* Any other block is one that the C++ library allocated for itself. */
static void release_early(void *memory, const void *site)
{
	free(memory);
}

static size_t size_early(void *memory, const void *site)
{
	return malloc_usable_size(memory);
}

static void give_up(int number)
{
	_exit(ws_complain(WS_EXIT_FAILED, "%s: the constructor of a file-scope variable %s",
			  loading, number == SIGALRM ? "hangs" : "crashed"));
}

static void *open_library(const char *path)
{
	static const struct ws_allocator allocator = { take_early, release_early, size_early };
	static const int endings[] = { SIGALRM, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP };
	struct sigaction before[ARRAY_SIZE(endings)];
	void *library;

	ws_allocator = &allocator;
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaction(endings[i], &(struct sigaction){ .sa_handler = give_up }, &before[i]);
	alarm(EARLY_SECONDS);
	library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	alarm(0);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaction(endings[i], &before[i], NULL);
	return library;
}

/* A library has its constants first, then the data that only its loading writes, then the rest. */
static int find_ranges(struct dl_phdr_info *info, size_t size, void *argument)
{
	struct ws_image *image = argument;
	u8 *base = (u8 *)info->dlpi_addr, *variables = NULL, *end = base;

	if (strcmp(info->dlpi_name, image->path) != 0)
		return 0;
	for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
	     part++) {
		u8 *at = base + part->p_vaddr;

		if (part->p_type == PT_LOAD)
			end = at + part->p_memsz;
		if (part->p_type == PT_GNU_RELRO)
			variables = at + part->p_memsz;
		if (part->p_type != PT_TLS)
			continue;
		image->initial = (struct ws_range){ at, part->p_filesz };
		image->thread_alignment = part->p_align;
		image->thread_locals = (struct ws_range){ __tls_get_addr(&(struct ws_tls_index){
								  info->dlpi_tls_modid }),
							  part->p_memsz };
	}
	variables = variables && variables < end ? variables : end;
	image->base = info->dlpi_addr;
	image->constants = (struct ws_range){ base, variables - base };
	image->globals[WS_VARIABLES] = (struct ws_range){ variables, end - variables };
	return 1;
}

int ws_image_load(struct ws_image *image, const char *path, const char *name)
{
	const size_t before = ALIGN(early.size, WS_ALIGN);
	const char *why;

	/* Where its blocks lie within a line must not depend on what was loaded before. */
	early.size = before;
	*image = (struct ws_image){ .path = path };
	ws_image = image;
	loading = name;
	image->library = open_library(path);
	if (image->library) {
		dl_iterate_phdr(find_ranges, image);
		if (early.size > before)
			image->globals[WS_EARLY_BLOCKS] = (struct ws_range){ early.at + before,
									     early.size - before };
		return WS_EXIT_OK;
	}
	why = dlerror();
	unlink(path);
	if (strstr(why, "undefined symbol"))
		return ws_complain(WS_EXIT_USAGE, "%s: %s; --queue-flags can name its library",
				   name, strstr(why, "undefined symbol"));
	if (!strstr(why, path))
		return ws_complain(WS_EXIT_USAGE, "%s: %s", name, why);
	return ws_complain(WS_EXIT_UNABLE, "%s; XDG_CACHE_HOME chooses another folder", why);
}
