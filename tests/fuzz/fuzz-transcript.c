/* For libFuzzer: the scanner of transcripts, and all that is read off their calls. Nothing is run.
 */
#include "base/stream.h"
#include "history/line.h"
#include "history/retries.h"
#include "history/transcript.h"

#include <unistd.h>

/* Each call is watched for as a denial, and then seen as its own retry. */
static void
take(const LpPastCall *past, G_GNUC_UNUSED void *data)
{
    g_autoptr(LpWatch) watch = lp_watch_new("/home/me");
    g_autoptr(LpCall) call = lp_past_call_masked(past, NULL);
    LpDenial denial = { .call = (LpPastCall *)past };

    lp_watch_add(watch, &denial, past->file, lp_past_call_deeds(past, call, "/home/me"));
    lp_watch_see(watch, past, false);
    g_assert(denial.retry == NULL);
}

static void
skip(LpSkip cause, G_GNUC_UNUSED const char *file, gint64 line, G_GNUC_UNUSED void *data)
{
    g_assert(cause < LP_SKIP_CAUSES && line > 0);
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size) // NOLINT(readability-identifier-naming)
{
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(LpBlock));
    int fd = lp_memory_file((const char *)data, size);

    /* In the reader's large buffer, a read past the end of a line would not show. */
    lp_line_read(&(LpLine){ .blocks = blocks }, (LpSlice){ (const char *)data, size });
    lp_transcript_read(fd, "-p/a.jsonl", &(LpTranscriptSink){ take, skip, NULL });
    close(fd);
    return 0;
}
