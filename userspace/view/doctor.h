/* SPDX-License-Identifier: GPL-2.0 */
/* A report on what this machine can do, and on what will add noise to its runs. */
#ifndef WS_DOCTOR_H
#define WS_DOCTOR_H

/* Print the report on standard output. It changes nothing on the machine. */
void ws_print_doctor(void);

#endif
