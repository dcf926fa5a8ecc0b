//! `run`, `stress`, `bench` and `render`, as a script would call them.

use serde_json::Value;

use crate::support::*;

#[track_caller]
fn assert_has(object: &Value, keys: &str) {
    keys.split(' ').for_each(|key| assert!(object.get(key).is_some(), "no {key} in {object}"));
}

#[test]
fn run_reports_the_world_and_all_of_its_events() {
    let folder = folder();
    assert_eq!(
        json(&folder, "run vat.toml --ticks 0")["entities"][0]["angle"].as_f64().unwrap().round(),
        60.0
    );
    let report = json(&folder, "run vat.toml --ticks 900");
    let (pool, entity, events) =
        (&report["pools"][0], &report["entities"][0], report["events"].as_array().unwrap());
    assert_has(pool, "name liquid level volume awake max_ripple");
    assert_has(entity, "name x y vx vy angle immersion damage air");
    assert_eq!((&report["tick"], &pool["volume"]), (&900.into(), &90_000.0.into()));
    assert!((entity["immersion"].as_f64().unwrap() - 0.5).abs() < 0.01);
    assert_eq!(
        ["kind", "entity", "liquid"].map(|key| events[0][key].as_str().unwrap()),
        ["enter", "crate", "acid"]
    );
    for (kind, keys) in [("splash", "pool x y speed width"), ("damage", "amount cause")] {
        assert_has(events.iter().find(|event| event["kind"] == kind).unwrap(), keys);
    }
    let hurt = events.iter().filter(|event| event["kind"] == "damage").count() as u64;
    assert_eq!(hurt, 901 - events[0]["tick"].as_u64().unwrap());
    let table = String::from_utf8(millpond(&folder, "run vat.toml --ticks 900").stdout).unwrap();
    assert!(
        table.contains(report["hash"].as_str().unwrap()) && table.contains("1 enter"),
        "{table}"
    );
}

#[test]
fn a_run_that_is_saved_halfway_ends_as_a_straight_one() {
    let folder = folder();
    json(&folder, "run vat.toml --ticks 300 --save half.millpond");
    let (resumed, straight) =
        (json(&folder, "run half.millpond --ticks 300"), json(&folder, "run vat.toml --ticks 600"));
    for key in ["tick", "hash", "pools", "entities"] {
        assert_eq!(resumed[key], straight[key]);
    }
    assert_eq!(json(&folder, "stress half.millpond --entities 5 --ticks 1")["entities"], 6);
}

#[test]
fn stress_gives_one_hash_and_one_count_of_work_on_every_engine() {
    // Large enough that both the columns and the entities are split between threads.
    let line = "stress --pools 1500 --columns 60 --entities 5000 --ticks 20";
    let expected = json(".", &format!("{line} --simd scalar --threads 1"));
    assert_has(&expected, "pools threads simd ms_per_tick p99_ms stages peak_rss_mb");
    assert_eq!(
        ["columns", "awake_columns", "entities", "awake_entities"]
            .map(|key| expected[key].as_f64().unwrap()),
        [9e4, 9e4, 5e3, 5e3]
    );
    assert!(expected["wet_entities"].as_u64().unwrap() > 3500);
    for (simd, threads) in millpond::Simd::available().skip(1).zip([5, 2, 3]) {
        let found = json(".", &format!("{line} --simd {simd} --threads {threads}"));
        assert_eq!(
            [&found["hash"], &found["work"], &found["threads"]],
            [&expected["hash"], &expected["work"], &threads.into()]
        );
    }
    assert_ne!(json(".", &format!("{line} --seed 1"))["hash"], expected["hash"]);
}

#[test]
fn an_idle_level_is_asleep_and_rollback_changes_no_result() {
    let idle = json(".", "stress --pools 30 --ticks 5 --idle");
    assert_eq!([&idle["awake_columns"], &idle["awake_entities"]], [0.0; 2]);
    let [plain, rewound] =
        [0, 7].map(|ticks| json(".", &format!("stress --worlds 5 --ticks 30 --rollback {ticks}")));
    assert_has(&rewound, "bytes_per_room rooms_per_core");
    assert_eq!([&rewound["hash"], &rewound["entities"]], [&plain["hash"], &500.into()]);
}

#[test]
fn a_budget_names_the_costliest_pool_and_sets_the_exit_status() {
    let folder = folder();
    let lake = "[[pool]]\nname = \"east/0\"\nx = 900\ny = 100\nwidth = 90000\ndepth = 50\n";
    std::fs::write(folder.path().join("two.toml"), [SCENE, lake].concat()).unwrap();
    let within =
        json(&folder, "stress two.toml --entities 0 --ticks 9 --budget-ms 1e6 --csv ticks.csv");
    assert_eq!(
        (&within["over_budget"], &within["costliest"][0]["level_name"]),
        (&false.into(), &"east".into())
    );
    let csv = std::fs::read_to_string(folder.path().join("ticks.csv")).unwrap();
    assert!(csv.starts_with("tick,total_ms,solids_ms,hydraulics_ms,") && csv.lines().count() == 10);

    let output = millpond(&folder, "stress two.toml --ticks 9 --budget-ms 1e-9 --json");
    let over: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &over["over_budget"], &over["entities_that_fit"]),
        (Some(3), &true.into(), &0.into())
    );
}

#[test]
fn bench_gives_every_ratio() {
    let folder = folder();
    let report = json(&folder, "bench vat.toml --entities 200");
    assert_has(&report, "simd threads");
    for name in [
        "columns_vs_baseline",
        "columns_vs_autovectorised",
        "step_vs_solid_baseline",
        "level_vs_generated",
        "step_vs_gridded_baseline",
        "step_vs_baseline",
        "effects_vs_scalar",
    ] {
        assert!(report["ratios"][name].as_f64().is_some_and(|ratio| ratio > 0.0), "{name}");
    }
}

#[test]
fn bench_races_every_kind_of_body() {
    let report = json(".", "bench --kinds --entities 60");
    for kind in "lava filling current swimmer swell hosted rotating hosted_rotating".split(' ') {
        let ratio = report["ratios"][format!("{kind}_vs_plain")].as_f64();
        assert!(ratio.is_some_and(|ratio| ratio > 0.0), "{kind}");
    }
}

#[test]
fn bench_races_free_liquid() {
    let report = json(".", "bench --flow 64");
    for name in [
        "flow_vs_automaton",
        "settling_vs_automaton",
        "settled_vs_undisturbed",
        "dig_in_ten_times",
        "channel_vs_scalar",
    ] {
        assert!(report["ratios"][name].as_f64().is_some_and(|ratio| ratio > 0.0), "{name}");
    }
}

#[test]
fn bench_leaves_out_only_the_rivals_that_a_level_does_not_suit() {
    let folder = folder();
    // The rain lands on a lid, which a rival without solids falls through.
    let lid = "[[solid]]\nx = -100\ny = 90\nwidth = 600\nheight = 4\n";
    let pool = "version = 1\n[[pool]]\nx = 0\ny = 100\nwidth = 400\ndepth = 90\n";
    std::fs::write(folder.path().join("lid.toml"), [pool, lid].concat()).unwrap();
    let output = millpond(&folder, "bench lid.toml --entities 200 --json");
    let ratios = serde_json::from_slice::<Value>(&output.stdout).unwrap()["ratios"].take();
    assert!(ratios["step_vs_solid_baseline"].is_f64() && ratios["step_vs_baseline"].is_null());
    assert!(text(&output.stderr).contains("step_vs_baseline is left out: the sides did not"));
}

#[test]
fn mistakes_exit_1_or_2_with_the_cause() {
    let folder = folder();
    let mut mistakes = vec![
        ("run missing.toml", 1, "missing.toml"),
        ("run vat.toml --save nowhere/x", 1, "nowhere"),
        ("run vat.toml --ticks=-1", 2, "--ticks"),
        ("run vat.toml --simd mmx", 2, "portable"),
        ("run vat.toml --threads 0", 2, "--threads"),
        ("stress vat.toml --pools 3", 2, "--pools"),
        ("stress --world 1000", 2, "<LEVEL>"),
        ("render --out a.png --water-line 5", 2, "<LEVEL>"),
        ("stress --budget-ms NaN", 2, "above 0"),
        ("stress --pools 4000000000", 1, "limit is 400000"),
        ("stress --pools 9 --columns 4000000000", 1, "columns"),
        ("stress --pools 9 --entities 99999999999", 1, "limit is 4194304"),
        ("stress --worlds 900000", 1, "limit"),
    ];
    mistakes.extend((millpond::Simd::best() != millpond::Simd::Avx512).then_some((
        "stress --simd avx512",
        1,
        "cannot use avx512, since this",
    )));
    for (line, status, cause) in mistakes {
        let output = millpond(&folder, line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status)
                && message.contains(cause)
                && output.stdout.is_empty(),
            "{line}: {message}"
        );
    }
}

#[test]
fn render_frames_the_whole_level_but_not_what_is_far_away() {
    let folder = folder();
    let camera = |extra: &str, flags: &str| {
        std::fs::write(folder.path().join("a.toml"), [SCENE, extra].concat()).unwrap();
        let report = json(&folder, &format!("render a.toml --size 160x90 --ticks 0 {flags}"));
        assert_has(&report, "out size frames");
        [&report["center"][0], &report["center"][1], &report["zoom"]].map(|it| it.as_f64().unwrap())
    };
    let tower = "[[solid]]\nx = 2000\ny = -3000\nwidth = 100\nheight = 3000\n";
    let [x, y, zoom] = camera(tower, "--out a.png");
    let (across, down) = (80.0 / zoom, 45.0 / zoom);
    assert!(x - across < 0.0 && x + across > 2100.0, "{x} ± {across}");
    assert!(y - down < -3000.0 && y + down > 250.0 && down < 1800.0, "{y} ± {down}");
    assert_eq!(camera(tower, "--out a.png --zoom 2"), [300.0, 100.0, 2.0]);

    let floor = "[[solid]]\nx = -500000\ny = 300\nwidth = 1000000\nheight = 10\n";
    assert_eq!(camera(floor, "--out a.png"), camera("", "--out a.png"));
}

#[test]
fn run_reports_probes_and_the_ledger() {
    let folder = folder();
    let report = json(&folder, "run vat.toml --ticks 1 --probe 9,200 --probe -8,200 --probe 9,0");
    let found = |probe: &serde_json::Value| {
        serde_json::json!([probe["solid"], probe["liquid"], probe["surface"]])
    };
    let probes =
        serde_json::Value::from_iter(report["probes"].as_array().unwrap().iter().map(found));
    assert_eq!(probes.to_string(), r#"[[false,"acid",100.0],[true,null,null],[false,null,100.0]]"#);
    assert_eq!(
        report["ledger"].to_string(),
        r#"{"added":90000.0,"falling":0.0,"held":90000.0,"removed":0.0}"#
    );
}
