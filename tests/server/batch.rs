//! A room gives the same results in a batch as alone, whatever the other rooms do.

use millpond::{Batch, Error, World};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::scenes::{EVERYTHING, SCENES};
use crate::{everything_at, play, pond};

fn threads(count: usize) -> ThreadPool {
    let threads = ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "ours".into());
    threads.build().unwrap()
}

#[test]
fn rooms_small_and_large_hash_the_same_alone_or_batched() {
    let stepped_alone = |mut world: World| {
        (0..40).for_each(|_| world.step());
        (world.hash(), world.events().to_vec())
    };
    let worlds = SCENES.each_ref().map(|scene| scene.build().unwrap());
    let alone = worlds.clone().map(stepped_alone);
    for count in 1..=3 {
        let mut batch = Batch::new();
        let rooms = worlds.clone().map(|world| batch.insert(world, ()));
        threads(count).install(|| (0..40).for_each(|_| batch.step()));
        let batched = rooms.map(|room| batch.room(room).unwrap().0);
        assert_eq!(batched.map(|world| (world.hash(), world.events().to_vec())), alone);
    }
}

#[test]
fn rooms_come_and_go() {
    let (level, mut random) = (everything_at(0), fastrand::Rng::with_seed(2));
    let mut alone = level.clone();
    let hash_at = Vec::from_iter((0..=100).map(|_| (alone.hash(), alone.step()).0));

    let (mut batch, mut open, mut closed) = (Batch::new(), Vec::new(), Vec::new());
    for now in 0..100 {
        if random.u8(..3) > 0 {
            open.push(batch.insert(level.clone(), now));
        } else if !open.is_empty() {
            let room = open.swap_remove(random.usize(..open.len()));
            let (world, opened) = batch.remove(room).unwrap();
            assert_eq!(world.hash(), hash_at[now - opened]);
            closed.push(room);
        }
        batch.step();
    }
    open.sort_by_key(|room| room.index());
    assert!(batch.len() == open.len() && !batch.is_empty() && closed.len() > 10);
    assert!(batch.iter().map(|(room, ..)| room).eq(open));
    assert!(batch.iter().all(|(_, world, opened)| world.hash() == hash_at[100 - opened]));
    for room in closed {
        assert!(matches!(batch.room(room), Err(Error::Stale { kind: "room", .. })));
        assert!(batch.room_mut(room).is_err() && batch.remove(room).is_err());
    }
}

#[test]
fn the_work_runs_once_a_room_on_the_given_threads() {
    let (mut batch, level) = (Batch::new(), everything_at(0));
    (0..50).for_each(|_| _ = batch.insert(level.clone(), Vec::new()));
    threads(2).install(|| {
        batch.for_each(|room, _, calls| {
            calls.push((room, std::thread::current().name() == Some("ours")))
        })
    });
    assert!(batch.iter().all(|(room, _, calls)| *calls == [(room, true)]));
}

#[test]
fn each_room_rewinds_by_its_own_amount() {
    let (mut batch, level, threads) = (Batch::new(), everything_at(0), threads(3));
    (0..8).for_each(|_| _ = batch.insert(level.clone(), vec![level.snapshot(); 8]));
    for now in 0..70_u64 {
        threads.install(|| {
            batch.for_each(|room, world, ring| {
                let from = now.saturating_sub(room.index().into());
                world.restore(&ring[from as usize % 8]);
                for tick in from + 1..=now + 1 {
                    play(&EVERYTHING, world, 1);
                    world.snapshot_into(&mut ring[tick as usize % 8]);
                }
            })
        });
    }
    let straight = everything_at(70).hashes();
    batch.iter().for_each(|(_, world, _)| assert_eq!(world.hashes(), straight));
}

#[test]
fn every_failure_is_returned_in_order_and_stops_no_other_room() {
    let mut batch = Batch::new();
    let rooms = Vec::from_iter((0..60).map(|_| batch.insert(pond(), 0.0)));
    batch.iter_mut().step_by(7).for_each(|(.., extra)| *extra = -1.0);
    let splash = |_, world: &mut World, extra: &mut f32| {
        world.splash([0.0; 2], 0.5 + *extra, 100.0).map(|_| world.step())
    };
    let failures = threads(3).install(|| batch.try_for_each(splash)).unwrap_err();
    assert!(failures.iter().map(|(room, _)| room).eq(rooms.iter().step_by(7)));
    assert!(batch.iter().all(|(_, world, &extra)| world.tick() == u64::from(extra == 0.0)));

    for (room, error) in failures {
        assert!(matches!(error, Error::OutOfRange { what: "width", .. }));
        assert_eq!(batch.room(room).unwrap().1, &-1.0);
        batch.remove(room).unwrap();
    }
    assert_eq!(batch.try_for_each(splash), Ok(()));
}
