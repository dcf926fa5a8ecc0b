//! Values by id.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rayon::prelude::*;

use super::buffer::push_gently;
use super::codec::{Decode, Decoder, Encode, Encoder, require};
use super::description::EXISTS;
use super::encoder::Label;
use super::id::Id;
use super::{Error, Result};

#[derive(Debug, Clone, Copy)]
struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

/// Values by id. The free list is state: it decides which id comes next.
#[derive(Debug)]
pub(crate) struct Table<I, T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    id: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), id: PhantomData }
    }
}

reusing_clone!(Table<I, T: Clone> { slots, free, id });

impl<I: Id, T> Table<I, T> {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest index ever handed out.
    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.free[..])
    }

    /// The id that the next insertion will get.
    pub fn next_id(&self) -> I {
        self.free.last().map_or(I::new(self.slots.len() as u32, 0), |&index| self.id_at(index))
    }

    pub fn insert(&mut self, value: T) -> I {
        let id = self.next_id();
        match self.free.pop() {
            Some(index) => self.slots[index as usize].value = Some(value),
            None => push_gently(&mut self.slots, Slot { generation: 0, value: Some(value) }),
        }
        id
    }

    pub fn remove(&mut self, id: I) -> Result<T> {
        let (index, generation) = id.parts();
        let slot = self.slots.get_mut(index as usize).filter(|slot| slot.generation == generation);
        let slot = slot.ok_or_else(|| stale(id))?;
        let value = slot.value.take().ok_or_else(|| stale(id))?;
        slot.generation = generation.wrapping_add(1);
        self.free.push(index);
        Ok(value)
    }

    pub fn get(&self, id: I) -> Result<&T> {
        let (index, generation) = id.parts();
        let slot = self.slots.get(index as usize).filter(|slot| slot.generation == generation);
        slot.and_then(|slot| slot.value.as_ref()).ok_or_else(|| stale(id))
    }

    pub fn get_mut(&mut self, id: I) -> Result<&mut T> {
        self.get(id)?;
        Ok(&mut self[id.parts().0])
    }

    /// Asks for an entry to be brought into cache.
    pub fn fetch(&self, index: u32) {
        crate::base::simd::prefetch(&self.slots, index as usize);
    }

    pub fn has(&self, index: u32) -> bool {
        self.slots.get(index as usize).is_some_and(|slot| slot.value.is_some())
    }

    pub fn id_at(&self, index: u32) -> I {
        I::new(index, self.slots[index as usize].generation)
    }

    /// Living entries, in index order.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| {
            Some((I::new(index, slot.generation), slot.value.as_ref()?))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.slots.iter_mut().zip(0..).filter_map(|(slot, index)| {
            Some((I::new(index, slot.generation), slot.value.as_mut()?))
        })
    }

    pub fn par_iter_mut(&mut self) -> impl ParallelIterator<Item = (I, &mut T)>
    where
        I: Send,
        T: Send,
    {
        self.slots.par_iter_mut().enumerate().filter_map(|(index, slot)| {
            Some((I::new(index as u32, slot.generation), slot.value.as_mut()?))
        })
    }

    /// Writes the table with each value in the form that `encode` gives it.
    pub fn encode_with<E: Encoder>(&self, out: &mut E, mut encode: impl FnMut(u32, &T, &mut E)) {
        out.count(self.slots.len());
        for (slot, index) in self.slots.iter().zip(0..) {
            out.thing::<I>(index, |out| {
                out.field("generation", &slot.generation);
                out.field(EXISTS, &slot.value.is_some());
                if let Some(value) = &slot.value {
                    encode(index, value, out);
                }
            });
        }
        out.nest(Label::Field("free"), |out| out.field(I::KIND, &self.free));
    }

    /// Reads what [`encode_with`](Self::encode_with) wrote.
    pub fn decode_with(
        input: &mut Decoder,
        mut decode: impl FnMut(I, &mut Decoder<'_>) -> Result<T>,
    ) -> Result<Self> {
        let (mut slots, mut empty) = (Vec::new(), Vec::new());
        for index in 0..u32::decode(input)? {
            let (generation, living) = <(u32, bool)>::decode(input)?;
            let value = living.then(|| decode(I::new(index, generation), input)).transpose()?;
            slots.push(Slot { generation, value });
            empty.extend((!living).then_some(index));
        }
        let free = Vec::<u32>::decode(input)?;
        let mut listed = free.clone();
        listed.sort_unstable();
        require(listed == empty, "a wrong list of free ids")?;
        Ok(Self { slots, free, id: PhantomData })
    }
}

fn stale<I: Id>(id: I) -> Error {
    Error::Stale { kind: I::KIND, index: id.parts().0 }
}

/// By index, for references that the world itself keeps alive.
impl<I, T> Index<u32> for Table<I, T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.slots[index as usize].value.as_ref().expect("the index is of a living entry")
    }
}

impl<I, T> IndexMut<u32> for Table<I, T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.slots[index as usize].value.as_mut().expect("the index is of a living entry")
    }
}

impl<I: Id, T: Encode> Encode for Table<I, T> {
    fn encode(&self, out: &mut impl Encoder) {
        self.encode_with(out, |_, value, out| value.encode(out));
    }
}

impl<I: Id, T: Decode> Decode for Table<I, T> {
    fn decode(input: &mut Decoder) -> Result<Self> {
        Self::decode_with(input, |_, input| T::decode(input))
    }
}
