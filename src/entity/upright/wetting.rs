//! How much of an upright box or circle lies in a set of flat-topped pieces of liquid.

use glam::Vec2;

use crate::entity::body::Body;
use crate::entity::float::{Hold, wet_share};
use crate::math::{Rect, disc_share};
use crate::pool::{Nearby, Piece, Waters};
use crate::simd::Lanes;

/// An upright box, or the disc inside a square, at some place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outline {
    pub centre: Vec2,
    pub half: Vec2,
    pub round: bool,
}

impl Outline {
    pub fn of(body: &Body, centre: Vec2) -> Self {
        Self { centre, half: body.half, round: body.traits.round }
    }

    pub fn touches(&self, piece: &Piece) -> bool {
        piece.rect.grown(self.half).surrounds(self.centre)
    }

    /// The share of it that is in these pieces.
    pub fn immersion<'a>(&self, pieces: impl Iterator<Item = &'a Piece> + Clone) -> f32 {
        let touched = pieces.filter(|piece| self.touches(piece));
        match self.sole_surface(touched.clone()) {
            Some(piece) => wet_share(piece.rect.top, self.centre.y, self.half.y, self.round),
            None => touched.fold(0.0, |sum, piece| sum + self.share_in(piece.rect)).at_most(1.0),
        }
    }

    /// The share of it inside `rect`. For a disc cut both ways this is a product of two exact
    /// shares, which still adds up to the whole over any division.
    fn share_in(&self, rect: Rect) -> f32 {
        let beyond = |edge: f32, centre: f32, half: f32| {
            let share = ((centre - edge) / (2.0 * half) + 0.5).within(0.0, 1.0);
            if self.round { disc_share(share) } else { share }
        };
        let (across, down) =
            (|x| beyond(x, self.centre.x, self.half.x), |y| beyond(y, self.centre.y, self.half.y));
        ((across(rect.left) - across(rect.right)) * (down(rect.top) - down(rect.bottom)))
            .at_least(0.0)
    }

    /// The first of `touched`, if together they are one pool that spans the whole width, reaches
    /// below, and has one top. The vector path handles just this case.
    fn sole_surface<'a>(&self, mut touched: impl Iterator<Item = &'a Piece>) -> Option<&'a Piece> {
        let (Vec2 { x, y }, half) = (self.centre, self.half);
        let covers = |piece: &Piece| piece.rect.top + half.y <= y;
        let deep_enough = |piece: &Piece| y <= piece.rect.bottom - half.y;
        let first =
            touched.next().filter(|first| first.rect.left + half.x <= x && deep_enough(first))?;
        let right = touched.try_fold(first.rect.right, |right, piece| {
            let level = piece.rect.top == first.rect.top || covers(piece) && covers(first);
            let continues = piece.pool == first.pool && piece.rect.left == right;
            (continues && level && deep_enough(piece)).then_some(piece.rect.right)
        })?;
        (x <= right - half.x).then_some(first)
    }
}

/// How the liquid holds `body` when it is at `centre`, or `None` if it is dry.
pub(in crate::entity) fn hold(
    waters: &Waters<'_>,
    nearby: &Nearby,
    body: &Body,
    centre: Vec2,
) -> Option<Hold<f32>> {
    let outline = Outline::of(body, centre);
    let touched = lifting(nearby, body).filter(|piece| outline.touches(piece));
    let hold_of = |piece: &Piece, share| hold_in(waters, nearby, body, centre, piece, share);
    if let Some(piece) = outline.sole_surface(touched.clone()) {
        return Some(hold_of(
            piece,
            wet_share(piece.rect.top, centre.y, body.half.y, outline.round),
        ));
    }
    let (mut share, mut lift, mut drag, mut flow) = (0.0, 0.0, 0.0, Vec2::ZERO);
    for piece in touched {
        let part = hold_of(piece, outline.share_in(piece.rect));
        share += part.share;
        lift += part.share / part.density;
        drag += part.share * part.drag;
        flow += part.share * Vec2::from(part.flow);
    }
    (share > 1e-9).then(|| {
        let (density, drag, flow) = (share / lift, drag / share, (flow / share).into());
        // Rounding must not leave a seam's two shares just short of the whole.
        let share = if share > 0.9999 { 1.0 } else { share };
        Hold { share, reach: share, density, drag, flow }
    })
}

/// The hold of the nearest liquid under a dry body, so that it can slow in time to land on it.
pub(super) fn hold_below(
    waters: &Waters<'_>,
    nearby: &Nearby,
    body: &Body,
    centre: Vec2,
) -> Option<Hold<f32>> {
    let below = lifting(nearby, body).filter(|piece| {
        let rect = piece.rect.grown(body.half);
        rect.left < centre.x && centre.x < rect.right && centre.y <= rect.top
    });
    let piece = below.min_by(|a, b| a.rect.top.total_cmp(&b.rect.top))?;
    let reach = (centre.y + body.half.y - piece.rect.top) / (2.0 * body.half.y);
    Some(Hold { reach, ..hold_in(waters, nearby, body, centre, piece, 0.0) })
}

/// The pieces that can lift `body`.
pub(super) fn lifting<'a>(
    nearby: &'a Nearby,
    body: &Body,
) -> impl Iterator<Item = &'a Piece> + Clone + use<'a> {
    let floats = body.traits.buoyancy > 0.0;
    nearby.pieces.iter().filter(move |piece| floats && piece.buoyancy)
}

fn hold_in(
    waters: &Waters<'_>,
    nearby: &Nearby,
    body: &Body,
    centre: Vec2,
    piece: &Piece,
    share: f32,
) -> Hold<f32> {
    let (density, drag) = body.traits.in_liquid(waters.liquid(piece.liquid));
    let wet_top = piece.rect.top.at_least(centre.y - body.half.y);
    let point = Vec2::new(centre.x, 0.5 * (wet_top + centre.y + body.half.y));
    let flow = waters.velocity(piece, nearby.origin, point, piece.orbit).into();
    Hold { share, reach: share, density, drag, flow }
}
