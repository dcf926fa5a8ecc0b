// An engine owns three crates, in metres with y up. millpond floats them.

using System;
using System.Numerics;
using Millpond;

const float PixelsPerMetre = 32, Gravity = 9.81f;
const uint TickRate = 50;

// The two worlds must agree on gravity and on the tick rate. The frame checks that they do.
var frame = Frame.Meters(PixelsPerMetre) with { WaterDensity = 1000, Gravity = Gravity, TickRate = TickRate };
using var water = new World(WorldDef.Default with { Gravity = Gravity * PixelsPerMetre, TickRate = TickRate });
water.AddPool(PoolDef.Rect(frame.ToWorld((-10, 0)), (20 * PixelsPerMetre, 5 * PixelsPerMetre)));

// Each body has a hosted twin in the water, whose user data is its place in the array.
RigidBody[] bodies = [new((-4, 2), mass: 250), new((0, 2), mass: 500), new((4, 2), mass: 750)];
var poses = new HostedPose[bodies.Length];
for (var i = 0; i < bodies.Length; i++)
{
    var twin = EntityDef.Rect(frame.ToWorld(bodies[i].Position), (PixelsPerMetre, PixelsPerMetre));
    poses[i].Entity = water.Spawn(twin with { Hosted = true, Density = bodies[i].Mass / 1000, UserData = (ulong)i });
}

for (var tick = 0; tick < 20 * TickRate; tick++)
{
    FixedUpdate();
    Array.ForEach(bodies, body => body.Step(Gravity, 1f / TickRate));
}
foreach (var lift in water.HostedForces(frame))
{
    Console.WriteLine($"{bodies[lift.UserData].Mass} kg: {100 * lift.Immersion:F0}% under water");
}

void FixedUpdate()
{
    for (var i = 0; i < bodies.Length; i++)
    {
        (poses[i].Position, poses[i].Velocity) = (bodies[i].Position, bodies[i].Velocity);
        (poses[i].Angle, poses[i].Spin) = (bodies[i].Angle, bodies[i].Spin);
    }
    water.SetPoses(frame, poses);
    water.Step();
    foreach (var lift in water.HostedForces(frame))
    {
        (bodies[lift.UserData].Force, bodies[lift.UserData].Torque) = (lift.Force, lift.Torque);
    }
    foreach (var happened in water.Events())
    {
        if (happened.Kind == EventKind.Splash)
        {
            Console.WriteLine($"a splash at x = {frame.ToHost(happened.Position).X:F0} m");
        }
    }
}

/// <summary>Stands in for the engine's own: a crate one metre square.</summary>
internal sealed class RigidBody(Vec2 position, float mass)
{
    public Vector2 Position = position, Velocity, Force;
    public float Mass = mass, Angle, Spin, Torque;

    public void Step(float gravity, float seconds)
    {
        Velocity += ((Force / Mass) - new Vector2(0, gravity)) * seconds;
        Position += Velocity * seconds;
        Spin += Torque / (Mass / 6) * seconds;
        Angle += Spin * seconds;
    }
}
