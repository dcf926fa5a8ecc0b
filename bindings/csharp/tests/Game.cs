// The scripted game of ../../c/tests/game.rs.

using System;

namespace Millpond.Tests;

internal static class Game
{
    private static World world = new(WorldDef.Default with { Gravity = 500, TickRate = 50, MaxCatchUp = 4 });
    private static ulong seen;
    private static LiquidId oil;
    private static PoolId sea, dock, river;
    private static SolidId lift;
    private static RegionId cave;
    private static EntityId barrel, hero, barge, hosted;
    private static LinkId gate;
    private static SourceId spring;
    private static ForceId vortex;
    private static WaveMakerId paddle;

    public static void Run(string well)
    {
        AddLiquid();
        lift = world.AddSolid(SolidDef.Rect((700, 60), (48, 8)) with { Velocity = (0, 30), Travel = 90, OneWay = true });
        world.AddSolid(SolidDef.Polygon([(0, 400), (0, 300), (200, 400)]) with { Friction = 0.2f });
        AddCave(default);
        AddEntities();
        AddFeatures();
        Play(60);
        Edit();
        using var snapshot = new Snapshot();
        world.SnapshotInto(snapshot);
        Play(5);
        world.Restore(snapshot);
        Play(60);
        Look();
        world = World.FromBytes(world.ToBytes());
        Tidy(well);
        var advance = world.Advance(0.25f);
        See(advance.Ticks, advance.Fraction, advance.Dropped);
        Console.WriteLine($"tick {world.Tick}, hash {world.Hash():x16}, digest {seen:x16}");
    }

    private static void See(params float[] numbers)
    {
        foreach (var number in numbers)
        {
            seen = (seen ^ (uint)BitConverter.SingleToInt32Bits(number)) * 0x100000001b3;
        }
    }

    private static float Number(bool claim) => claim ? 1 : 0;

    private static void AddCave(ReadOnlySpan<byte> volumes) => cave = world.AddRegion(
        RegionDef.Default with { Cell = 20, Offset = (2000, 0) }, "cave", "#~~#..#\n#~~#..#\n#######",
        [SolidDef.Rect((220, 20), (20, 40))], [PoolDef.Rect((200, 10), (80, 50))], volumes);

    private static void AddLiquid()
    {
        var liquid = LiquidDef.Default with { Density = 0.8f, Drag = 2, Damage = 3, Glows = true };
        liquid.SurfaceColor = new() { R = 9, G = 8, B = 7, A = 200 };
        liquid.DeepColor = new() { R = 1, G = 2, B = 3, A = 250 };
        oil = world.AddLiquid(liquid, "oil");
        world.SetReaction(LiquidId.Water, LiquidId.Lava, Reaction.Liquid, oil);

        var settings = PoolSettings.Default with { Flow = (5, 0) };
        settings.Ripples = RippleDef.Preset(RipplePreset.River) with { ColumnCount = 100 };
        settings.Swell = settings.Swell with
        {
            Height = 8,
            Length = 200,
            Direction = 0.3f,
            Spread = 0.4f,
            Choppiness = 0.6f,
            Speed = 0.9f,
            Seed = 7,
        };
        sea = world.AddPool(PoolDef.Rect((0, 100), (800, 300)) with { Basin = true, Settings = settings }, "sea");
        dock = world.AddPool(PoolDef.Rect((840, 200), (200, 100)) with { Rim = 120, Level = 250 });
        world.AddPool(PoolDef.Ocean(3000, 200) with { Ceiling = 2900, Settings = PoolSettings.Default with { Liquid = oil } });
        river = world.AddChannel(
            ChannelDef.Default with { Inflow = 900, Right = ChannelEnd.Open, ColumnWidth = 8, Friction = 0.02f, Damping = 0.2f },
            [(3000, 100), (3400, 140)], [(3000, 90), (3100, 90)], "river");
    }

    private static void AddEntities()
    {
        var def = EntityDef.Circle((100, 20), 12) with { Velocity = (20, 90), Density = 0.7f, Drag = 3 };
        barrel = world.Spawn(def with { Buoyancy = 0.9f, Layers = 5, UserData = 11 });
        var swimmer = SwimmerDef.Default with { Air = 0.5f, DrowningDamage = 7, SwimSpeed = 90, WalkSpeed = 150 };
        swimmer = swimmer with { JumpSpeed = 250, SwimDepth = 0.6f, GravityScale = 0.2f, ClimbHeight = 25, Floats = false };
        hero = world.Spawn(EntityDef.Rect((200, 150), (12, 24)) with { Swims = true, Swimmer = swimmer }, name: "hero");
        barge = world.Spawn(
            EntityDef.Hull((400, 100)) with { Platform = true, Angle = 0.1f, Spin = 0.2f, AngularDrag = 1.5f, TakesDamage = false },
            [
                Part.Rect((0, 0), (160, 40)),
                Part.Circle((0, 26), 6) with { Density = 3 },
                Part.Polygon([(80, -20), (100, -20), (80, 20)]) with { Angle = 0.01f },
                Part.Pontoon((-90, 0), 8),
            ],
            [CompartmentDef.Default with { Offset = (0, 1), Size = (140, 30), Volume = 100 }]);
        hosted = world.Spawn(EntityDef.Rect((600, 50), (32, 32)) with { Hosted = true, UserData = 12, WakeSpeed = 20, SplashSpeed = 10 });
    }

    private static void AddFeatures()
    {
        gate = world.AddLink(LinkDef.Default with { From = sea, To = dock, Y = 230, Size = 10, Open = 0.5f });
        var hold = world.CompartmentsOf(barge)[0].Id;
        world.AddLink(LinkDef.Default with { From = sea, To = hold, X = -30, Y = 15, Size = 4, Hatch = true });
        var inDock = Placement.InPool(dock);
        var pipe = Placement.Ellipse((300, 200), (60, 40)) with { Angle = 0.2f, Feather = 5, Priority = 2, Duration = 3 };
        spring = world.AddSource(SourceDef.Default with { Placement = pipe, Rate = 500, Total = 900, Velocity = (9, -8) });
        world.AddSource(SourceDef.Default with { Placement = inDock, Mode = SourceMode.Relax, Offset = 9, Rate = 400, Response = 3 });
        world.AddSource(SourceDef.Default with { Placement = Placement.Rect((2090, 10), (4, 4)), Rate = 50, Spout = true, Liquid = LiquidId.Lava });
        vortex = world.AddForce(ForceDef.Default with { Placement = pipe, Mode = ForceMode.Vortex, Acceleration = 80, Response = 1.5f });
        world.AddForce(ForceDef.Default with { Placement = inDock, Mode = ForceMode.Current, Vector = (7, 1) });
        var wave = WaveMakerDef.Default with { Placement = inDock, Amplitude = 3, Wavelength = 70, Frequency = 1.5f };
        paddle = world.AddWaveMaker(wave with { Direction = -1, Phase = 0.5f, Response = 8 });
    }

    private static void Play(int ticks)
    {
        var frame = Frame.Meters(32) with { WaterDensity = 1000, Gravity = 15.625f, TickRate = 50 };
        var pose = new HostedPose { Entity = hosted, Position = frame.ToHost(world.GetEntity(hosted).Position), Angle = 0.25f, Spin = 0.125f };
        for (var tick = 0; tick < ticks; tick++)
        {
            world.SetPoses(frame, [pose with { Teleport = tick == 0 }]);
            world.Steer([new() { Entity = hero, Direction = (0.5f, 0.25f), Jump = tick > 50 }]);
            world.Step();
            var it = world.HostedForces(frame)[0];
            See(it.Torque, it.Immersion, it.LiquidVelocity.X, it.UserData);
            pose.Velocity.Y += ((it.Force.Y / 512) - 15.625f) / 64;
            pose.Position.Y += pose.Velocity.Y / 64;
            foreach (var happened in world.Events())
            {
                See(happened.Tick, happened.Position.X, happened.Speed, happened.Width, happened.Amount);
                See(Number(happened.Kind == EventKind.Exit), Number(happened.Entity == hero));
            }
        }
    }

    private static void Edit()
    {
        world.SetLiquid(oil, world.GetLiquid(oil) with { Drag = 2.5f });
        world.SetPoolSettings(dock, world.GetPoolSettings(dock) with { Layers = 3 });
        world.MovePool(dock, (850, 200));
        world.ResizePool(dock, (210, 110));
        world.SetLevel(sea, 104, 0.5f);
        world.SetChannel(river, world.GetChannel(river) with { Inflow = 700 });
        world.SetSolid(lift, world.GetSolid(lift) with { Friction = 0.75f });
        world.SetSolidVelocity(lift, (10, 0));
        world.Dig((2060, 0), (20, 40));
        See(
            (float)world.Fill((2020, 30), (10, 10)), (float)world.Pour((2100, 5), oil, 40),
            (float)world.Scoop((500, 300), 60)!.Value.Volume, Number(world.Splash((50, 0), 20, 300)));
        world.Teleport(barrel, (390, 60));
        world.SetEntityVelocity(barrel, (1, 2));
        world.ApplyImpulse(barrel, (300, 400));
        world.SetEntityDensity(barrel, 0.6f);
        world.SetEntityDrag(barrel, 2.5f);
        world.SetEntityBuoyancy(barrel, 1.25f);
        world.SetEntityLayers(barrel, 7);
        world.SetEntityUserData(barrel, 13);
        world.SetEntityDropThrough(barrel, true);
        world.Turn(barge, 0.05f, -0.1f);
        world.ApplyImpulseAt(barge, (0, 9000), (440, 100));
        world.SetEntityAngularDrag(barge, 2);
        world.SetEntitySwimmer(hero, SwimmerDef.Default with { CanSwim = false });
        world.Attach(barrel, barge);
        world.SetLink(gate, world.GetLink(gate) with { Open = 1 });
        world.SetSource(spring, world.GetSource(spring) with { Rate = 600 });
        world.SetForce(vortex, world.GetForce(vortex) with { Response = 2.5f });
        world.SetWaveMaker(paddle, world.GetWaveMaker(paddle) with { OneShot = true });
        world.RestartSource(spring);
        world.RestartForce(vortex);
        world.RestartWaveMaker(paddle);
    }

    private static void Look()
    {
        Pool[] pools = [.. world.Pools(), .. world.Channels(), .. world.CompartmentsOf(barge)];
        foreach (var it in pools)
        {
            See(it.Position.X, it.Size.Y, it.Level, (float)it.Volume);
        }
        foreach (var it in world.EntityStates())
        {
            var whole = world.GetEntity(it.Entity);
            See(it.Position.Y, it.Velocity.X, it.Angle, it.Spin, it.Immersion, it.Damage);
            See(whole.Mass, whole.Air.Value ?? -1, whole.UserData);
        }
        foreach (var it in world.ChannelColumns(river))
        {
            See(it.X, it.Bed, it.Depth, it.Speed);
        }
        foreach (var it in world.Mesh(MeshDef.Default with { Size = (900, 500), Spacing = 9 }))
        {
            See(it.Position.Y, it.Color.B, it.Depth, it.Flow.X, it.Foam);
        }
        var surface = world.SurfaceAt((50, 0))!.Value;
        See(surface.Y, surface.Normal.X, surface.Velocity.Y, world.LiquidAt((50, 200))!.Value.Depth);
        var hit = world.CastRay(RayDef.Default with { From = (50, 0), To = (60, 900), Surfaces = false })!.Value;
        See(hit.Point.Y, hit.Normal.X, hit.Distance, world.LinkRate(gate));
        See(world.EntitiesInRect((300, 0), (200, 200)).Length, world.ImmersionAt((50, 100), (20, 40)), Number(world.IsSolidAt((9, 390))));
        var push = new Vec2[1];
        world.FloatPoints(Frame.Default, PointDef.Default with { Thickness = 6, Density = 0.4f, Drag = 3 }, [(50, 200)], [(3, 4)], push);
        See(push[0].X, push[0].Y, world.Particles().Length, world.Solids().Length);
    }

    private static void Tidy(string well)
    {
        AddCave(world.RemoveRegion(cave));
        using var level = Level.Open(well);
        world.AddLevel(level, "east/", (5000, 0));
        world.Detach(barrel);
        world.Despawn(barrel);
        world.RemoveLink(gate);
        world.RemoveSource(spring);
        world.RemoveForce(vortex);
        world.RemoveWaveMaker(paddle);
        world.RemoveSolid(lift);
        world.RemovePool(dock);
    }
}
