// The scripted game of game.rs. It takes the path of well.toml.

#include <string.h>

#include "expect.h"

static MpWorld *world;
static uint64_t seen;
static MpLiquidId oil;
static MpPoolId sea, lock, river;
static MpSolidId lift;
static MpRegionId cave;
static MpEntityId barrel, hero, barge, hosted;
static MpLinkId gate;
static MpSourceId spring;
static MpForceId vortex;
static MpWaveMakerId paddle;

static void see(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        seen = (seen ^ bits) * 0x100000001b3;
    }
}

#define SEE(...) see((float[]){__VA_ARGS__}, LENGTH(((float[]){__VA_ARGS__})))

static void add_cave(const MpBytes *volumes) {
    MpSolidDef pillar = mp_solid_def_default();
    pillar.position = V(220, 20), pillar.size = V(20, 40);
    MpPoolDef pond = mp_pool_def_default();
    pond.position = V(200, 10), pond.size = V(80, 50);
    MpRegionDef def = mp_region_def_default();
    def.name = "cave", def.rows = "#~~#..#\r\n#~~#..#\n#######\n", def.cell = 20;
    def.offset = V(2000, 0), def.solids = &pillar, def.solid_count = 1;
    def.pools = &pond, def.pool_count = 1;
    def.volumes = mp_bytes_data(volumes), def.volumes_length = mp_bytes_length(volumes);
    OK(mp_world_add_region(world, &def, &cave));
}

static void add_liquid(void) {
    MpLiquidDef liquid = mp_liquid_def_default();
    liquid.name = "oil", liquid.density = 0.8f, liquid.drag = 2, liquid.damage = 3, liquid.glows = true;
    liquid.surface_color = (MpRgba){9, 8, 7, 200}, liquid.deep_color = (MpRgba){1, 2, 3, 250};
    OK(mp_world_add_liquid(world, &liquid, &oil));
    OK(mp_world_set_reaction(world, MP_WATER, MP_LAVA, MP_REACTION_LIQUID, oil));

    MpPoolDef pool = mp_pool_def_default();
    MpSwell *swell = &pool.settings.swell;
    swell->height = 8, swell->length = 200, swell->direction = 0.3f, swell->spread = 0.4f;
    swell->choppiness = 0.6f, swell->speed = 0.9f, swell->seed = 7;
    pool.name = "sea", pool.position = V(0, 100), pool.size = V(800, 300), pool.basin = true;
    OK(mp_ripple_def_preset(MP_RIPPLE_PRESET_RIVER, &pool.settings.ripples));
    pool.settings.ripples.column_count = 100, pool.settings.flow = V(5, 0);
    OK(mp_world_add_pool(world, &pool, &sea));
    pool = mp_pool_def_default();
    pool.position = V(840, 200), pool.size = V(200, 100), pool.rim = 120, pool.level = 250;
    OK(mp_world_add_pool(world, &pool, &lock));
    pool = mp_pool_def_default();
    pool.endless = true, pool.position.y = 3000, pool.size.y = 200, pool.ceiling = 2900;
    pool.settings = mp_pool_settings_default(), pool.settings.liquid = oil;
    OK(mp_world_add_pool(world, &pool, &(MpPoolId){0}));

    MpChannelDef channel = mp_channel_def_default();
    const MpVec2 bed[] = {{3000, 100}, {3400, 140}}, surface[] = {{3000, 90}, {3100, 90}};
    channel.bed = bed, channel.bed_count = 2, channel.surface = surface, channel.surface_count = 2;
    channel.name = "river", channel.inflow = 900, channel.right = MP_CHANNEL_END_OPEN;
    channel.column_width = 8, channel.friction = 0.02f, channel.damping = 0.2f;
    OK(mp_world_add_channel(world, &channel, &river));
}

static void add_solids(void) {
    MpSolidDef def = mp_solid_def_default();
    def.position = V(700, 60), def.size = V(48, 8), def.velocity = V(0, 30), def.travel = 90;
    def.one_way = true;
    OK(mp_world_add_solid(world, &def, &lift));
    def = mp_solid_def_default();
    def.corners[0] = V(0, 400), def.corners[1] = V(0, 300), def.corners[2] = V(200, 400);
    def.corner_count = 3, def.friction = 0.2f;
    OK(mp_world_add_solid(world, &def, &(MpSolidId){0}));
    add_cave(NULL);
}

static void add_entities(void) {
    MpEntityDef def = mp_entity_def_default();
    def.shape = MP_ENTITY_SHAPE_CIRCLE, def.position = V(100, 20), def.radius = 12;
    def.velocity = V(20, 90), def.density = 0.7f, def.drag = 3, def.buoyancy = 0.9f;
    def.layers = 5, def.user_data = 11;
    OK(mp_world_spawn(world, &def, &barrel));

    def = mp_entity_def_default();
    def.name = "hero", def.position = V(200, 150), def.size = V(12, 24), def.swims = true;
    def.swimmer.air = 0.5f, def.swimmer.drowning_damage = 7, def.swimmer.swim_speed = 90;
    def.swimmer.walk_speed = 150, def.swimmer.jump_speed = 250, def.swimmer.swim_depth = 0.6f;
    def.swimmer.gravity_scale = 0.2f, def.swimmer.climb_height = 25, def.swimmer.floats = false;
    OK(mp_world_spawn(world, &def, &hero));

    MpPart parts[] = {mp_part_default(), mp_part_default(), mp_part_default(), mp_part_default()};
    parts[0].size = V(160, 40);
    parts[1].shape = MP_PART_SHAPE_CIRCLE, parts[1].offset = V(0, 26), parts[1].radius = 6;
    parts[1].density = 3;
    parts[2].shape = MP_PART_SHAPE_POLYGON, parts[2].corner_count = 3, parts[2].angle = 0.01f;
    memcpy(parts[2].corners, (MpVec2[]){V(80, -20), V(100, -20), V(80, 20)}, 3 * sizeof(MpVec2));
    parts[3].shape = MP_PART_SHAPE_PONTOON, parts[3].offset = V(-90, 0), parts[3].radius = 8;
    MpCompartmentDef hold = mp_compartment_def_default();
    hold.offset = V(0, 1), hold.size = V(140, 30), hold.volume = 100;
    def = mp_hull_def_default();
    def.position = V(400, 100);
    def.parts = parts, def.part_count = 4, def.compartments = &hold, def.compartment_count = 1;
    def.platform = true, def.angle = 0.1f, def.spin = 0.2f, def.angular_drag = 1.5f;
    def.takes_damage = false;
    OK(mp_world_spawn(world, &def, &barge));

    def = mp_entity_def_default();
    def.position = V(600, 50), def.size = V(32, 32), def.hosted = true, def.user_data = 12;
    def.wake_speed = 20, def.splash_speed = 10;
    OK(mp_world_spawn(world, &def, &hosted));
}

static void add_features(void) {
    MpLinkDef link = mp_link_def_default();
    link.from = sea, link.to = lock, link.y = 230, link.size = 10, link.open = 0.5f;
    OK(mp_world_add_link(world, &link, &gate));
    MpPool hold;
    OK(mp_world_compartments_of(world, barge, &hold, 1, &(size_t){0}));
    link.to = hold.id, link.x = -30, link.y = 15, link.size = 4, link.open = 1, link.hatch = true;
    OK(mp_world_add_link(world, &link, &(MpLinkId){0}));

    MpSourceDef source = mp_source_def_default();
    MpPlacement pipe = source.placement;
    pipe.shape = MP_FOOTPRINT_SHAPE_ELLIPSE, pipe.center = V(300, 200), pipe.size = V(60, 40);
    pipe.angle = 0.2f, pipe.feather = 5, pipe.priority = 2, pipe.duration = 3;
    source.placement = pipe, source.rate = 500, source.total = 900, source.velocity = V(9, -8);
    OK(mp_world_add_source(world, &source, &spring));
    source = mp_source_def_default();
    source.placement.pool = lock, source.mode = MP_SOURCE_MODE_RELAX, source.offset = 9;
    source.rate = 400, source.response = 3;
    OK(mp_world_add_source(world, &source, &(MpSourceId){0}));
    source = mp_source_def_default();
    source.placement.shape = MP_FOOTPRINT_SHAPE_RECT, source.placement.center = V(2090, 10);
    source.placement.size = V(4, 4), source.rate = 50, source.spout = true, source.liquid = MP_LAVA;
    OK(mp_world_add_source(world, &source, &(MpSourceId){0}));

    MpForceDef force = mp_force_def_default();
    force.placement = pipe, force.mode = MP_FORCE_MODE_VORTEX, force.acceleration = 80;
    force.response = 1.5f;
    OK(mp_world_add_force(world, &force, &vortex));
    force = mp_force_def_default();
    force.placement.pool = lock, force.mode = MP_FORCE_MODE_CURRENT, force.vector = V(7, 1);
    OK(mp_world_add_force(world, &force, &(MpForceId){0}));
    MpWaveMakerDef wave = mp_wave_maker_def_default();
    wave.placement.pool = lock, wave.amplitude = 3, wave.wavelength = 70, wave.frequency = 1.5f;
    wave.direction = -1, wave.phase = 0.5f, wave.response = 8;
    OK(mp_world_add_wave_maker(world, &wave, &paddle));
}

static void play(int ticks) {
    MpFrame frame = mp_frame_default();
    frame.scale = 32, frame.y_up = true, frame.water_density = 1000;
    frame.gravity = 15.625f, frame.tick_rate = 50;
    MpEntity body;
    OK(mp_world_entity(world, hosted, &body));
    MpPose pose = {.entity = hosted, .angle = 0.25f, .spin = 0.125f};
    OK(mp_frame_to_host(&frame, body.position, &pose.position));
    for (int tick = 0; tick < ticks; tick++) {
        pose.teleport = tick == 0;
        OK(mp_world_set_poses(world, &frame, &pose, 1));
        OK(mp_world_steer(world, &(MpSwimInput){hero, V(0.5f, 0.25f), tick > 50}, 1));
        OK(mp_world_step(world));
        MpHostedForce it;
        size_t count;
        OK(mp_world_hosted_forces(world, &frame, &it, 1, &count));
        SEE(it.torque, it.immersion, it.liquid_velocity.x, it.user_data);
        pose.velocity.y += (it.force.y / 512 - 15.625f) / 64;
        pose.position.y += pose.velocity.y / 64;
        MpEvent events[32];
        OK(mp_world_events(world, events, LENGTH(events), &count));
        for (const MpEvent *event = events; event < events + count; event++) {
            SEE(event->tick, event->position.x, event->speed, event->width, event->amount);
            SEE(event->kind == MP_EVENT_KIND_EXIT, !memcmp(&event->entity, &hero, sizeof hero));
        }
    }
}

// Reads a def, changes one field, and sets it.
#define CHANGE(Def, get, set, id, change) \
    do { \
        Def def; \
        OK(get(world, id, &def)); \
        def.change; \
        OK(set(world, id, &def)); \
    } while (0)

static void edit(void) {
    CHANGE(MpLiquidDef, mp_world_liquid, mp_world_set_liquid, oil, drag = 2.5f);
    CHANGE(MpPoolSettings, mp_world_pool_settings, mp_world_set_pool_settings, lock, layers = 3);
    OK(mp_world_move_pool(world, lock, V(850, 200)));
    OK(mp_world_resize_pool(world, lock, V(210, 110)));
    OK(mp_world_set_level(world, sea, 104, 0.5f));
    CHANGE(MpChannelDef, mp_world_channel, mp_world_set_channel, river, inflow = 700);
    CHANGE(MpSolidDef, mp_world_solid, mp_world_set_solid, lift, friction = 0.75f);
    OK(mp_world_set_solid_velocity(world, lift, V(10, 0)));
    OK(mp_world_dig(world, V(2060, 0), V(20, 40)));
    double lost, poured;
    MpScoop scooped;
    bool found, splashed;
    OK(mp_world_fill(world, V(2020, 30), V(10, 10), &lost));
    OK(mp_world_pour(world, V(2100, 5), oil, 40, &poured));
    OK(mp_world_scoop(world, V(500, 300), 60, &scooped, &found));
    OK(mp_world_splash(world, V(50, 0), 20, 300, &splashed));
    SEE(lost, poured, scooped.volume, splashed);
    OK(mp_world_teleport(world, barrel, V(390, 60)));
    OK(mp_world_set_entity_velocity(world, barrel, V(1, 2)));
    OK(mp_world_apply_impulse(world, barrel, V(300, 400)));
    OK(mp_world_set_entity_density(world, barrel, 0.6f));
    OK(mp_world_set_entity_drag(world, barrel, 2.5f));
    OK(mp_world_set_entity_buoyancy(world, barrel, 1.25f));
    OK(mp_world_set_entity_layers(world, barrel, 7));
    OK(mp_world_set_entity_user_data(world, barrel, 13));
    OK(mp_world_set_entity_drop_through(world, barrel, true));
    OK(mp_world_turn(world, barge, 0.05f, -0.1f));
    OK(mp_world_apply_impulse_at(world, barge, V(0, 9000), V(440, 100)));
    OK(mp_world_set_entity_angular_drag(world, barge, 2));
    MpSwimmerDef walker = mp_swimmer_def_default();
    walker.can_swim = false;
    OK(mp_world_set_entity_swimmer(world, hero, &walker));
    OK(mp_world_attach(world, barrel, barge));
    CHANGE(MpLinkDef, mp_world_link, mp_world_set_link, gate, open = 1);
    CHANGE(MpSourceDef, mp_world_source, mp_world_set_source, spring, rate = 600);
    CHANGE(MpForceDef, mp_world_force, mp_world_set_force, vortex, response = 2.5f);
    CHANGE(MpWaveMakerDef, mp_world_wave_maker, mp_world_set_wave_maker, paddle, one_shot = true);
    OK(mp_world_restart_source(world, spring));
    OK(mp_world_restart_force(world, vortex));
    OK(mp_world_restart_wave_maker(world, paddle));
}

static void look_at_lists(void) {
    MpPool pools[32];
    size_t count, all = 0;
    OK(mp_world_pools(world, pools, 30, &all));
    OK(mp_world_channels(world, pools + all++, 1, &count));
    OK(mp_world_compartments_of(world, barge, pools + all++, 1, &count));
    for (const MpPool *it = pools; it < pools + all; it++) {
        SEE(it->position.x, it->size.y, it->level, it->volume);
    }
    MpEntityState states[4];
    OK(mp_world_entity_states(world, states, LENGTH(states), &count));
    for (const MpEntityState *it = states; it < states + count; it++) {
        MpEntity whole;
        OK(mp_world_entity(world, it->entity, &whole));
        SEE(it->position.y, it->velocity.x, it->angle, it->spin, it->immersion, it->damage);
        SEE(whole.mass, whole.air == MP_UNSET ? -1 : whole.air, whole.user_data);
    }
    MpChannelColumn columns[64];
    OK(mp_world_channel_columns(world, river, columns, LENGTH(columns), &count));
    for (const MpChannelColumn *it = columns; it < columns + count; it++) {
        SEE(it->x, it->bed, it->depth, it->speed);
    }
    MpMeshDef view = mp_mesh_def_default();
    view.size = V(900, 500), view.spacing = 9;
    EXPECT(mp_world_mesh(world, &view, NULL, 0, &count) == MP_ERROR_SHORT_BUFFER);
    MpVertex *vertices = calloc(count, sizeof *vertices);
    OK(mp_world_mesh(world, &view, vertices, count, &count));
    for (size_t i = 0; vertices && i < count; i++) {
        const MpVertex it = vertices[i];
        SEE(it.position.y, it.color.b, it.depth, it.flow.x, it.foam);
    }
    free(vertices);
}

static void look_at_places(void) {
    MpSurfacePoint surface;
    MpLiquidPoint liquid;
    bool found, solid;
    OK(mp_world_surface_at(world, V(50, 0), &surface, &found));
    OK(mp_world_liquid_at(world, V(50, 200), &liquid, &found));
    SEE(surface.y, surface.normal.x, surface.velocity.y, liquid.depth);
    MpRayDef ray = mp_ray_def_default();
    ray.from = V(50, 0), ray.to = V(60, 900), ray.surfaces = false;
    MpRayHit hit;
    float rate, immersion;
    OK(mp_world_cast_ray(world, &ray, &hit, &found));
    OK(mp_world_link_rate(world, gate, &rate));
    SEE(hit.point.y, hit.normal.x, hit.distance, rate);
    MpEntityId ids[4];
    size_t count, solid_count;
    OK(mp_world_entities_in_rect(world, V(300, 0), V(200, 200), ids, LENGTH(ids), &count));
    OK(mp_world_immersion_at(world, V(50, 100), V(20, 40), &immersion));
    OK(mp_world_is_solid_at(world, V(9, 390), &solid));
    SEE(count, immersion, solid);
    MpPointDef rope = mp_point_def_default();
    rope.thickness = 6, rope.density = 0.4f, rope.drag = 3;
    const MpFrame pixels = mp_frame_default();
    MpVec2 push;
    OK(mp_world_float_points(world, &pixels, &rope, &V(50, 200), &V(3, 4), 1, &push, 1, &count));
    SEE(push.x, push.y);
    static MpParticle particles[2048];
    MpSolidId solids[32];
    OK(mp_world_particles(world, particles, LENGTH(particles), &count));
    OK(mp_world_solids(world, solids, LENGTH(solids), &solid_count));
    SEE(count, solid_count);
}

static void tidy(const char *well) {
    MpBytes *volumes;
    OK(mp_world_remove_region(world, cave, &volumes));
    add_cave(volumes);
    mp_bytes_free(volumes);
    const MpLoadOptions options = mp_load_options_default();
    MpLevel *level;
    OK(mp_level_open(well, &options, &level));
    OK(mp_world_add_level(world, level, "east/", V(5000, 0), NULL, 0, &(MpRegionId){0}));
    mp_level_free(level);
    OK(mp_world_detach(world, barrel));
    OK(mp_world_despawn(world, barrel));
    OK(mp_world_remove_link(world, gate));
    OK(mp_world_remove_source(world, spring));
    OK(mp_world_remove_force(world, vortex));
    OK(mp_world_remove_wave_maker(world, paddle));
    OK(mp_world_remove_solid(world, lift));
    OK(mp_world_remove_pool(world, lock));
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    MpWorldDef def = mp_world_def_default();
    def.gravity = 500, def.tick_rate = 50, def.max_catch_up = 4;
    OK(mp_world_new(&def, &world));
    add_liquid();
    add_solids();
    add_entities();
    add_features();
    play(60);
    edit();

    MpSnapshot *snapshot;
    OK(mp_snapshot_new(&snapshot));
    OK(mp_world_snapshot_into(world, snapshot));
    play(5);
    OK(mp_world_restore(world, snapshot));
    mp_snapshot_free(snapshot);
    play(60);
    look_at_lists();
    look_at_places();

    MpBytes *saved;
    OK(mp_world_to_bytes(world, &saved));
    mp_world_free(world);
    OK(mp_world_from_bytes(mp_bytes_data(saved), mp_bytes_length(saved), &world));
    mp_bytes_free(saved);
    tidy(arguments[1]);

    MpAdvance advance;
    uint64_t tick, hash;
    OK(mp_world_advance(world, 0.25f, &advance));
    SEE(advance.ticks, advance.fraction, advance.dropped);
    OK(mp_world_tick(world, &tick));
    OK(mp_world_hash(world, &hash));
    printf("tick %llu, hash %016llx, digest %016llx\n", (unsigned long long)tick,
           (unsigned long long)hash, (unsigned long long)seen);
    mp_world_free(world);
}
