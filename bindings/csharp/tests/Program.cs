using System;

namespace Millpond.Tests;

internal static class Program
{
    private static void Main(string[] arguments)
    {
        switch (arguments[0])
        {
            case "game": Game.Run(well: arguments[1]); break;
            case "border": Border.Run(); break;
            case "hosted": Hosted.Run(saved: arguments[1]); break;
            default: throw new ArgumentException("give game, border or hosted");
        }
    }
}
