/* Headless Chromium, driven through its DevTools protocol on a pair of pipes. */
#pragma once

#include "tests/e2e/support.h"

/* Starts it with one empty tab. LAYERPROOF_BROWSER names the program, if it is not `chromium` on
 * PATH. */
void browser_start(void);
void browser_stop(void);

/* Sends a command to the tab, and gives its result. In `parameters`, ' stands for ". */
cJSON *browser_call(const char *method, const char *parameters);

/* Returns once the file has loaded. */
void browser_open(const char *path);

/* Fails the test unless the expression, as a string, matches the glob. */
void browser_expect(const char *expression, const char *glob);

/* Presses a key, as a person does. `text` is what it types, and may be empty. */
void browser_press(const char *key, int code, const char *text);

/* Fails the test if a page has logged or thrown anything, or asked for anything but itself. */
void browser_assert_quiet(void);
