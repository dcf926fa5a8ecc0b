//! An upright body against solids.
//!
//! Every test compares the body's centre with a solid grown by the body's half size. A body that
//! was stopped is then exactly on that outline, and never inside it by a rounding error.

use crate::base::limits::SPEED;
use crate::base::math::{IRect, Rect, Xy};
use crate::base::simd::Lanes;
use crate::fluid::nearby::Nearby;

pub(super) const FRICTION: f32 = 0.5;

/// How far a body's centre can go from `at`.
pub(crate) trait Clearance<L: Lanes> {
    /// To the left, and to the right.
    fn across(&self, at: Xy<L>) -> [L; 2];
    /// Up, and down.
    fn down(&self, at: Xy<L>) -> [L; 2];
}

/// A box that is walled all round.
#[rustfmt::skip]
impl<L: Lanes> Clearance<L> for Rect<L> {
    #[inline(always)] fn across(&self, _: Xy<L>) -> [L; 2] { [self.left, self.right] }
    #[inline(always)] fn down(&self, _: Xy<L>) -> [L; 2] { [self.top, self.bottom] }
}

/// The solids near a body of this `half` size, and the edge of the world.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub nearby: &'a Nearby,
    pub half: Xy,
}

impl Obstacles<'_> {
    fn outlines(&self) -> impl Iterator<Item = Rect> {
        self.nearby.solids.iter().map(|solid| solid.grown(self.half))
    }

    pub fn buries(&self, centre: Xy) -> bool {
        self.outlines().any(|solid| solid.surrounds(centre))
    }
}

/// Narrows `limits` to the side of `near..far` that `at` is on.
fn narrowed([low, high]: [f32; 2], at: f32, [near, far]: [f32; 2]) -> [f32; 2] {
    [
        if far <= at { low.at_least(far) } else { low },
        if at <= near { high.at_most(near) } else { high },
    ]
}

impl Clearance<f32> for Obstacles<'_> {
    fn across(&self, at: Xy) -> [f32; 2] {
        let level = self.outlines().filter(|solid| solid.top < at.y && at.y < solid.bottom);
        let world = self.nearby.origin.rect(IRect::WORLD).across(at);
        level.fold(world, |limits, solid| narrowed(limits, at.x, solid.across(at)))
    }

    fn down(&self, at: Xy) -> [f32; 2] {
        let in_line = self.outlines().filter(|solid| solid.left < at.x && at.x < solid.right);
        let world = self.nearby.origin.rect(IRect::WORLD).down(at);
        in_line.fold(world, |limits, solid| narrowed(limits, at.y, solid.down(at)))
    }
}

/// Within the speed limit, and zero rather than on its way to subnormal.
#[inline(always)]
pub(super) fn tidy<L: Lanes>(speed: L) -> L {
    speed.within(-SPEED, SPEED).only(speed.splat(1e-6).less_eq(speed.abs()))
}

#[derive(Clone, Copy)]
pub(crate) struct Slid<L: Lanes = f32> {
    /// Where it would be if nothing had stopped it.
    pub target: Xy<L>,
    pub position: Xy<L>,
    pub velocity: Xy<L>,
    pub is_grounded: L::Mask,
}

/// Moves a body across and then down, for `dt`. If it `scrapes`, a floor that it presses on slows
/// it by Coulomb's law: |Δv.x| ≤ μ v.y.
#[inline(always)]
pub(crate) fn slide<L: Lanes>(
    clearance: &impl Clearance<L>,
    [from, velocity]: [Xy<L>; 2],
    scrapes: bool,
    dt: f32,
) -> Slid<L> {
    let (mut across, down) = (tidy(velocity.x), tidy(velocity.y));
    if scrapes {
        let presses = clearance.down(from)[1].less_eq(from.y) & down.is_positive();
        let grip = (down * FRICTION).only(presses);
        across = across - across.between(-grip, grip) + 0.0;
    }
    let target = from + Xy::new(across, down).scaled(dt);
    let [left, right] = clearance.across(from);
    let x = target.x.between(left, right);
    let [top, bottom] = clearance.down(Xy::new(x, from.y));
    let y = target.y.between(top, bottom);
    let across = across.only(left.less_eq(target.x) & target.x.less_eq(right));
    let down = down.only(top.less_eq(target.y) & target.y.less_eq(bottom));
    // Adding zero makes −0 into +0, whichever of two equal limits was met.
    let position = Xy::new(x + 0.0, y + 0.0);
    Slid { target, position, velocity: Xy::new(across, down), is_grounded: bottom.less_eq(y) }
}
