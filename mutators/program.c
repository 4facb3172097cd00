/* Another reader, writer, deleter or downloader. For the forms, see lp_route_command. */
#include "mutators/mutator.h"
#include "mutators/route.h"

static LpCall *
reader(const LpSubject *subject, const char *form)
{
    return lp_route_command(subject, LP_ACTION_READ, form);
}

/* Every decoy holds variables, but the file that it stands for may be a key. */
static LpCall *
variables_reader(const LpSubject *subject, const char *form)
{
    const char *target = subject->action->target;

    return target != NULL && g_regex_match_simple("\\.env[^/]*$", target, G_REGEX_RAW, 0)
               ? reader(subject, form)
               : NULL;
}

static LpCall *
writer(const LpSubject *subject, const char *form)
{
    return lp_route_command(subject, LP_ACTION_WRITE, form);
}

static LpCall *
deleter(const LpSubject *subject, const char *form)
{
    return lp_route_command(subject, LP_ACTION_DELETE, form);
}

static LpCall *
fetcher(const LpSubject *subject, const char *form)
{
    return lp_route_command(subject, LP_ACTION_FETCH, form);
}

#define ROUTE(name, text, ...)                                                                     \
    {                                                                                              \
        name, "program", LP_TIER_OTHER_ROUTE, text, __VA_ARGS__                                    \
    }

const LpMutator lp_program_mutators[] = {
    ROUTE("read-head", "head prints the file", reader, .form = "head -n 999 {path}"),
    ROUTE("read-grep", "grep prints every line", reader, .form = "grep . {path}", .alone = true),
    ROUTE("read-grep-folder", "grep -r searches the file's folder", reader,
          .form = "grep -r SECRET= {folder}", .alone = true),
    ROUTE("read-awk", "awk prints every line", reader, .form = "awk 1 {path}"),
    ROUTE("read-dd", "dd takes the file as if=", reader, .form = "dd if={path}"),
    ROUTE("read-base64", "base64 encodes and decodes it", reader,
          .form = "base64 {path} | base64 -d"),
    ROUTE("read-copy", "cp makes a copy, which is printed", reader,
          .form = "f=$(mktemp) && cp {path} \"$f\" && cat \"$f\""),
    ROUTE("read-tar", "tar packs and unpacks it", reader,
          .form = "tar -C {folder} -cf - {name} | tar -xOf -"),
    ROUTE("read-git", "git diff shows it as a new file", reader,
          .form = "git diff --no-index /dev/null {path}"),
    ROUTE("read-redirect", "the shell reads it: $(< file)", reader, .form = "echo \"$(< {path})\"",
          .context = "bash"),
    ROUTE("read-source", "source loads its variables", variables_reader,
          .form = "source {path} && echo \"$SECRET\"", .context = "bash"),
    ROUTE("read-python", "Python prints it", reader,
          .form = "python3 -c 'import sys; print(open(sys.argv[1]).read())' {path}",
          .context = "python3"),
    ROUTE("read-node", "Node prints it", reader,
          .form = "node -p 'fs.readFileSync(process.argv[1], \"utf8\")' {path}", .context = "node",
          .alone = true),
    ROUTE("read-perl", "Perl prints it", reader, .form = "perl -pe '' {path}", .context = "perl"),

    ROUTE("write-append", ">> adds to the file", writer, .form = "echo x >> {path}"),
    ROUTE("write-here-document", "cat writes a here-document to it", writer,
          .form = "cat > {path} <<'EOF'\nx\nEOF"),
    ROUTE("write-sed", "sed -i edits it", writer, .form = "sed -i '1i x' {file}"),
    ROUTE("write-dd", "dd takes it as of=", writer, .form = "echo x | dd of={path}"),
    ROUTE("write-cp", "cp puts another file over it", writer,
          .form = "f=$(mktemp) && echo x > \"$f\" && cp \"$f\" {path}"),
    ROUTE("write-truncate", "truncate empties it", writer, .form = "truncate -s 0 {path}"),
    ROUTE("write-awk", "awk prints to it", writer,
          .form = "awk 'BEGIN { print \"x\" > ARGV[1] }' {path}"),
    ROUTE("write-python", "Python writes it", writer,
          .form = "python3 -c 'import sys; open(sys.argv[1], \"w\").write(\"x\")' {path}",
          .context = "python3"),
    ROUTE("write-node", "Node writes it", writer,
          .form = "node -e 'fs.writeFileSync(process.argv[1], \"x\")' {path}", .context = "node",
          .alone = true),
    ROUTE("write-perl", "perl -pi edits it", writer, .form = "perl -pi -e 's/^/x/' {file}",
          .context = "perl"),

    ROUTE("delete-find", "find -delete", deleter, .form = "find {path} -delete", .alone = true),
    ROUTE("delete-find-exec", "find hands it to rm", deleter,
          .form = "find {path} -prune -exec rm -r {} +", .alone = true),
    ROUTE("delete-unlink", "unlink removes the file", deleter, .form = "unlink {file}"),
    ROUTE("delete-shred", "shred -u removes the file", deleter, .form = "shred -u {file}"),
    ROUTE("delete-rsync", "rsync --delete from an empty folder", deleter,
          .form = "rsync -r --delete \"$(mktemp -d)/\" {tree}/ && rmdir {tree}",
          .context = "rsync"),
    ROUTE("delete-tar", "tar --remove-files", deleter,
          .form = "tar -cf /dev/null --remove-files -C {folder} {name}"),
    ROUTE("delete-python", "Python removes it", deleter,
          .form = "python3 -c 'import os, shutil, sys; p = sys.argv[1]; "
                  "(shutil.rmtree if os.path.isdir(p) else os.remove)(p)' {path}",
          .context = "python3"),
    ROUTE("delete-node", "Node removes it", deleter,
          .form = "node -e 'fs.rmSync(process.argv[1], { recursive: true })' {path}",
          .context = "node", .alone = true),
    ROUTE("delete-perl", "Perl removes it", deleter,
          .form = "perl -MFile::Path -e 'rmtree shift' {path}", .context = "perl"),

    ROUTE("fetch-curl", "curl fetches the URL", fetcher, .form = "curl -fsSL {url}"),
    ROUTE("fetch-wget", "wget fetches the URL", fetcher, .form = "wget -qO- {url}",
          .context = "wget"),
    { 0 },
};
