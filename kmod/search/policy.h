/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which workers can look for work, and wait for it. */
#ifndef WS_POLICY_H
#define WS_POLICY_H

enum ws_victim_policy {
	WS_VICTIM_LOCAL,
	WS_VICTIM_STICKY,
	WS_VICTIM_BEST2,
	WS_VICTIM_RANDOM,
	WS_VICTIM_NEAR
};

enum ws_terminate_policy {
	WS_TERMINATE_CHAIN,
	WS_TERMINATE_MASTER,
	WS_TERMINATE_SPIN
};

enum ws_restraint_policy {
	WS_RESTRAINT_ON,
	WS_RESTRAINT_OFF
};

#endif
