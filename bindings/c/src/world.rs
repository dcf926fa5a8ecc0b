//! A world as a whole: making it, stepping it, and keeping it.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use millpond::{RecordingDef, Snapshot, World, WorldDef};

use crate::border::{answer, array, create, given};
use crate::status::{Failure, MpStatus, Result, guard, invalid};
use crate::values::{check_reserved, reserved};

/// Liquid, and all that is in it.
pub struct MpWorld {
    world: World,
    /// Whether a panic has left it half changed.
    is_broken: bool,
}

impl From<World> for MpWorld {
    fn from(world: World) -> Self {
        Self { world, is_broken: false }
    }
}

pub fn read(world: Option<&MpWorld>) -> Result<&World> {
    match given(world, "world")? {
        MpWorld { world, is_broken: false } => Ok(world),
        _ => Err(Failure(MpStatus::Panic, "an earlier panic broke this world: free it".into())),
    }
}

pub fn change(world: Option<&mut MpWorld>) -> Result<Changing<'_>> {
    read(world.as_deref())?;
    given(world, "world").map(Changing)
}

/// A world that counts as broken if a panic drops this.
pub struct Changing<'w>(&'w mut MpWorld);

impl Deref for Changing<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0.world
    }
}

impl DerefMut for Changing<'_> {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0.world
    }
}

impl Drop for Changing<'_> {
    fn drop(&mut self) {
        self.0.is_broken = std::thread::panicking();
    }
}

/// What holds for a whole world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpWorldDef {
    /// Ticks in a second, from 10 to 1,000. By default 60.
    pub tick_rate: u32,
    /// Downwards, in px/s². By default 400.
    pub gravity: f32,
    /// The most ticks that one advance runs. By default 8.
    pub max_catch_up: u32,
    /// Whether still liquid and resting entities stop being stepped. By default they do.
    pub sleep: bool,
    /// Whether only solids hold liquid, which then runs along the ground and collects in hollows.
    pub free_liquid: bool,
    pub reserved: [u64; 8],
}

impl From<WorldDef> for MpWorldDef {
    fn from(def: WorldDef) -> Self {
        from_fields!(Self from def: tick_rate, gravity, max_catch_up, sleep, free_liquid;
            reserved: reserved())
    }
}

/// What an advance did.
#[repr(C)]
pub struct MpAdvance {
    /// The steps that it took.
    pub ticks: u32,
    /// How far to draw between the last two ticks, from 0 to 1.
    pub fraction: f32,
    /// The seconds that it gave up on.
    pub dropped: f32,
}

/// A world at one tick, for rollback.
pub struct MpSnapshot(Snapshot);

/// Bytes that the library made, for the caller to free.
pub struct MpBytes(pub Vec<u8>);

/// The release that this header is of: 10,000 times its major number, 100 times its minor, and its patch.
pub const MP_VERSION: u32 = 200;

/// The release of the library. It serves a header of any that is not later.
#[unsafe(no_mangle)]
pub extern "C" fn mp_version() -> u32 {
    MP_VERSION
}

/// The same calls give the same bits in every release that has the same number here.
#[unsafe(no_mangle)]
pub extern "C" fn mp_sim_version() -> u32 {
    millpond::SIM_VERSION
}

/// Sets how many threads large worlds share, once and before any world is made. With 1, none
/// is started. By default there is one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn mp_set_threads(count: u32) -> MpStatus {
    guard(|| {
        if !(1..=1024).contains(&count) {
            let message = format!("threads is {count}, and must be from 1 to 1024");
            return Err(Failure(MpStatus::OutOfRange, message));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count as usize);

        let pool = if count == 1 { pool.use_current_thread() } else { pool };
        pool.build_global().map_err(|cause| invalid(format!("the threads cannot be set: {cause}")))
    })
}

/// 60 ticks a second, with a gravity of 400 px/s².
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_def_default() -> MpWorldDef {
    WorldDef::default().into()
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_new(
    def: Option<&MpWorldDef>,
    result: Option<&mut MaybeUninit<*mut MpWorld>>,
) -> MpStatus {
    create(result, || {
        let def = given(def, "def")?;
        check_reserved(def, &def.reserved)?;
        let def = with_fields!(WorldDef::default(), def:
            tick_rate, gravity, max_catch_up, sleep, free_liquid;);
        Ok(World::new(def)?.into())
    })
}

/// Opens a saved world, from any language's binding or from the tool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_from_bytes(
    bytes: *const u8,
    length: usize,
    result: Option<&mut MaybeUninit<*mut MpWorld>>,
) -> MpStatus {
    create(result, || Ok(World::from_bytes(unsafe { array(bytes, length, "bytes") }?)?.into()))
}

/// Frees a world. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_free(world: Option<Box<MpWorld>>) {
    drop(world);
}

/// What holds for all of it.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_def(
    world: Option<&MpWorld>,
    result: Option<&mut MaybeUninit<MpWorldDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.def().into()))
}

/// Advances by one tick, and replaces the events.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_step(world: Option<&mut MpWorld>) -> MpStatus {
    guard(|| change(world).map(|mut world| world.step()))
}

/// Takes as many steps as `seconds` of frame time are worth, and keeps the events of all.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_advance(
    world: Option<&mut MpWorld>,
    seconds: f32,
    result: Option<&mut MaybeUninit<MpAdvance>>,
) -> MpStatus {
    answer(result, || {
        let advance = change(world)?.advance(seconds)?;
        Ok(from_fields!(MpAdvance from advance: ticks, fraction, dropped;))
    })
}

/// The steps that it has taken.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_tick(
    world: Option<&MpWorld>,
    result: Option<&mut MaybeUninit<u64>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.tick()))
}

/// A hash of all that decides the future. It costs several steps.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_hash(
    world: Option<&MpWorld>,
    result: Option<&mut MaybeUninit<u64>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.hash()))
}

/// Saves all of the world but its particles and foam.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_to_bytes(
    world: Option<&MpWorld>,
    result: Option<&mut MaybeUninit<*mut MpBytes>>,
) -> MpStatus {
    create(result, || Ok(MpBytes(read(world)?.to_bytes())))
}

/// Makes a snapshot of an empty world, to be overwritten.
#[unsafe(no_mangle)]
pub extern "C" fn mp_snapshot_new(result: Option<&mut MaybeUninit<*mut MpSnapshot>>) -> MpStatus {
    create(result, || Ok(MpSnapshot(Snapshot::default())))
}

/// Frees a snapshot. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn mp_snapshot_free(snapshot: Option<Box<MpSnapshot>>) {
    drop(snapshot);
}

/// Overwrites a snapshot. That allocates nothing unless the world has outgrown it.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_snapshot_into(
    world: Option<&MpWorld>,
    snapshot: Option<&mut MpSnapshot>,
) -> MpStatus {
    guard(|| {
        read(world)?.snapshot_into(&mut given(snapshot, "snapshot")?.0);
        Ok(())
    })
}

/// Goes back to a snapshot, of this world or of any other.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_restore(
    world: Option<&mut MpWorld>,
    snapshot: Option<&MpSnapshot>,
) -> MpStatus {
    guard(|| {
        change(world)?.restore(&given(snapshot, "snapshot")?.0);
        Ok(())
    })
}

/// Starts to record, for `millpond replay` and `diff`, with a hash every `hash_interval` ticks.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_start_recording(
    world: Option<&mut MpWorld>,
    hash_interval: u32,
) -> MpStatus {
    let def = RecordingDef::default().hash_interval(hash_interval);
    guard(|| Ok(change(world)?.start_recording(def)?))
}

/// Takes the whole ticks that have been recorded since the last call, to add to a file.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_take_recording(
    world: Option<&mut MpWorld>,
    result: Option<&mut MaybeUninit<*mut MpBytes>>,
) -> MpStatus {
    create(result, || {
        let mut bytes = Vec::new();
        change(world)?.write_recording(&mut bytes).expect("a Vec takes every byte");
        Ok(MpBytes(bytes))
    })
}

/// Ends the recording, and takes the rest of it.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_stop_recording(
    world: Option<&mut MpWorld>,
    result: Option<&mut MaybeUninit<*mut MpBytes>>,
) -> MpStatus {
    create(result, || Ok(MpBytes(change(world)?.stop_recording())))
}

/// Where they start, until they are freed; null for null.
#[unsafe(no_mangle)]
pub extern "C" fn mp_bytes_data(bytes: Option<&MpBytes>) -> *const u8 {
    bytes.map_or(std::ptr::null(), |bytes| bytes.0.as_ptr())
}

/// How many there are; 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn mp_bytes_length(bytes: Option<&MpBytes>) -> usize {
    bytes.map_or(0, |bytes| bytes.0.len())
}

/// Frees them. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn mp_bytes_free(bytes: Option<Box<MpBytes>>) {
    drop(bytes);
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::mp_last_error;

    #[test]
    fn the_version_is_the_crate_s() {
        let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
        assert_eq!(parts.fold(0, |version, part| 100 * version + part), mp_version());
    }

    #[test]
    fn a_panic_is_a_status_and_the_world_that_it_hit_is_refused() {
        let mut world = MpWorld::from(World::new(WorldDef::default()).unwrap());
        assert_eq!(mp_world_step(Some(&mut world)), MpStatus::Ok);

        let status = guard(|| panic!("at tick {}", change(Some(&mut world))?.tick()));
        assert_eq!(status, MpStatus::Panic);
        assert_eq!(unsafe { CStr::from_ptr(mp_last_error()) }, c"millpond has a bug: at tick 1");

        guard(|| change(Some(&mut world)).map(|_held| panic!("in a step")));
        assert_eq!(mp_world_step(Some(&mut world)), MpStatus::Panic);
        assert_eq!(mp_world_hash(Some(&world), Some(&mut MaybeUninit::uninit())), MpStatus::Panic);
    }
}
