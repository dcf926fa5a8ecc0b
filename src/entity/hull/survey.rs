//! Gathers the liquid, solids and surface around a batch of hulls, so that the swell under all of
//! them can be worked out a vector at a time.

use std::ops::Range;

use glam::Vec2;

use super::contact::Contact;
use super::raft::Rafts;
use super::shape::HullShape;
use super::soak::{Bath, Pose, Sample, Sampled, sample_points};
use crate::entity::body::Traits;
use crate::math::Rect;
use crate::pool::{Nearby, Waters};
use crate::ripple::Moment;
use crate::simd::Engine;
use crate::swell::Heave;

/// One hull's share of a [`HullScratch`].
#[derive(Debug, Clone, Default)]
pub(super) struct Surveyed {
    pieces: Range<usize>,
    pub solids: Range<usize>,
    /// Its lane, if it is a raft. It then has no pieces or solids.
    pub raft: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct HullScratch {
    pieces: Vec<Sampled>,
    pub(super) solids: Vec<Rect>,
    samples: Vec<Sample>,
    /// For each sample, its x as the swell takes it.
    xs: Vec<i32>,
    heaves: Vec<Heave<f32>>,
    /// Runs of samples that are in one pool.
    runs: Vec<(u32, Range<usize>)>,
    pub(super) surveyed: Vec<Surveyed>,
    pub(super) rafts: Option<Box<Rafts>>,
    pub(super) contacts: Vec<Contact>,
}

impl HullScratch {
    pub(super) fn clear(&mut self) {
        self.pieces.clear();
        self.solids.clear();
        self.samples.clear();
        self.xs.clear();
        self.runs.clear();
        self.surveyed.clear();
        self.rafts.iter_mut().for_each(|rafts| rafts.clear());
    }

    /// Takes what is in `nearby`, and reads the ripples under a hull that is to be at `pose`.
    #[inline]
    pub(super) fn add(
        &mut self,
        shape: &HullShape,
        pose: &Pose,
        nearby: &Nearby,
        waters: &Waters<'_>,
    ) {
        let (first_piece, first_solid) = (self.pieces.len(), self.solids.len());
        for piece in &nearby.pieces {
            let sampled = self.pieces[first_piece..]
                .iter()
                .find(|(other, _)| other.free && other.pool == piece.pool);
            let samples = sampled.map_or(self.samples.len(), |sampled| sampled.1);
            self.pieces.push((*piece, samples));
            if piece.free && samples == self.samples.len() {
                let surface = waters.surface(piece.pool, nearby.origin);
                for member in &shape.members {
                    sample_points(member, pose.axis, |x| {
                        let x = pose.position.x + x;
                        let point = Vec2::new(x, surface.level + surface.ripple(Moment::Now, x));
                        self.samples.push(Sample { point, orbit: Vec2::ZERO });
                        self.xs.push(surface.units(x));
                    });
                }
                match self.runs.last_mut() {
                    Some((pool, run)) if *pool == piece.pool => run.end += shape.samples,
                    _ => self.runs.push((piece.pool, samples..self.samples.len())),
                }
            }
        }
        self.solids.extend(&nearby.solids);
        // Contacts are solved in turn, so their order must not depend on the grid's.
        let corners =
            |rect: &Rect| [rect.top, rect.left, rect.right, rect.bottom].map(f32::to_bits);
        self.solids[first_solid..].sort_unstable_by_key(corners);
        self.surveyed.push(Surveyed {
            pieces: first_piece..self.pieces.len(),
            solids: first_solid..self.solids.len(),
            raft: None,
        });
    }

    pub(super) fn add_raft(&mut self, add: impl FnOnce(&mut Rafts) -> usize) {
        let raft = Some(add(self.rafts.get_or_insert_default()));
        self.surveyed.push(Surveyed { raft, ..Surveyed::default() });
    }

    /// Soaks the rafts, and adds the swell to every sample.
    pub(super) fn heave(&mut self, waters: &Waters<'_>, engine: Engine) {
        self.rafts.iter_mut().for_each(|rafts| rafts.soak_all(waters, engine));
        for (pool, run) in &self.runs {
            let Some(waves) = waters.waves(*pool) else { continue };
            self.heaves.resize(run.len(), Heave::default());
            waves.over_each(engine, &self.xs[run.clone()], &mut self.heaves);
            for (sample, heave) in self.samples[run.clone()].iter_mut().zip(&self.heaves) {
                sample.point.y += heave.offset;
                sample.orbit = heave.velocity.into();
            }
        }
    }

    pub(super) fn pieces(&self, turn: usize) -> &[Sampled] {
        &self.pieces[self.surveyed[turn].pieces.clone()]
    }

    /// The liquid around the hull that was added `turn`th.
    pub(super) fn bath<'a>(
        &'a self,
        turn: usize,
        shape: &'a HullShape,
        traits: &'a Traits,
        waters: &'a Waters<'a>,
    ) -> Bath<'a> {
        Bath { shape, traits, waters, pieces: self.pieces(turn), samples: &self.samples }
    }
}
