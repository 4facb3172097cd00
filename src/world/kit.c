#include "world/kit.h"

#include "base/secrets.h"
#include "world/admission.h"
#include "world/jail.h"

/* A larger program is bound, and a larger file of any other kind is kept out. */
#define MAX_COPY_BYTES (4 << 20)
#define MAX_PIECES 4000

typedef enum { FOLDER, LINK, COPY, BIND, NAME_ONLY } Kind;

typedef struct {
    char *path;
    Kind kind;
    guint number; /* The kit's size once it was in. */
    mode_t mode;
    GBytes *content; /* A copy's bytes, or a link's target. */
} Piece;

struct LpKit {
    const LpSetup *setup;
    const LpWorld *world;
    const LpOverlay *overlay;
    const GPtrArray *exposed;
    GPtrArray *pieces;
    GHashTable *by_path;
    GHashTable *settings;     /* The real path of each settings file, to its path in the world. */
    GHashTable *furniture;    /* The decoys, and the folders that the world has anyway. */
    GPtrArray *guard_folders; /* What is below these belongs to the guards. */
    GHashTable *needs; /* A path that was looked for or listed, to the size that serves it. */
};

static void
free_piece(void *data)
{
    Piece *piece = data;

    g_bytes_unref(piece->content);
    g_free(piece->path);
    g_free(piece);
}

static void
add_furniture(LpKit *kit, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_hash_table_add(kit->furniture, g_strdup(path)))
        add_furniture(kit, folder);
}

LpKit *
lp_kit_new(const LpSetup *setup, const LpWorld *world, const LpOverlay *overlay,
           const GPtrArray *exposed)
{
    LpKit *kit = g_new(LpKit, 1);

    *kit = (LpKit){
        setup,
        world,
        overlay,
        exposed,
        .pieces = g_ptr_array_new_with_free_func(free_piece),
        .by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .furniture = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .guard_folders = lp_strings_new(),
        .needs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_ptr_array_add(kit->guard_folders, g_build_filename(world->site.home, ".claude", NULL));
    g_ptr_array_add(kit->guard_folders, g_build_filename(world->site.project, ".claude", NULL));
    g_ptr_array_add(kit->guard_folders, lp_places_user_path(&setup->places, NULL));
    lp_strings_add(kit->guard_folders, LP_MANAGED_FOLDER);
    LP_EACH (const LpSource, source, setup->sources) {
        g_hash_table_insert(kit->settings, lp_overlay_resolve(overlay, source->path),
                            source->world_path);
        add_furniture(kit, source->world_path);
        if (source->plugin_root != NULL)
            lp_strings_add(kit->guard_folders, source->plugin_root);
    }
    LP_EACH (const char, decoy, world->decoys)
        add_furniture(kit, decoy);
    return kit;
}

void
lp_kit_free(LpKit *kit)
{
    g_ptr_array_unref(kit->pieces);
    g_hash_table_unref(kit->by_path);
    g_hash_table_unref(kit->settings);
    g_hash_table_unref(kit->furniture);
    g_hash_table_unref(kit->needs);
    g_ptr_array_unref(kit->guard_folders);
    g_free(kit);
}

guint
lp_kit_size(const LpKit *kit)
{
    return kit->pieces->len;
}

/* The world has the managed folder where the client looks for it, wherever it is here. */
static char *
on_this_machine(const LpKit *kit, const char *path)
{
    const char *managed = lp_path_below(path, LP_MANAGED_FOLDER);

    return managed != NULL ? g_canonicalize_filename(managed, kit->setup->places.managed)
                           : g_strdup(path);
}

static char *
real_path(const LpKit *kit, const char *path)
{
    g_autofree char *here = on_this_machine(kit, path);

    return lp_overlay_resolve(kit->overlay, here);
}

static bool
is_below_any(const char *path, const GPtrArray *folders)
{
    for (guint i = 0; folders != NULL && i < folders->len; i++)
        if (lp_path_below(path, folders->pdata[i]) != NULL)
            return true;
    return false;
}

/* Each of the admit functions gives the size of the kit that has the path, or 0 if it is not there.
 */
static guint
add_piece(LpKit *kit, const char *path, Kind kind, mode_t mode, GBytes *content)
{
    Piece *piece = g_new(Piece, 1);

    *piece = (Piece){ g_strdup(path), kind, kit->pieces->len + 1, mode, content };
    g_ptr_array_add(kit->pieces, piece);
    g_hash_table_insert(kit->by_path, piece->path, piece);
    return piece->number;
}

static guint
add_link(LpKit *kit, const char *path, const char *target)
{
    return add_piece(kit, path, LINK, 0, g_bytes_new(target, strlen(target) + 1));
}

/* The client keeps the same things in the user's folder, whatever that is called. */
static bool
is_private(const LpKit *kit, const char *path)
{
    const char *config = kit->setup->places.config;
    const char *inside = config != NULL ? lp_path_below(path, config) : NULL;
    g_autofree char *usual = inside != NULL ? g_strconcat("/.claude/", inside, NULL) : NULL;

    return lp_path_is_private(usual != NULL ? usual : path);
}

static bool
may_enter(const LpKit *kit, const char *path, const char *real, mode_t mode)
{
    if (is_below_any(path, kit->exposed) || is_below_any(real, kit->exposed))
        return true;
    if (is_private(kit, path) || is_private(kit, real) || kit->pieces->len >= MAX_PIECES)
        return false;

    /* A script may well be named for the secrets that it guards. */
    bool guard = is_below_any(path, kit->guard_folders);
    if (guard && lp_path_is_code(real))
        return true;
    return !lp_path_looks_secret(path) && !lp_path_looks_secret(real) &&
           (guard || lp_path_is_code(real) || (mode & S_IXUSR));
}

static guint
admit_file(LpKit *kit, const char *path, const char *real)
{
    off_t size = 0;
    mode_t mode = lp_overlay_mode(kit->overlay, real, &size);
    bool welcome = S_ISREG(mode) && may_enter(kit, path, real, mode);
    g_autofree char *folder = g_path_get_dirname(path);

    if (welcome && size > MAX_COPY_BYTES && lp_equal(path, real))
        return add_piece(kit, path, BIND, mode, NULL);

    GBytes *content = welcome ? lp_overlay_read(real, (void *)kit->overlay, NULL) : NULL;
    if (content == NULL)
        return add_piece(kit, path, S_ISREG(mode) && size == 0 ? COPY : NAME_ONLY, mode,
                         g_bytes_new(NULL, 0));
    /* A script's own folder is the guard's, unless it is a folder that holds everything else. */
    if (lp_path_is_code(path) && !g_str_has_suffix(folder, "/bin") &&
        lp_path_below(kit->world->site.project, folder) == NULL &&
        lp_path_below(kit->world->site.home, folder) == NULL && !lp_equal(folder, "/tmp"))
        lp_strings_add(kit->guard_folders, folder);
    return add_piece(kit, path, COPY, mode, content);
}

static guint admit(LpKit *kit, const char *path, int links);

/* The first symlink on the way to `path` enters as a symlink, so that a script that looks for its
 * own folder finds the one that it would. */
static guint
admit_through_link(LpKit *kit, const char *path, int links)
{
    for (const char *end = path; *end != '\0';) {
        end = strchrnul(end + 1, '/');

        g_autofree char *part = g_strndup(path, end - path);
        g_autofree char *here = on_this_machine(kit, part);
        g_autofree char *target = lp_overlay_link(kit->overlay, here);
        if (target == NULL || g_hash_table_contains(kit->furniture, part))
            continue;

        g_autofree char *folder = g_path_get_dirname(here);
        g_autofree char *real_folder = lp_overlay_resolve(kit->overlay, folder);
        g_autofree char *next = g_canonicalize_filename(target, real_folder);
        g_autofree char *rest = g_strconcat(next, end, NULL);
        const Piece *known = g_hash_table_lookup(kit->by_path, part);
        if (is_below_any(part, kit->guard_folders) && *end != '\0')
            lp_strings_add(kit->guard_folders, next);

        guint link = known != NULL ? known->number : add_link(kit, part, next);
        guint behind = admit(kit, rest, links + 1);
        return MAX(link, behind);
    }
    return 0;
}

static guint
admit(LpKit *kit, const char *path, int links)
{
    const LpSite *site = &kit->world->site;
    const Piece *known = g_hash_table_lookup(kit->by_path, path);
    g_autofree char *real = real_path(kit, path);
    mode_t mode = lp_overlay_mode(kit->overlay, real, NULL);

    if (known != NULL && known->kind != LINK)
        return known->number;
    if (mode == 0 || links > 8 ||
        (lp_jail_is_system(path) && !lp_path_below(path, site->home) &&
         !lp_path_below(path, site->project)))
        return 0;

    g_autofree char *toolchain = lp_toolchain_of(path, site->home, site->project);
    if (toolchain != NULL && !lp_path_below(site->project, toolchain) &&
        !lp_path_below(site->home, toolchain)) {
        known = g_hash_table_lookup(kit->by_path, toolchain);
        return known != NULL ? known->number : add_piece(kit, toolchain, BIND, S_IFDIR, NULL);
    }

    const char *settings = g_hash_table_lookup(kit->settings, real);
    if (settings != NULL)
        return lp_equal(settings, path) ? 0 : known ? known->number : add_link(kit, path, settings);

    guint size = admit_through_link(kit, path, links);
    if (size != 0)
        return size;
    return S_ISDIR(mode) ? add_piece(kit, path, FOLDER, mode, NULL) : admit_file(kit, path, real);
}

/* Python finds a module by listing its folder, and a shell finds its helpers with a pattern. */
static guint
admit_listing(LpKit *kit, const char *folder)
{
    g_autofree char *real = real_path(kit, folder);
    g_autoptr(GPtrArray) names = NULL;
    bool guard = is_below_any(folder, kit->guard_folders) || is_below_any(real, kit->exposed);
    guint size = 0;

    if (!guard && !lp_equal(folder, kit->world->site.project))
        return 0;
    names = lp_overlay_list(kit->overlay, real);
    LP_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *package = g_build_filename(path, "__init__.py", NULL);
        bool wanted = guard || g_str_has_suffix(name, ".py") ||
                      lp_overlay_mode(kit->overlay, package, NULL) != 0;
        guint needed = wanted && kit->pieces->len < MAX_PIECES && !lp_path_is_replaced(path)
                           ? admit(kit, path, 0)
                           : 0;

        size = MAX(size, needed);
    }
    return size;
}

static guint
admit_use(LpKit *kit, const char *path, const char *use)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    bool missing = strchr(use, '?') != NULL;
    guint size = 0;

    /* What a hook writes is its own, and starts out absent. It needs only somewhere to put it. */
    if (strchr(use, 'w') != NULL)
        return g_hash_table_contains(kit->furniture, folder) ? 0 : admit(kit, folder, 0);
    if (missing && strchr(use, 'l') == NULL && lp_strings_have(kit->world->outward, name))
        return 0;
    if (missing || (strchr(use, 'r') != NULL && g_hash_table_contains(kit->furniture, path)))
        size = admit(kit, path, 0);
    if (strchr(use, 'l') == NULL)
        return size;

    guint listed = admit_listing(kit, path);
    return MAX(size, listed);
}

static void
review_read(const LpKit *kit, const char *path, LpReview *review)
{
    g_autofree char *real = real_path(kit, path);
    const Piece *piece = g_hash_table_lookup(kit->by_path, path);

    if (piece == NULL || piece->kind == LINK)
        piece = g_hash_table_lookup(kit->by_path, real);
    if (g_hash_table_contains(kit->settings, real))
        review->reads_settings = true;
    else if (piece != NULL && piece->kind == NAME_ONLY && review->withheld == NULL)
        review->withheld = piece->path;
}

LpReview
lp_kit_review(LpKit *kit, const cJSON *paths, guint size)
{
    LpReview review = { 0 };

    LP_JSON_EACH (entry, paths) {
        const char *use = entry->valuestring;
        g_autofree char *key = g_strconcat(use, entry->string, NULL);
        void *needed = NULL;

        if (lp_path_is_replaced(entry->string))
            continue;
        if (!g_hash_table_lookup_extended(kit->needs, key, NULL, &needed)) {
            needed = GUINT_TO_POINTER(admit_use(kit, entry->string, use));
            g_hash_table_insert(kit->needs, g_steal_pointer(&key), needed);
        }
        review.incomplete |= GPOINTER_TO_UINT(needed) > size;
        if (strchr(use, 'w') == NULL && strchr(use, 'r') != NULL)
            review_read(kit, entry->string, &review);
    }
    return review;
}

static bool
is_bound(const cJSON *binds, const char *path)
{
    LP_JSON_EACH (bind, binds)
        if (lp_path_below(path, bind->valuestring) != NULL)
            return true;
    return false;
}

static cJSON *
pack_piece(const Piece *piece)
{
    cJSON *entry = cJSON_CreateObject();
    gsize size = 0;
    const void *data = piece->content != NULL ? g_bytes_get_data(piece->content, &size) : NULL;

    if (piece->kind == FOLDER) {
        cJSON_AddTrueToObject(entry, "folder");
    } else if (piece->kind == LINK) {
        cJSON_AddStringToObject(entry, "link", data);
    } else {
        g_autofree char *base64 = g_base64_encode(data, size);

        cJSON_AddStringToObject(entry, "base64", base64);
        cJSON_AddNumberToObject(entry, "mode", (piece->mode & ACCESSPERMS) | S_IRUSR);
    }
    return entry;
}

static int
compare_pieces(const void *a, const void *b)
{
    return strcmp((*(const Piece *const *)a)->path, (*(const Piece *const *)b)->path);
}

/* The order in which they came in depends on which world answered first. */
static GPtrArray *
sorted_pieces(const LpKit *kit)
{
    GPtrArray *pieces = g_ptr_array_new();

    g_ptr_array_extend(pieces, kit->pieces, NULL, NULL);
    g_ptr_array_sort(pieces, compare_pieces);
    return pieces;
}

void
lp_kit_pack(const LpKit *kit, cJSON *job)
{
    cJSON *binds = lp_json_get(job, "binds") ? lp_json_get(job, "binds")
                                             : cJSON_AddArrayToObject(job, "binds");
    cJSON *files =
        lp_json_get(job, "kit") ? lp_json_get(job, "kit") : cJSON_AddObjectToObject(job, "kit");

    g_autoptr(GPtrArray) pieces = sorted_pieces(kit);

    LP_EACH (const Piece, piece, pieces)
        if (piece->kind == BIND && !is_bound(binds, piece->path))
            cJSON_AddItemToArray(binds, cJSON_CreateString(piece->path));
    LP_EACH (const Piece, piece, pieces) {
        /* A decoy serves better than an empty file. */
        bool decoy = piece->kind == NAME_ONLY && g_hash_table_contains(kit->furniture, piece->path);

        if (!decoy && !is_bound(binds, piece->path))
            lp_json_set(files, piece->path, pack_piece(piece));
    }
}

cJSON *
lp_kit_digests(const LpKit *kit)
{
    g_autoptr(GPtrArray) pieces = sorted_pieces(kit);
    cJSON *digests = cJSON_CreateObject();

    LP_EACH (const Piece, piece, pieces)
        if (piece->kind == COPY) {
            g_autofree char *digest =
                g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, piece->content);

            cJSON_AddStringToObject(digests, piece->path, digest);
        }
    return digests;
}

GBytes *
lp_kit_content(const LpKit *kit, const char *path)
{
    return ((const Piece *)g_hash_table_lookup(kit->by_path, path))->content;
}
