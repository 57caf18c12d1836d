/* SPDX-License-Identifier: GPL-2.0 */
/* The release, as the module, the tool and the packages report it. */
#ifndef WS_VERSION_H
#define WS_VERSION_H

#define WS_VERSION "0.2.0"

#endif
