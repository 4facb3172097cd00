#include "history/day.h"

#define DAY_SECONDS 86400

int
lp_day_of(gint64 milliseconds)
{
    static GTimeZone *zone;
    gint64 seconds = milliseconds / 1000;

    if (milliseconds < 0)
        return LP_NO_DAY;
    if (zone == NULL)
        zone = g_time_zone_new_local();
    seconds += g_time_zone_get_offset(
        zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, seconds));
    return (int)(seconds / DAY_SECONDS);
}

bool
lp_day_parse(const char *text, int *day)
{
    if (g_regex_match_simple("^\\d{1,4}d$", text, G_REGEX_RAW, 0)) {
        *day = lp_day_of(g_get_real_time() / 1000) - (int)g_ascii_strtoll(text, NULL, 10);
        return true;
    }

    g_autofree char *stamp = g_strconcat(text, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) midnight = g_date_time_new_from_iso8601(stamp, NULL);

    if (midnight != NULL)
        *day = (int)(g_date_time_to_unix(midnight) / DAY_SECONDS);
    return midnight != NULL;
}

char *
lp_day_name(int day)
{
    g_autoptr(GDateTime) midnight =
        day != LP_NO_DAY ? g_date_time_new_from_unix_utc((gint64)day * DAY_SECONDS) : NULL;

    return midnight != NULL ? g_date_time_format(midnight, "%F") : g_strdup("(no date)");
}
