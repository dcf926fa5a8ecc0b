//! Pointers on their way in and out. A place for a result is checked before anything is changed.

use std::any::type_name;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use bytemuck::CheckedBitPattern;

use crate::status::{Failure, MpStatus, Result, guard, invalid};

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

fn null(name: &str) -> Failure {
    Failure(MpStatus::NullPointer, format!("`{name}` is null"))
}

pub fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// An array, which may be null if it is empty.
pub unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ => check_array(start, count, name)
            .map(|()| unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

fn check_array<T>(start: *const T, count: usize, name: &str) -> Result {
    if start.is_null() {
        Err(null(name))
    } else if !start.is_aligned() || std::alloc::Layout::array::<T>(count).is_err() {
        Err(invalid(format!("`{name}` cannot be an array of {count}: check its type and count")))
    } else {
        Ok(())
    }
}

pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    given(unsafe { optional_text(text, name) }?, name)
}

/// The name in a def.
pub unsafe fn name(name: *const c_char) -> Result<Option<String>> {
    Ok(unsafe { optional_text(name, "name") }?.map(String::from))
}

pub fn c_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

/// An enum from C, where it may hold any number.
pub fn choice<E: CheckedBitPattern<Bits = u32>>(value: MaybeUninit<E>) -> Result<E> {
    // It has the layout of its `Bits`, and only C and `MaybeUninit::new` make these.
    let bits = unsafe { value.as_ptr().cast::<u32>().read() };
    bytemuck::checked::try_cast(bits)
        .map_err(|_| invalid(format!("{bits} is not an {}", c_name::<E>())))
}

/// The body of a call with one result.
pub fn answer<T>(result: Out<T>, call: impl FnOnce() -> Result<T>) -> MpStatus {
    guard(|| {
        given(result, "result")?.write(call()?);
        Ok(())
    })
}

/// The body of a call that may have no result.
pub fn search<T>(
    result: Out<T>,
    found: Out<bool>,
    call: impl FnOnce() -> Result<Option<T>>,
) -> MpStatus {
    guard(|| {
        let (result, found) = (given(result, "result")?, given(found, "found")?);
        found.write(call()?.map(|value| result.write(value)).is_some());
        Ok(())
    })
}

/// The body of a call that makes something for the caller to free. If it fails, that is null.
pub fn create<T>(result: Out<*mut T>, call: impl FnOnce() -> Result<T>) -> MpStatus {
    guard(|| {
        let result = given(result, "result")?.write(ptr::null_mut());
        *result = Box::into_raw(Box::new(call()?));
        Ok(())
    })
}

/// A caller's buffer, and the place for the count of what goes in it.
pub struct Buffer<'a, T> {
    start: *mut T,
    capacity: usize,
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T> Buffer<'a, T> {
    pub unsafe fn new(start: *mut T, capacity: usize, count: Out<'a, usize>) -> Result<Self> {
        if capacity > 0 {
            check_array(start, capacity, "buffer")?;
        }
        Ok(Self { start, capacity, count: given(count, "count")? })
    }

    /// Writes all of `items` or none, and in either case their count.
    pub fn fill(self, items: impl ExactSizeIterator<Item = T>) -> Result {
        let (count, capacity) = (*self.count.write(items.len()), self.capacity);
        if count > capacity {
            let message = format!("the buffer has room for {capacity}, and needs it for {count}");
            return Err(Failure(MpStatus::ShortBuffer, message));
        }
        for (place, item) in (0..count).zip(items) {
            unsafe { self.start.add(place).write(item) };
        }
        Ok(())
    }

    /// The same for items that cannot tell their count, and so are gone through twice.
    pub fn fill_from<I: Iterator<Item = T>>(self, items: impl Fn() -> Result<I>) -> Result {
        let (count, mut items) = (items()?.count(), items()?);
        self.fill((0..count).map(|_| items.next().expect("they were counted")))
    }
}

/// Lends `$body` a `Vec` that its thread keeps, so that a steady frame allocates nothing.
macro_rules! with_scratch {
    (|$name:ident: $kind:ty| $body:expr) => {{
        thread_local!(static SCRATCH: std::cell::Cell<Vec<$kind>> = Default::default());
        // It is gone in a thread that is ending, as in `atexit`.
        let mut kept = SCRATCH.try_with(std::cell::Cell::take).unwrap_or_default();
        let work = |$name: &mut Vec<$kind>| -> $crate::status::Result { $body };
        let outcome = { work }(&mut kept);
        _ = SCRATCH.try_with(|place| place.set(kept));
        outcome
    }};
}
pub(crate) use with_scratch;
