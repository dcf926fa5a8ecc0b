//! What lies along the outline of a room: rock, other rooms, or bare air.

use super::landscape::{Barrier, Landscape};
use super::room::{Stretch, without};
use crate::base::math::IRect;
use crate::fluid::pool::{Hold, Outlet, Shape, Way};

#[derive(Debug, Default)]
pub(super) struct Openings {
    /// Each with the pool beyond it.
    pub contacts: Vec<(u32, Outlet)>,
    pub outlets: Vec<Outlet>,
    pub vents: Vec<Stretch>,
}

/// Each side of each span, and the parts of its top and bottom that no other span has.
fn outline(shape: &Shape) -> impl Iterator<Item = Outlet> {
    (0..shape.spans.len()).flat_map(|at| {
        let area = shape.spans[at].area;
        let past = |other: usize, way: Way, y: i32| {
            let (line, other) =
                (IRect { top: y, bottom: y, ..area }, shape.spans.get(other).map(|span| span.area));
            let [left, right] = other.map_or([area.right; 2], |other| [other.left, other.right]);
            [IRect { right: left, ..line }, IRect { left: right, ..line }]
                .map(|gap| Outlet { way, gap })
        };
        let sides = [(Way::Left, area.left), (Way::Right, area.right)]
            .map(|(way, x)| Outlet { way, gap: IRect { left: x, right: x, ..area } });
        [sides, past(at + 1, Way::Down, area.bottom), past(at.wrapping_sub(1), Way::Up, area.top)]
            .into_iter()
            .flatten()
    })
}

impl Outlet {
    fn is_upright(self) -> bool {
        matches!(self.way, Way::Left | Way::Right)
    }

    /// How far `area` reaches along it.
    fn along(self, area: IRect) -> Stretch {
        if self.is_upright() { [area.top, area.bottom] } else { [area.left, area.right] }
    }

    fn part(self, [from, to]: Stretch) -> Self {
        let gap = if self.is_upright() {
            IRect { top: from, bottom: to, ..self.gap }
        } else {
            IRect { left: from, right: to, ..self.gap }
        };
        Self { gap, ..self }
    }

    /// Takes in the `next`, if that carries on from it or overlaps it.
    fn absorb(&mut self, next: Self) -> bool {
        let touches = self.way == next.way
            && self.part([0; 2]) == next.part([0; 2])
            && self.along(next.gap)[0] <= self.along(self.gap)[1];
        self.gap = if touches { self.gap.union(next.gap) } else { self.gap };
        touches
    }

    fn order(self) -> (Self, Stretch) {
        (self.part([0; 2]), self.along(self.gap))
    }
}

impl Landscape<'_> {
    pub(super) fn openings(&self, pool: u32) -> Openings {
        let (record, mut found) = (&self.pools.table[pool], Openings::default());
        for edge in outline(&record.shape).filter(|edge| !edge.beyond().is_empty()) {
            let is_top = edge.way == Way::Up && edge.gap.top == record.shape.bounds.top;
            for part in self.sort_out(edge, pool, &mut found.contacts) {
                if is_top {
                    found.vents.push(part);
                } else {
                    found.outlets.push(edge.part(part));
                }
            }
        }
        found.contacts.sort_unstable_by_key(|&(pool, contact)| (pool, contact.order()));
        found.contacts.dedup_by(|next, last| last.0 == next.0 && last.1.absorb(next.1));
        found.outlets.sort_unstable_by_key(|outlet| outlet.order());
        found.outlets.dedup_by(|next, last| last.absorb(*next));
        let lets_out = |&outlet: &Outlet| {
            self.hold == Hold::Free && !record.site.is_fenced(outlet) || self.is_hole(outlet)
        };
        found.outlets.retain(|outlet| outlet.beyond().is_sound() && lets_out(outlet));
        found
    }

    /// Adds the contacts along one `edge` of a pool, and returns its bare parts.
    fn sort_out(&self, edge: Outlet, own: u32, contacts: &mut Vec<(u32, Outlet)>) -> Vec<Stretch> {
        let (beyond, whole) = (edge.beyond(), edge.along(edge.gap));
        // Rock that was added inside a room plugs a gap as well as rock outside it.
        let both_sides = edge.part([whole[0] + 1, whole[1] - 1]).gap.grown(1);
        let (mut taken, mut rooms) = (Vec::new(), Vec::new());
        self.barriers(both_sides, |found, barrier| match barrier {
            Barrier::Room(pool) => rooms.extend(
                (pool != own && found.overlaps(beyond)).then_some((pool, edge.along(found))),
            ),
            Barrier::Rock | Barrier::Channel(_) => taken.push(edge.along(found)),
            Barrier::Bank => taken.extend(found.overlaps(beyond).then_some(edge.along(found))),
        });
        for &(pool, [from, to]) in &rooms {
            let open = without([from.max(whole[0]), to.min(whole[1])], &mut taken);
            contacts.extend(open.into_iter().map(|part| (pool, edge.part(part))));
        }
        taken.extend(rooms.into_iter().map(|room| room.1));
        without(whole, &mut taken)
    }

    /// Whether it is in a floor, with rock at both ends.
    pub(super) fn is_hole(&self, Outlet { way, gap }: Outlet) -> bool {
        way == Way::Down
            && [gap.left - 1, gap.right].into_iter().all(|x| self.is_rock([x, gap.bottom]))
    }
}
