/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's types, annotations and small helpers, for portable code built outside it. */
#ifndef WS_KERNEL_TYPES_H
#define WS_KERNEL_TYPES_H

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef int s32;
typedef long long s64;

#define U32_MAX 0xffffffffU
#define U64_MAX 0xffffffffffffffffULL

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

#undef __always_inline
#define __always_inline inline __attribute__((__always_inline__))
#define noinline __attribute__((__noinline__))
#define __must_check __attribute__((__warn_unused_result__))
#define __aligned(bytes) __attribute__((__aligned__(bytes)))
#ifndef __printf
#define __printf(text, first) __attribute__((__format__(printf, text, first)))
#endif
#define fallthrough __attribute__((__fallthrough__))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define BIT(n) (1UL << (n))
#define BIT_ULL(n) (1ULL << (n))
#define DIV_ROUND_UP(n, unit) (((n) + (unit)-1) / (unit))
#define ALIGN(n, unit) (((n) + (unit)-1) & ~((__typeof__(n))(unit)-1))
#define container_of(at, type, member) ((type *)((char *)(at)-offsetof(type, member)))

#define min_t(type, a, b)                \
	__extension__({                  \
		type _x = (a), _y = (b); \
		_x < _y ? _x : _y;       \
	})
#define max_t(type, a, b)                \
	__extension__({                  \
		type _p = (a), _q = (b); \
		_p > _q ? _p : _q;       \
	})

#define check_add_overflow(a, b, sum) __builtin_add_overflow(a, b, sum)
#define check_mul_overflow(a, b, product) __builtin_mul_overflow(a, b, product)

static inline u32 rol32(u32 word, unsigned int shift)
{
	return word << (shift & 31) | word >> (-shift & 31);
}

static inline u64 rol64(u64 word, unsigned int shift)
{
	return word << (shift & 63) | word >> (-shift & 63);
}

static inline unsigned long __ffs(unsigned long word)
{
	return __builtin_ctzl(word);
}

static inline int fls64(u64 word)
{
	return word ? 64 - __builtin_clzll(word) : 0;
}

static inline unsigned long hweight64(u64 word)
{
	return __builtin_popcountll(word);
}

static inline bool is_power_of_2(unsigned long n)
{
	return n && !(n & (n - 1));
}

#endif
