// What the scripted game leaves out: mistakes, names, options and the sizes of the structs.

#include <math.h>
#include <string.h>

#include "expect.h"

// A release fixes these for good. A new field comes out of `reserved`.
#include "sizes.h"

static MpWorld *world;

static uint64_t hash(void) {
    uint64_t result;
    OK(mp_world_hash(world, &result));
    return result;
}

#define REFUSED(status, words, call) \
    do { \
        const uint64_t before = hash(); \
        EXPECT((call) == MP_ERROR_##status); \
        EXPECT(strstr(mp_last_error(), words) != NULL); \
        EXPECT(hash() == before); \
    } while (0)

static MpPoolDef pond(void) {
    MpPoolDef def = mp_pool_def_default();
    def.size = V(100, 50);
    return def;
}

static void null_pointers(void) {
    const MpPoolDef def = pond();
    const MpFrame frame = mp_frame_default();
    MpPoolId id;
    size_t count;
    REFUSED(NULL_POINTER, "`world`", mp_world_step(NULL));
    REFUSED(NULL_POINTER, "`world`", mp_world_pools(NULL, NULL, 0, &count));
    REFUSED(NULL_POINTER, "`def`", mp_world_add_pool(world, NULL, &id));
    REFUSED(NULL_POINTER, "`result`", mp_world_add_pool(world, &def, NULL));
    REFUSED(NULL_POINTER, "`found`", mp_world_scoop(world, V(9, 9), 5, &(MpScoop){0}, NULL));
    REFUSED(NULL_POINTER, "`name`", mp_world_find_pool(world, NULL, &id, &(bool){0}));
    REFUSED(NULL_POINTER, "`buffer`", mp_world_events(world, NULL, 1, &count));
    REFUSED(NULL_POINTER, "`count`", mp_world_events(world, NULL, 0, NULL));
    REFUSED(NULL_POINTER, "`poses`", mp_world_set_poses(world, &frame, NULL, 1));
    REFUSED(NULL_POINTER, "`snapshot`", mp_world_restore(world, NULL));
    OK(mp_world_set_poses(world, &frame, NULL, 0));
    mp_world_free(NULL), mp_snapshot_free(NULL), mp_level_free(NULL), mp_bytes_free(NULL);
}

static void bad_values(void) {
    MpPoolId id = {7, 7};
    MpPoolDef def = {.size = {100, 50}};
    REFUSED(INVALID, "MpPoolDef did not start", mp_world_add_pool(world, &def, &id));
    def = pond(), def.settings.swell = (MpSwell){.height = 4, .length = 90};
    REFUSED(INVALID, "MpSwell did not start", mp_world_add_pool(world, &def, &id));
    def = pond(), def.reserved[0] = 1;
    REFUSED(INVALID, "newer release", mp_world_add_pool(world, &def, &id));
    def = pond(), def.rim = NAN;
    REFUSED(OUT_OF_RANGE, "NaN", mp_world_add_pool(world, &def, &id));
    def = pond(), def.name = "\xff";
    REFUSED(INVALID, "not UTF-8", mp_world_add_pool(world, &def, &id));
    def = pond(), def.name = "étang";
    REFUSED(NAME_TAKEN, "étang", mp_world_add_pool(world, &def, &id));
    def = pond(), def.settings.liquid = 9;
    REFUSED(STALE, "liquid 9", mp_world_add_pool(world, &def, &id));
    EXPECT(id.index == 7 && id.generation == 7);
    REFUSED(STALE, "pool", mp_world_remove_pool(world, (MpPoolId){0}));
    REFUSED(STALE, "entity", mp_world_steer(world, &(MpSwimInput){.jump = true}, 1));
    REFUSED(INVALID, "count", mp_world_steer(world, &(MpSwimInput){.jump = true}, SIZE_MAX));

    MpEntityDef body = mp_entity_def_default();
    body.shape = 3;
    REFUSED(INVALID, "3 is not an MpEntityShape", mp_world_spawn(world, &body, &(MpEntityId){0}));
    REFUSED(INVALID, "MpReaction", mp_world_set_reaction(world, MP_WATER, MP_ACID, 99, MP_WATER));
    MpSolidDef solid = mp_solid_def_default();
    solid.corner_count = 13;
    REFUSED(INVALID, "13 corners", mp_world_add_solid(world, &solid, &(MpSolidId){0}));

    MpSourceDef source = mp_source_def_default();
    source.mode = MP_SOURCE_MODE_RELAX;
    REFUSED(INVALID, "needs a rate", mp_world_add_source(world, &source, &(MpSourceId){0}));
    source.rate = 5, source.placement.size = V(9, 9);
    REFUSED(INVALID, "whole pool", mp_world_add_source(world, &source, &(MpSourceId){0}));
    body = mp_entity_def_default(), body.swimmer.air = 3;
    REFUSED(INVALID, "`swims`", mp_world_spawn(world, &body, &(MpEntityId){0}));

    MpWorld *other = world;
    REFUSED(BAD_SAVE, "saved world", mp_world_from_bytes((const uint8_t *)"junk", 4, &other));
    EXPECT(other == NULL);
    REFUSED(OUT_OF_RANGE, "threads", mp_set_threads(0));
}

static void short_buffers(void) {
    const MpPoolDef def = pond();
    MpPoolId id;
    OK(mp_world_add_pool(world, &def, &id));
    MpPool one = {.level = 7};
    size_t count;
    REFUSED(SHORT_BUFFER, "needs it for 2", mp_world_pools(world, &one, 1, &count));
    EXPECT(count == 2 && one.level == 7);
    OK(mp_world_pool(world, id, &one));
    OK(mp_world_entity_states(world, NULL, 0, &count));
    EXPECT(one.volume == 5000 && one.entity.generation == 0);
}

#define FINDS(Id, find, name) \
    do { \
        Id id; \
        bool found; \
        OK(find(named, name, &id, &found)); \
        EXPECT(found); \
        OK(find(named, "nothing", &id, &found)); \
        EXPECT(!found); \
    } while (0)

// Lists the only one of its kind, gives it a new name, and finds it by that.
#define RENAMES(Id, list, set_name, find) \
    do { \
        Id only; \
        OK(list(named, &only, 1, &(size_t){0})); \
        OK(set_name(named, only, "new")); \
        FINDS(Id, find, "new"); \
    } while (0)

static void names(void) {
    const char *scene =
        "gravity = 300\n"
        "pool = [{ name = 'a', x = 0, y = 0, width = 90, depth = 50 },"
        " { name = 'b', x = 100, y = 0, width = 90, depth = 50 }]\n"
        "solid = [{ name = 'rock', x = 0, y = 50, width = 9, height = 9 }]\n"
        "entity = [{ name = 'ball', x = 20, y = 0, radius = 4 }]\n"
        "link = [{ name = 'door', from = 'a', to = 'b', y = 30, size = 5 }]\n"
        "source = [{ name = 'tap', pool = 'a', rate = 5 }]\n"
        "force = [{ name = 'jet', pool = 'a', mode = 'current', velocity = [5, 0] }]\n"
        "wave_maker = [{ name = 'oar', pool = 'a', amplitude = 2, wavelength = 40 }]\n";
    const MpLoadOptions options = mp_load_options_default();
    MpLevel *level;
    MpWorld *named;
    OK(mp_level_from_bytes((const uint8_t *)scene, strlen(scene), &options, &level));
    OK(mp_level_to_world(level, &named));
    mp_level_free(level);
    FINDS(MpPoolId, mp_world_find_pool, "b");
    FINDS(MpSolidId, mp_world_find_solid, "rock");
    FINDS(MpEntityId, mp_world_find_entity, "ball");
    FINDS(MpLinkId, mp_world_find_link, "door");
    FINDS(MpSourceId, mp_world_find_source, "tap");
    FINDS(MpForceId, mp_world_find_force, "jet");
    FINDS(MpWaveMakerId, mp_world_find_wave_maker, "oar");
    FINDS(MpLiquidId, mp_world_find_liquid, "LAVA");
    RENAMES(MpSolidId, mp_world_solids, mp_world_set_solid_name, mp_world_find_solid);
    RENAMES(MpLinkId, mp_world_links, mp_world_set_link_name, mp_world_find_link);
    RENAMES(MpSourceId, mp_world_sources, mp_world_set_source_name, mp_world_find_source);
    RENAMES(MpForceId, mp_world_forces, mp_world_set_force_name, mp_world_find_force);
    RENAMES(MpWaveMakerId, mp_world_wave_makers, mp_world_set_wave_maker_name, mp_world_find_wave_maker);
    MpEntityState ball;
    char name[5];
    size_t count;
    bool swims;
    OK(mp_world_entity_states(named, &ball, 1, &count));
    OK(mp_world_entity_name(named, ball.entity, name, sizeof name, &count));
    OK(mp_world_swimmer(named, ball.entity, &(MpSwimmerDef){0}, &swims));
    EXPECT(count == 5 && !strcmp(name, "ball") && !swims);
    MpWorldDef def;
    OK(mp_world_def(named, &def));
    EXPECT(def.gravity == 300);
    mp_world_free(named);
}

static void levels(void) {
    const char *map =
        "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>"
        "<objectgroup name='Goo'><object x='0' y='16' width='64' height='48'/></objectgroup></map>";
    const MpFile file = {"maps/pit.tmx", (const uint8_t *)map, strlen(map)};
    MpLoadOptions options = mp_load_options_default();
    options.files = &file, options.file_count = 1;
    MpLevel *level;
    MpWorld *pit;
    REFUSED(BAD_LEVEL, "cave.tmx", mp_level_open("cave.tmx", &options, &level));
    REFUSED(INVALID, "by its path", mp_level_from_bytes(file.bytes, file.length, &options, &level));
    options.allow_dry = true;
    OK(mp_level_open("maps/pit.tmx", &options, &level));
    const char *warnings;
    OK(mp_level_warnings(level, &warnings));
    EXPECT(strstr(warnings, "liquid") != NULL);
    mp_level_free(level);

    options.overrides = &(MpOverride){"acid", "layer:Goo"}, options.override_count = 1;
    OK(mp_level_open("maps/pit.tmx", &options, &level));
    OK(mp_level_to_world(level, &pit));
    MpPool pool;
    OK(mp_world_pools(pit, &pool, 1, &(size_t){0}));
    EXPECT(pool.liquid == MP_ACID && pool.volume == 64 * 48);
    mp_world_free(pit);
    mp_level_free(level);
}

static size_t particles_after_a_splash(void) {
    MpEntityDef ball = mp_entity_def_default();
    ball.position = V(50, -9), ball.size = V(16, 16), ball.velocity = V(0, 400);
    MpEntityId id;
    OK(mp_world_spawn(world, &ball, &id));
    for (int tick = 0; tick < 3; tick++) OK(mp_world_step(world));
    OK(mp_world_despawn(world, id));
    size_t count;
    mp_world_particles(world, NULL, 0, &count);
    return count;
}

static void cosmetics(void) {
    OK(mp_world_set_focus(world, V(900, 900), V(10, 10)));
    EXPECT(particles_after_a_splash() == 0);
    OK(mp_world_set_focus(world, V(0, 0), V(0, 0)));
    EXPECT(particles_after_a_splash() > 0);
    OK(mp_world_set_cosmetics(world, false));
    EXPECT(particles_after_a_splash() == 0);
}

static void recording(void) {
    MpBytes *start, *end;
    OK(mp_world_start_recording(world, 600));
    REFUSED(INVALID, "already", mp_world_start_recording(world, 600));
    OK(mp_world_step(world));
    OK(mp_world_take_recording(world, &start));
    OK(mp_world_stop_recording(world, &end));
    EXPECT(mp_bytes_length(start) > mp_bytes_length(end) && mp_bytes_length(end) > 0);
    mp_bytes_free(start), mp_bytes_free(end);
}

// One who has only the world finds a region's pools, and changes what it reads back.
static void late_joiner(void) {
    MpRegionDef bend = mp_region_def_default();
    bend.name = "bend", bend.rows = "#~#~#\n#~~~#\n#####", bend.offset = V(500, 0);
    OK(mp_world_add_region(world, &bend, &(MpRegionId){0}));
    MpRegionId region;
    MpPoolId pools[3];
    size_t count;
    char name[8];
    OK(mp_world_regions(world, &region, 1, &count));
    OK(mp_world_region_pools(world, region, pools, 3, &count));
    OK(mp_world_pool_name(world, pools[0], name, sizeof name, &count));
    EXPECT(!strcmp(name, "bend/0"));
    OK(mp_world_set_connected_liquid(world, pools[0], MP_LAVA));
    OK(mp_world_connected_pools(world, pools[0], pools, 3, &count));
    MpPool last;
    OK(mp_world_pool(world, pools[2], &last));
    EXPECT(count == 3 && last.liquid == MP_LAVA);

    MpSolidDef ramp = mp_solid_def_default();
    ramp.corners[0] = V(900, 50), ramp.corners[1] = V(950, 50), ramp.corners[2] = V(950, 0);
    ramp.corner_count = 3;
    MpSolidId id;
    bool solid;
    OK(mp_world_add_solid(world, &ramp, &id));
    OK(mp_world_solid(world, id, &ramp));
    ramp.position.x += 100;
    OK(mp_world_set_solid(world, id, &ramp));
    OK(mp_world_is_solid_at(world, V(1045, 45), &solid));
    EXPECT(solid);
}

// By now the thread has lost the buffers that it kept.
static void step_at_exit(void) {
    MpEntityDef ball = mp_entity_def_default();
    ball.size = V(9, 9);
    MpEntityState state;
    if (mp_world_spawn(world, &ball, &(MpEntityId){0}) || mp_world_step(world) ||
        mp_world_entity_states(world, &state, 1, &(size_t){0}) || mp_world_hash(world, &(uint64_t){0})) {
        _Exit(1);
    }
    mp_world_free(world);
}

int main(void) {
    EXPECT(*mp_last_error() == 0 && mp_sim_version() >= 2 && mp_version() == MP_VERSION);
    OK(mp_set_threads(1));
    const MpWorldDef def = mp_world_def_default();
    OK(mp_world_new(&def, &world));
    MpPoolDef first = pond();
    first.name = "étang";
    OK(mp_world_add_pool(world, &first, &(MpPoolId){0}));
    MpFrame frame = mp_frame_default();
    frame.scale = 32, frame.y_up = true;
    MpVec2 point;
    OK(mp_frame_to_world(&frame, V(1, 2), &point));
    EXPECT(point.x == 32 && point.y == -64);

    null_pointers();
    bad_values();
    short_buffers();
    names();
    levels();
    cosmetics();
    recording();
    late_joiner();
    EXPECT(atexit(step_at_exit) == 0);
}
