//! Scenes, Tiled maps and LDtk projects.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::level::{Level, LoadOptions};

use crate::border::{answer, array, create, given, optional_text, text};
use crate::ids::MpRegionId;
use crate::status::{MpStatus, Result, c_string, invalid};
use crate::terrain::with_volumes;
use crate::values::{MpOptional, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change};

/// A scene, a Tiled map, levels of an LDtk project or a saved world, read and ready to run.
pub struct MpLevel {
    level: Level,
    warnings: std::ffi::CString,
}

impl From<Level> for MpLevel {
    fn from(level: Level) -> Self {
        let lines = Vec::from_iter(level.warnings().iter().map(ToString::to_string));
        Self { warnings: c_string(&lines.join("\n")), level }
    }
}

/// Corrects what part of a map is taken as.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpOverride {
    /// `water`, `lava`, `acid`, `solid`, `one_way` or `ignore`.
    pub role: *const c_char,
    /// Which part, such as `layer:Sea` or `intgrid:2`.
    pub selector: *const c_char,
}

/// A file in memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpFile {
    /// As a level would refer to it.
    pub path: *const c_char,
    /// What is in it.
    pub bytes: *const u8,
    /// In bytes.
    pub length: usize,
}

/// Chooses levels from a project, and corrects what is taken as liquid or solid.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpLoadOptions {
    /// The only level of an LDtk project, or map of a Tiled world, to load; or null.
    pub level: *const c_char,
    /// The world of an LDtk project that has several, or null for the first.
    pub world: *const c_char,
    /// Corrections.
    pub overrides: *const MpOverride,
    /// How many.
    pub override_count: usize,
    /// If there are any, these are read, and never the disk.
    pub files: *const MpFile,
    /// How many.
    pub file_count: usize,
    /// The `worldDepth` of an LDtk project to load.
    pub depth: i32,
    /// Floods all that is open below this y.
    pub water_line: MpOptional,
    /// Turns on free liquid, whatever the level says.
    pub free_liquid: bool,
    /// Lets a map with no liquid make a world.
    pub allow_dry: bool,
    pub reserved: [u64; 8],
}

impl MpLoadOptions {
    unsafe fn read(&self) -> Result<LoadOptions> {
        check_reserved(self, &self.reserved)?;
        let mut all =
            LoadOptions::default().free_liquid(self.free_liquid).allow_dry(self.allow_dry);
        all = unsafe { optional_text(self.level, "level") }?
            .into_iter()
            .fold(all, LoadOptions::level);
        all = unsafe { optional_text(self.world, "world") }?
            .into_iter()
            .fold(all, LoadOptions::world);
        all = Option::from(self.water_line).into_iter().fold(all, LoadOptions::water_line);
        if self.depth != 0 {
            all = all.depth(self.depth);
        }
        for it in unsafe { array(self.overrides, self.override_count, "overrides") }? {
            let selector = unsafe { text(it.selector, "selector") }?.parse()?;
            all = all.take_as(unsafe { text(it.role, "role") }?, selector);
        }
        let mut files = Vec::new();
        for file in unsafe { array(self.files, self.file_count, "files") }? {
            files.push(unsafe {
                (text(file.path, "path")?, array(file.bytes, file.length, "bytes")?.to_vec())
            });
        }
        Ok(if files.is_empty() { all } else { all.files(files) })
    }
}

/// All of the level, as it is detected.
#[unsafe(no_mangle)]
pub extern "C" fn mp_load_options_default() -> MpLoadOptions {
    MpLoadOptions {
        level: std::ptr::null(),
        world: std::ptr::null(),
        overrides: std::ptr::null(),
        override_count: 0,
        files: std::ptr::null(),
        file_count: 0,
        depth: 0,
        water_line: None.into(),
        free_liquid: false,
        allow_dry: false,
        reserved: reserved(),
    }
}

/// Reads a file, and those that it refers to. Its kind is told from its content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_level_open(
    path: *const c_char,
    options: Option<&MpLoadOptions>,
    result: Option<&mut MaybeUninit<*mut MpLevel>>,
) -> MpStatus {
    create(result, || {
        let options = unsafe { given(options, "options")?.read() }?;
        Ok(Level::open(unsafe { text(path, "path") }?, &options)?.into())
    })
}

/// Reads one file from memory, and opens no other, so it suits levels that you do not trust.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_level_from_bytes(
    bytes: *const u8,
    length: usize,
    options: Option<&MpLoadOptions>,
    result: Option<&mut MaybeUninit<*mut MpLevel>>,
) -> MpStatus {
    create(result, || {
        if given(options, "options")?.file_count > 0 {
            return Err(invalid(
                "a level from bytes opens no files: add it to them, and open it by its path",
            ));
        }
        let options = unsafe { given(options, "options")?.read() }?;
        Ok(Level::from_bytes(unsafe { array(bytes, length, "bytes") }?, &options)?.into())
    })
}

/// Frees a level. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn mp_level_free(level: Option<Box<MpLevel>>) {
    drop(level);
}

/// What is odd about the file, a line for each thing. The text lasts as long as the level.
#[unsafe(no_mangle)]
pub extern "C" fn mp_level_warnings(
    level: Option<&MpLevel>,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> MpStatus {
    answer(result, || Ok(given(level, "level")?.warnings.as_ptr()))
}

/// Makes a world that holds all of the level.
#[unsafe(no_mangle)]
pub extern "C" fn mp_level_to_world(
    level: Option<&MpLevel>,
    result: Option<&mut MaybeUninit<*mut MpWorld>>,
) -> MpStatus {
    create(result, || Ok(given(level, "level")?.level.to_world()?.into()))
}

/// Streams a level's liquid and solids into a world, as a region. `prefix` goes before their names.
/// `volumes` is what the region held when it was removed, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_add_level(
    world: Option<&mut MpWorld>,
    level: Option<&MpLevel>,
    prefix: *const c_char,
    offset: MpVec2,
    volumes: *const u8,
    volumes_length: usize,
    result: Option<&mut MaybeUninit<MpRegionId>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let def =
            given(level, "level")?.level.to_region(&world, unsafe { text(prefix, "prefix") }?)?;
        let volumes = unsafe { array(volumes, volumes_length, "volumes") }?;
        Ok(world.add_region(&with_volumes(def.offset(offset), volumes)?)?.into())
    })
}
