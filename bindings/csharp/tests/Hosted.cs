// The loop of ../../c/benches/crowd.rs, on the saved world that hosted.rs gives it.

using System;
using System.Diagnostics;
using System.IO;

namespace Millpond.Tests;

internal static class Hosted
{
    public static void Run(string saved)
    {
        using var world = World.FromBytes(File.ReadAllBytes(saved));
        var homes = world.EntityStates().ToArray();
        var (poses, times, frame) = (new HostedPose[homes.Length], new double[400], Frame.Default);
        for (var tick = 0; tick < times.Length; tick++)
        {
            for (var body = 0; body < homes.Length; body++)
            {
                var (phase, home) = ((body + tick) % 64, homes[body].Position);
                poses[body].Entity = homes[body].Entity;
                poses[body].Position = (home.X, home.Y + ((Math.Abs(phase - 32) / 4f) - 4));
                poses[body].Velocity = (0, phase < 32 ? -15 : 15);
            }
            var start = Stopwatch.GetTimestamp();
            world.SetPoses(frame, poses);
            world.Step();
            world.HostedForces(frame);
            times[tick] = (Stopwatch.GetTimestamp() - start) * 1e3 / Stopwatch.Frequency;
        }
        Array.Sort(times);
        Console.WriteLine(FormattableString.Invariant($"{times[times.Length / 2]} {world.Hash():x16}"));
    }
}
