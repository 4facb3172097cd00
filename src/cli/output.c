#include "cli/cli.h"

#include "base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define DEFAULT_WIDTH 100
#define REDRAW_MICROSECONDS 100000

static bool progress_shown;

static bool
is_terminal(int fd)
{
    return isatty(fd) && !lp_equal(g_getenv("TERM"), "dumb");
}

static void
clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

static void
show_progress(const char *stage, guint done, guint total)
{
    static gint64 started;
    static gint64 drawn;
    gint64 now = g_get_monotonic_time();

    if (done == 0)
        started = now;
    if (now - drawn < REDRAW_MICROSECONDS)
        return;
    drawn = now;
    progress_shown = true;
    fprintf(stderr, "\r\033[K%s: %u of %u", stage, done, total);
    if (done > 0 && now - started > G_USEC_PER_SEC / 2)
        fprintf(stderr, ", about %.0f s left",
                (double)(now - started) / G_USEC_PER_SEC * (total - done) / done + 0.5);
}

LpProgress
lp_progress_display(void)
{
    return is_terminal(STDERR_FILENO) ? show_progress : NULL;
}

LpScreen
lp_screen_open(void)
{
    struct winsize size = { 0 };
    const char *no_colour = g_getenv("NO_COLOR");

    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (LpScreen){
        .text = g_string_new(NULL),
        .colour = is_terminal(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0'),
        .width = size.ws_col > 0 ? CLAMP(size.ws_col, 60, 120) : DEFAULT_WIDTH,
    };
}

void
lp_screen_print(LpScreen *screen)
{
    clear_progress();
    fputs(screen->text->str, stdout);
    g_string_free(g_steal_pointer(&screen->text), TRUE);
}

void
lp_print_json(const cJSON *json)
{
    g_autofree char *text = lp_json_print(json);

    clear_progress();
    puts(text);
}

void
lp_print_error(const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);

    clear_progress();
    for (char **line = lines; *line != NULL; line++) {
        g_autofree char *visible = lp_text_visible(*line);

        fprintf(stderr, "%s%s\n", line == lines ? "layerproof: " : "", visible);
    }
}
