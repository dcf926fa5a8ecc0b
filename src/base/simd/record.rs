//! Structs of lanes, and moving them to and from memory.
//!
//! A struct that is generic over its lanes describes one thing at `f32`, and a vector of them at a
//! wider type. Whole numbers travel as their bits.

use super::Lanes;

/// A struct whose fields are all lanes, or other records. `record!` declares one.
pub(crate) trait Record<L: Lanes>: Copy {
    const FIELDS: usize;
    fn read(source: &impl Source<L>, first: usize) -> Self;
    fn write(self, sink: &mut impl Sink<L>, first: usize);
    /// [`Lanes::select`], field by field.
    fn choose(mask: L::Mask, yes: Self, no: Self) -> Self;
}

pub(crate) trait Source<L> {
    fn field(&self, index: usize) -> L;
}

pub(crate) trait Sink<L> {
    fn set_field(&mut self, index: usize, value: L);
}

#[rustfmt::skip]
impl<L: Lanes> Record<L> for L {
    const FIELDS: usize = 1;
    #[cfg_attr(optimised, inline(always))] fn read(source: &impl Source<L>, first: usize) -> L { source.field(first) }
    #[cfg_attr(optimised, inline(always))] fn write(self, sink: &mut impl Sink<L>, first: usize) { sink.set_field(first, self) }
    #[cfg_attr(optimised, inline(always))] fn choose(mask: L::Mask, yes: L, no: L) -> L { L::select(mask, yes, no) }
}

/// Fields that lie `stride` values apart, each a vector long: a structure of arrays.
#[derive(Clone, Copy)]
pub(crate) struct Strided<L, V> {
    pub zero: L,
    pub values: V,
    pub stride: usize,
}

impl<L: Lanes, V: AsRef<[f32]>> Strided<L, V> {
    #[cfg_attr(optimised, inline(always))]
    pub fn get<R: Record<L>>(&self, first: usize) -> R {
        let Self { zero, stride, .. } = *self;
        // One bounds check then serves every field.
        let values = &self.values.as_ref()[first * stride..][..(R::FIELDS - 1) * stride + L::COUNT];
        R::read(&Strided { zero, values, stride }, 0)
    }

    /// A field's lanes, where they lie.
    #[cfg_attr(optimised, inline(always))]
    pub fn lanes(&self, field: usize) -> &[f32] {
        &self.values.as_ref()[field * self.stride..][..L::COUNT]
    }
}

impl<L: Lanes> Strided<L, &mut [f32]> {
    #[cfg_attr(optimised, inline(always))]
    pub fn set<R: Record<L>>(&mut self, first: usize, record: R) {
        let Self { zero, stride, .. } = *self;
        let values = &mut self.values[first * stride..][..(R::FIELDS - 1) * stride + L::COUNT];
        record.write(&mut Strided { zero, values, stride }, 0);
    }

    /// Leaves the other lanes as they are.
    #[cfg_attr(optimised, inline(always))]
    pub fn set_where<R: Record<L>>(&mut self, mask: L::Mask, first: usize, record: R) {
        // The compiler turns a blend and a store into a masked store, which is very slow on AMD.
        if L::all(mask) {
            self.set(first, record);
        } else {
            self.set(first, R::choose(mask, record, self.get(first)));
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn borrowed(&self) -> Strided<L, &[f32]> {
        Strided { zero: self.zero, values: self.values, stride: self.stride }
    }
}

impl<L: Lanes> Source<L> for Strided<L, &[f32]> {
    #[cfg_attr(optimised, inline(always))]
    fn field(&self, index: usize) -> L {
        self.zero.load(&self.values[index * self.stride..])
    }
}

impl<L: Lanes> Sink<L> for Strided<L, &mut [f32]> {
    #[cfg_attr(optimised, inline(always))]
    fn set_field(&mut self, index: usize, value: L) {
        value.store(&mut self.values[index * self.stride..]);
    }
}

/// One thing's fields in fours, as [`gather`] reads them.
pub(crate) type Quads<const Q: usize, L = f32> = [[L; 4]; Q];

impl<L: Lanes, const Q: usize> Source<L> for Quads<Q, L> {
    #[cfg_attr(optimised, inline(always))]
    fn field(&self, index: usize) -> L {
        self[index / 4][index % 4]
    }
}

impl<const Q: usize> Sink<f32> for Quads<Q> {
    #[cfg_attr(optimised, inline(always))]
    fn set_field(&mut self, index: usize, value: f32) {
        self[index / 4][index % 4] = value;
    }
}

pub(crate) fn to_quads<const Q: usize>(record: impl Record<f32>) -> Quads<Q> {
    let mut quads = [[0.0; 4]; Q];
    record.write(&mut quads, 0);
    quads
}

/// For each lane, `N` quads from the `first` of the entry that `index` names. Plain loads and
/// shuffles are several times as fast as gather instructions.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn gather<L: Lanes, const Q: usize, const N: usize>(
    zero: L,
    table: &[Quads<Q>],
    first: usize,
    index: impl Fn(usize) -> usize,
) -> Quads<N, L> {
    let mut quads = [[zero; 4]; N];
    for (at, quad) in quads.iter_mut().enumerate() {
        *quad = zero.transposed(
            #[cfg_attr(optimised, inline(always))]
            |lane| table[index(lane)][first + at],
        );
    }
    quads
}

/// The same lanes in every field.
struct Everywhere<L>(L);

impl<L: Lanes> Source<L> for Everywhere<L> {
    #[cfg_attr(optimised, inline(always))]
    fn field(&self, _: usize) -> L {
        self.0
    }
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn zeroed<L: Lanes, R: Record<L>>(lanes: L) -> R {
    R::read(&Everywhere(lanes.splat(0.0)), 0)
}
