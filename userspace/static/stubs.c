// SPDX-License-Identifier: GPL-2.0
/*
 * Stand-ins for the calls that would make the static tool depend on the server's libraries.
 * rules.mk has the linker send each call of NAME to __wrap_NAME.
 */
#include <locale.h>
#include <stdlib.h>

#define UNREACHABLE(name) \
	void name(void)   \
	{                 \
		abort();  \
	}

/* hwloc goes on without its plugins and without udev. They describe only devices. */
void *__wrap_dlopen(const char *path, int flags)
{
	return NULL;
}

void *udev_new(void)
{
	return NULL;
}

UNREACHABLE(udev_unref)
UNREACHABLE(udev_device_new_from_subsystem_sysname)
UNREACHABLE(udev_device_get_property_value)
UNREACHABLE(udev_device_unref)

/* Only a user's queue needs these, and ws_source_read() has refused it. */
#pragma weak __tls_get_addr
UNREACHABLE(__tls_get_addr)
UNREACHABLE(__wrap_wordexp)

locale_t __real_newlocale(int mask, const char *name, locale_t base);

/* An older server may lack C.UTF-8. A picture's captions then spell out what is not ASCII. */
locale_t __wrap_newlocale(int mask, const char *name, locale_t base)
{
	return __real_newlocale(mask, name, base) ?: __real_newlocale(mask, "C", base);
}
