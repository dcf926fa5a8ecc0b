// The loop of crowd.rs, on the saved world that hosted.rs gives it.

#include <time.h>

#include "../tests/expect.h"

enum { BODIES = 10000, TICKS = 400 };

static double milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec % 86400) * 1e3 + (double)now.tv_nsec / 1e6;
}

static int in_order(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argument_count, char **arguments) {
    static MpEntityState homes[BODIES];
    static MpPose poses[BODIES];
    static MpHostedForce forces[BODIES];
    double times[TICKS];
    const MpLoadOptions options = mp_load_options_default();
    const MpFrame frame = mp_frame_default();
    MpLevel *level;
    MpWorld *world;
    size_t count;
    EXPECT(argument_count == 2);
    OK(mp_level_open(arguments[1], &options, &level));
    OK(mp_level_to_world(level, &world));
    OK(mp_world_entity_states(world, homes, BODIES, &count));
    for (int tick = 0; tick < TICKS; tick++) {
        for (int body = 0; body < BODIES; body++) {
            const int phase = (body + tick) % 64;
            MpVec2 at = homes[body].position;
            at.y += (float)abs(phase - 32) / 4 - 4;
            poses[body] = (MpPose){homes[body].entity, at, V(0, phase < 32 ? -15 : 15), 0, 0, false};
        }
        const double start = milliseconds();
        OK(mp_world_set_poses(world, &frame, poses, BODIES));
        OK(mp_world_step(world));
        OK(mp_world_hosted_forces(world, &frame, forces, BODIES, &count));
        times[tick] = milliseconds() - start;
    }
    uint64_t hash;
    OK(mp_world_hash(world, &hash));
    qsort(times, TICKS, sizeof *times, in_order);
    printf("%f %016llx\n", times[TICKS / 2], (unsigned long long)hash);
    mp_world_free(world);
    mp_level_free(level);
}
