// What is the package's own: exceptions, lifetimes, text, options and garbage.

using System;
using System.Text;

namespace Millpond.Tests;

internal static class Border
{
    public static void Run()
    {
        Mistakes();
        Levels();
        Garbage();
    }

    private static void Expect(bool holds, string claim)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"it is not so that {claim}");
        }
    }

    private static T Thrown<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"there was no {typeof(T).Name}");
    }

    private static void Refused(Status status, string words, Action call)
    {
        var thrown = Thrown<MillpondException>(call);
        Expect(thrown.Status == status && thrown.Message.Contains(words), $"{thrown.Status}, {thrown.Message} is {status}, {words}");
    }

    private static void Mistakes()
    {
        var world = new World();
        var pond = PoolDef.Rect((0, 0), (100, 50));
        var id = world.AddPool(pond, "étang 水");
        var before = world.Hash();
        Expect(world.FindPool("étang 水") == id && world.FindPool("étang") is null, "names are UTF-8");
        Expect(world.PoolName(id) == "étang 水", "names read back");
        Expect(world.LiquidAt((-50, 0)) is null, "a dry point has no liquid");
        Refused(Status.NameTaken, "étang 水", () => world.AddPool(pond, "étang 水"));
        Refused(Status.Invalid, "zero character", () => world.AddPool(pond, "a\0b"));
        Refused(Status.NullPointer, "name", () => world.FindPool(null!));
        Refused(Status.Invalid, "default", () => world.AddPool(new PoolDef { Size = (9, 9) }));
        Refused(Status.OutOfRange, "NaN", () => world.AddPool(pond with { Rim = float.NaN }));
        Refused(Status.Stale, "entity", () => world.Despawn(default));
        Refused(Status.Invalid, "7 is not", () => world.Spawn(EntityDef.Default with { Shape = (EntityShape)7 }));
        Refused(Status.Invalid, "13 corners", () => SolidDef.Polygon(new Vec2[13]));
        Refused(Status.ShortBuffer, "2", () => world.FloatPoints(Frame.Default, PointDef.Default, new Vec2[2], new Vec2[2], new Vec2[1]));
        Refused(Status.Invalid, "one length", () => world.FloatPoints(Frame.Default, PointDef.Default, new Vec2[2], new Vec2[1], new Vec2[2]));
        Refused(Status.BadSave, "saved world", () => World.FromBytes([1, 2, 3]));
        Refused(Status.Stale, "region", () => world.RemoveRegion(default));
        Expect(world.Hash() == before, "refused calls change nothing");

        var ramp = world.GetSolid(world.AddSolid(SolidDef.Polygon([(0, 9), (9, 9), (9, 0)])));
        Expect(ramp.GetCorners() is [{ Y: 9 }, _, { X: 9, Y: 0 }] && ramp.Travel.Value is null, "a solid reads back");
        Expect(SolidDef.Rect((5, 6), (2, 3)).GetCorners() is [{ X: 5, Y: 6 }, _, { X: 7, Y: 9 }, _], "corners are in the world");

        var snapshot = new Snapshot();
        snapshot.Dispose();
        Thrown<ObjectDisposedException>(() => world.Restore(snapshot));
        var pools = world.Pools();
        world.Dispose();
        world.Dispose();
        Thrown<ObjectDisposedException>(world.Step);
        Expect(pools[0].Volume == 5000, "a span outlives its world");
    }

    private static void Levels()
    {
        var map = Encoding.UTF8.GetBytes(
            "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>" +
            "<objectgroup name='Goo'><object x='0' y='16' width='64' height='48'/></objectgroup></map>");
        using var dry = Level.FromBytes(map, new() { AllowDry = true });
        Expect(dry.Warnings is [var warning] && warning.Contains("liquid"), "a dry map has a warning");
        Refused(Status.BadLevel, "cave.tmx", () => Level.Open("cave.tmx"));

        var options = new LoadOptions { Files = { ["pit.tmx"] = map }, Overrides = { ("acid", "layer:Goo") }, FreeLiquid = true };
        using var level = Level.Open("pit.tmx", options);
        using var world = level.ToWorld();
        Expect(world.Pools() is [{ Liquid: LiquidId.Acid, Volume: 64 * 48 }] && world.Def.FreeLiquid, "options are obeyed");
    }

    private static void Garbage()
    {
        using var world = new World();
        using var snapshot = new Snapshot();
        world.AddPool(PoolDef.Rect((0, 0), (400, 90)));
        var (frame, view) = (Frame.Default, MeshDef.Default with { Size = (400, 90) });
        HostedPose[] poses = [new() { Entity = world.Spawn(EntityDef.Circle((9, 0), 8) with { Hosted = true }) }];
        SwimInput[] inputs = [new() { Entity = world.Spawn(EntityDef.Rect((50, 0), (12, 24)) with { Swims = true }) }];
        var (seen, before) = (0, 0L);
        for (var tick = 0; tick < 400; tick++)
        {
            before = tick == 300 ? GC.GetAllocatedBytesForCurrentThread() : before;
            world.SetPoses(frame, poses);
            world.Steer(inputs);
            world.Advance(1f / 60);
            world.SnapshotInto(snapshot);
            world.Restore(snapshot);
            world.Despawn(world.Spawn(EntityDef.Circle((200, 30), 4)));
            seen += world.HostedForces(frame).Length + world.Events().Length + world.EntityStates().Length;
            seen += world.Mesh(view).Length + world.EntitiesInRect((0, 0), (90, 90)).Length;
            seen += world.SurfaceAt(frame.ToWorld((9, 9))).HasValue && world.GetEntity(poses[0].Entity).Id == poses[0].Entity ? 1 : 0;
        }
        var garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        Expect(before > 0 && seen > 0 && garbage == 0, $"steady frames make no garbage: {garbage} bytes");
    }
}
