/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between kernel versions, from 6.1 to 7.3. */
#ifndef WS_COMPAT_H
#define WS_COMPAT_H

#include <linux/processor.h>
#include <linux/sysfs.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 7, 0)
#define per_cpu_llc_id(cpu) get_llc_id(cpu)
#endif

/* The attribute as sysfs passes it to read() and write(). */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 16, 0)
#define WS_BIN_ATTRIBUTE struct bin_attribute
#else
#define WS_BIN_ATTRIBUTE const struct bin_attribute
#endif

#endif
