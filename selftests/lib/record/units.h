/* SPDX-License-Identifier: GPL-2.0 */
/* Work whose cost a test knows. clock.c gives the recorder a clock that only this moves. */
#ifndef WS_TEST_UNITS_H
#define WS_TEST_UNITS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Let so many milliseconds pass. */
void work(long units);

#ifdef __cplusplus
}
#endif

#endif
