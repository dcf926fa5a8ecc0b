// Drops a barrel in a pond, and prints what happens to it.

#include <stdio.h>
#include <stdlib.h>

#include "millpond.h"

static void check(MpStatus status) {
    if (status != MP_OK) {
        fprintf(stderr, "%s\n", mp_last_error());
        exit(1);
    }
}

int main(void) {
    MpWorldDef settings = mp_world_def_default();
    MpWorld *world;
    check(mp_world_new(&settings, &world));

    MpPoolDef water = mp_pool_def_default();
    water.position = (MpVec2){0, 100};
    water.size = (MpVec2){600, 150};
    MpPoolId pond;
    check(mp_world_add_pool(world, &water, &pond));

    MpEntityDef body = mp_entity_def_default();
    body.shape = MP_ENTITY_SHAPE_CIRCLE;
    body.position = (MpVec2){300, 20};
    body.radius = 16;
    body.density = 0.5f;
    MpEntityId barrel;
    check(mp_world_spawn(world, &body, &barrel));

    for (int tick = 0; tick < 600; tick++) {
        check(mp_world_step(world));
        MpEvent events[64];
        size_t count;
        check(mp_world_events(world, events, 64, &count));
        for (size_t i = 0; i < count; i++) {
            if (events[i].kind == MP_EVENT_KIND_SPLASH) {
                printf("a splash at %.0f px/s\n", events[i].speed);
            }
        }
    }

    MpEntity state;
    check(mp_world_entity(world, barrel, &state));
    printf("%.0f%% under water\n", 100 * state.immersion);
    mp_world_free(world);
}
