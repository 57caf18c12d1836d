// SPDX-License-Identifier: GPL-2.0
/*
 * Fibers. A simulation switches tens of millions of times, and swapcontext() makes a
 * system call each time, so x86-64 and arm64 save the callee-saved registers themselves.
 */
#include "sim/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

/* Stacks start at different offsets in a page, or their tops would evict each other. */
#define STACK_COLOURS 32
#define COLOUR_BYTES 128

#if defined(__x86_64__)

/* Six registers, the address to resume at, and a word that keeps the stack aligned. */
#define FRAME_WORDS 8
#define RESUME_WORD 6

/* clang-format off */
__asm__(".pushsection .text\n"
	".globl ws_fiber_switch\n"
	".type ws_fiber_switch, @function\n"
	"ws_fiber_switch:\n"
	"push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
	"mov %rsp, (%rdi)\n"
	"mov (%rsi), %rsp\n"
	"pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
	"ret\n"
	".popsection");
/* clang-format on */

#elif defined(__aarch64__)

/* x19 to x30, of which the last is the address to resume at, and d8 to d15. */
#define FRAME_WORDS 20
#define RESUME_WORD 11

/* clang-format off */
__asm__(".pushsection .text\n"
	".globl ws_fiber_switch\n"
	".type ws_fiber_switch, %function\n"
	"ws_fiber_switch:\n"
	"stp x19, x20, [sp, #-160]!; stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]\n"
	"stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]\n"
	"stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
	"stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
	"mov x2, sp; str x2, [x0]\n"
	"ldr x2, [x1]; mov sp, x2\n"
	"ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
	"ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
	"ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]\n"
	"ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]; ldp x19, x20, [sp], #160\n"
	"ret\n"
	".popsection");
/* clang-format on */

#endif

#ifdef FRAME_WORDS

static void *first_frame(char *bottom, char *top, void (*entry)(void))
{
	void **frame = (void **)top - FRAME_WORDS;

	frame[RESUME_WORD] = entry;
	return frame;
}

#else

static void *first_frame(char *bottom, char *top, void (*entry)(void))
{
	ucontext_t *context = (ucontext_t *)top - 1;

	getcontext(context);
	context->uc_stack = (stack_t){ .ss_sp = bottom, .ss_size = (char *)context - bottom };
	makecontext(context, entry, 0);
	return context;
}

void ws_fiber_switch(struct ws_fiber *from, const struct ws_fiber *to)
{
	ucontext_t here;

	from->saved = &here;
	swapcontext(&here, to->saved);
}

#endif

int ws_fiber_create(struct ws_fiber *fiber, void (*entry)(void))
{
	static size_t colour;
	char *stack = mmap(NULL, WS_STACK_BYTES, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);

	if (stack == MAP_FAILED)
		return -ENOMEM;
	/* An overflow hits this page, and not the next fiber's stack. */
	mprotect(stack, getpagesize(), PROT_NONE);
	colour = (colour + 1) % STACK_COLOURS;
	fiber->stack = stack;
	fiber->saved = first_frame(stack + getpagesize(),
				   stack + WS_STACK_BYTES - colour * COLOUR_BYTES, entry);
	return 0;
}

void ws_fiber_destroy(struct ws_fiber *fiber)
{
	munmap(fiber->stack, WS_STACK_BYTES);
}
