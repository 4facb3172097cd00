#include "history/transcript.h"

#include "history/fate.h"

#include <errno.h>
#include <unistd.h>

/* Small enough for a block to be in the processor's cache still when it is scanned. */
#define READ_SIZE (128 << 10)
#define MAX_NAME 4096
#define DATE_LENGTH 10

/* The string that a member had last, as most lines repeat it. */
typedef struct {
    GString *written;
    const char *interned;
} Memo;

typedef struct {
    const LpTranscriptSink *sink;
    const char *file;
    const char *project;
    gint64 number; /* Of the line. */
    LpLine line;
    GHashTable *waiting; /* LpPastCall, by the hash of its id. */
    GString *scratch;
    Memo tool, cwd, branch;
    char date[DATE_LENGTH]; /* The latest, and its first millisecond. */
    gint64 midnight;
} Reader;

static const char *
intern(Memo *memo, LpSlice string)
{
    if (string.length == 0 || string.length > MAX_NAME)
        return NULL;
    if (string.length != memo->written->len ||
        memcmp(string.at, memo->written->str, string.length) != 0) {
        g_string_append_len(g_string_truncate(memo->written, 0), string.at, string.length);

        bool plain =
            !lp_slice_holds(string, "\\") && g_utf8_validate(string.at, string.length, NULL);
        g_autofree char *decoded = plain ? NULL : lp_slice_decode(string);
        memo->interned = g_intern_string(plain ? memo->written->str : decoded);
    }
    return memo->interned;
}

/* FNV-1a. GLib's hashes have 32 bits, which would take two of 100,000 calls for one. */
static guint64
hash(guint64 state, LpSlice slice)
{
    for (size_t i = 0; i < slice.length; i++)
        state = (state ^ (guchar)slice.at[i]) * 0x100000001b3;
    return state;
}

static guint64
hash_of_id(LpSlice id)
{
    return hash(0xcbf29ce484222325, id);
}

static gint64
parse_time(LpSlice stamp)
{
    g_autofree char *text = g_strndup(stamp.at, MIN(stamp.length, 64));
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = text != NULL ? g_date_time_new_from_iso8601(text, utc) : NULL;

    return time != NULL
               ? g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000
               : LP_NO_TIME;
}

/* Of a stamp in the form that the client writes; -1 for any other. */
static gint64
milliseconds_of_day(LpSlice stamp)
{
    static const char form[] = "T99:59:59.999Z";
    gint64 total = 0;

    if (stamp.length != DATE_LENGTH + strlen(form))
        return -1;
    for (size_t i = 0; form[i] != '\0'; i++) {
        char c = stamp.at[DATE_LENGTH + i];

        if (g_ascii_isdigit(form[i]) && c >= '0' && c <= form[i])
            total = total * (form[i] - '0' + 1) + c - '0';
        else if (c != form[i])
            return -1;
    }
    return total;
}

/* GLib takes longer over a stamp than we do over its line, so it gets one for each date. */
static gint64
time_of(Reader *reader, LpSlice stamp)
{
    gint64 of_day = milliseconds_of_day(stamp);

    if (of_day >= 0 && memcmp(stamp.at, reader->date, DATE_LENGTH) == 0)
        return reader->midnight + of_day;

    gint64 time = parse_time(stamp);
    if (of_day >= 0 && time != LP_NO_TIME) {
        memcpy(reader->date, stamp.at, DATE_LENGTH);
        reader->midnight = time - of_day;
    }
    return time;
}

/* A project's folder of transcripts is its path, with a dash for all but letters and digits. A
 * subagent may start in a subfolder, so the name says how much of the first folder to keep. */
static const char *
project_of(const char *file, const char *cwd)
{
    g_autofree char *name = g_strndup(file, strcspn(file, "/"));
    const char *at = cwd;

    if (cwd == NULL)
        return g_intern_string(name);
    for (const char *wanted = name; *wanted != '\0'; wanted++, at = g_utf8_next_char(at))
        if (*at == '\0' || *wanted != (g_ascii_isalnum(*at) ? *at : '-'))
            return cwd;

    g_autofree char *project = g_strndup(cwd, at - cwd);
    return *at == '/' || *at == '\\' ? g_intern_string(project) : cwd;
}

static void
take_call(Reader *reader, const LpBlock *block)
{
    const LpLine *line = &reader->line;
    const char *tool = intern(&reader->tool, block->tool);
    guint64 id = hash_of_id(block->id);

    lp_block_append_input(block, g_string_truncate(reader->scratch, 0));

    LpPastCall *call = g_malloc(sizeof *call + reader->scratch->len + 1);
    *call = (LpPastCall){
        /* Behind some gateways every conversation numbers its calls from the start. */
        .key = hash(id, line->timestamp),
        .time = time_of(reader, line->timestamp),
        .tool = tool != NULL ? tool : g_intern_static_string("(unnamed)"),
        .project = reader->project != NULL ? reader->project : project_of(reader->file, NULL),
        .cwd = intern(&reader->cwd, line->cwd),
        .branch = intern(&reader->branch, line->branch),
        .file = reader->file,
        .line = reader->number,
    };
    memcpy(call->input, reader->scratch->str, reader->scratch->len + 1);
    g_hash_table_insert(reader->waiting, GSIZE_TO_POINTER(id), call);
}

static void
skip(const Reader *reader, LpSkip cause)
{
    reader->sink->skip(cause, reader->file, reader->number, reader->sink->data);
}

static void
take_result(Reader *reader, const LpBlock *block)
{
    void *id = GSIZE_TO_POINTER(hash_of_id(block->id));
    LpPastCall *call = g_hash_table_lookup(reader->waiting, id);

    if (call == NULL) {
        skip(reader, LP_SKIP_NO_CALL);
        return;
    }
    lp_fate_read(call, &reader->line, block);
    reader->sink->take(call, reader->sink->data);
    g_hash_table_remove(reader->waiting, id);
}

static void
take_line(Reader *reader, LpSlice text)
{
    LpLine *line = &reader->line;

    if (lp_slice_starts(text, "\xef\xbb\xbf"))
        text = (LpSlice){ text.at + 3, text.length - 3 };

    LpScan blank = lp_scan_of(text);
    if (lp_scan_finished(&blank))
        return;

    bool whole = lp_line_read(line, text);
    if (!whole || !lp_line_is_known(line)) {
        skip(reader, whole ? LP_SKIP_UNKNOWN_TYPE : LP_SKIP_MALFORMED);
        return;
    }
    if (reader->project == NULL && line->cwd.length > 0)
        reader->project = project_of(reader->file, intern(&reader->cwd, line->cwd));
    /* Lines of other types hold copies of messages, as they were sent to the model. */
    for (guint i = 0; i < line->blocks->len; i++) {
        const LpBlock *block = &g_array_index(line->blocks, LpBlock, i);

        if (lp_slice_is(line->type, block->is_result ? "user" : "assistant"))
            (block->is_result ? take_result : take_call)(reader, block);
    }
}

/* The part of a file that is in memory. Only the pages that a line reaches are ever touched. */
typedef struct {
    char *bytes;
    size_t length;
    bool overflowed; /* Its first line has lost its start. */
} Window;

static void
end_line(Reader *reader, Window *window, const char *start, const char *end)
{
    reader->number++;
    if (window->overflowed)
        skip(reader, LP_SKIP_TOO_LONG);
    else
        take_line(reader, (LpSlice){ start, end - start });
    window->overflowed = false;
}

/* Takes the lines that `added` more bytes complete, and keeps the rest. */
static void
advance(Reader *reader, Window *window, size_t added)
{
    const char *start = window->bytes;
    const char *end = start + window->length + added;

    for (const char *at = end - added; (at = memchr(at, '\n', end - at)) != NULL; start = ++at)
        end_line(reader, window, start, at);
    window->length = end - start;
    if (window->length > LP_TRANSCRIPT_MAX_LINE)
        *window = (Window){ .bytes = window->bytes, .overflowed = true };
    else if (start != window->bytes)
        memmove(window->bytes, start, window->length);
}

static void
read_lines(Reader *reader, int fd)
{
    /* One serves every file, as mapping it afresh costs as much as reading a short transcript. */
    static char *bytes;

    if (bytes == NULL)
        bytes = g_malloc(LP_TRANSCRIPT_MAX_LINE + READ_SIZE);

    Window window = { .bytes = bytes };
    ssize_t added = 0;

    while ((added = TEMP_FAILURE_RETRY(read(fd, bytes + window.length, READ_SIZE))) > 0)
        advance(reader, &window, added);
    end_line(reader, &window, bytes, bytes + window.length);
    if (added < 0)
        skip(reader, LP_SKIP_UNREADABLE);
}

void
lp_transcript_read(int fd, const char *file, const LpTranscriptSink *sink)
{
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(LpBlock));
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GString) tool = g_string_new(NULL);
    g_autoptr(GString) cwd = g_string_new(NULL);
    g_autoptr(GString) branch = g_string_new(NULL);
    Reader reader = { .sink = sink,
                      .file = file,
                      .line = { .blocks = blocks },
                      .waiting = waiting,
                      .scratch = scratch,
                      .tool = { .written = tool },
                      .cwd = { .written = cwd },
                      .branch = { .written = branch } };

    read_lines(&reader, fd);

    g_autoptr(GList) unanswered = g_hash_table_get_values(waiting);
    for (const GList *item = unanswered; item != NULL; item = item->next)
        sink->take(item->data, sink->data);
}
