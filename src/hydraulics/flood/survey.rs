//! Keeping each room's links, outlets and vents true to the terrain.

use super::landscape::Kinship;
use super::openings::Openings;
use crate::base::math::IRect;
use crate::fluid::pool::{Hold, Site, Way};
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::{Hydraulics, LinkDef};

impl Hydraulics {
    /// Has the next step look again at the rooms beside which solids or pools have come or gone.
    pub fn note_new_ground(&mut self, editor: &mut FluidEditor) {
        for area in editor.changes.new_ground.drain(..) {
            let near = editor.terrain.pools_in(area.grown(1)).into_iter();
            near.filter(|&pool| editor.pools.table[pool].site.is_surveyed)
                .for_each(|pool| self.unsurveyed.insert(pool));
        }
    }

    pub(in crate::hydraulics) fn survey_those_due(&mut self, editor: &mut FluidEditor) {
        if !self.unsurveyed.is_untouched() {
            Vec::from_iter(self.unsurveyed.iter())
                .into_iter()
                .for_each(|pool| self.survey(pool, editor));
            self.unsurveyed.clear();
        }
    }

    /// Surveys each room that is in or beside `area`, at once.
    pub(super) fn survey_around(&mut self, area: IRect, editor: &mut FluidEditor) {
        editor
            .terrain
            .pools_in(area.grown(1))
            .into_iter()
            .for_each(|pool| self.survey(pool, editor));
    }

    pub(super) fn survey(&mut self, pool: u32, editor: &mut FluidEditor) {
        if !editor.pools.table[pool].site.is_room() {
            return;
        }
        let Openings { mut contacts, outlets, vents } = editor.landscape_of(pool).openings(pool);
        // Painted pools keep the openings that they were cut with, and gain only those into headroom.
        let pools = &editor.pools.table;
        let as_painted = |other: u32| {
            [pool, other]
                .iter()
                .all(|&end| pools[end].site.hold != Hold::Free && !pools[end].site.is_born)
        };
        contacts.retain(|&(other, contact)| {
            let lower = if contact.way == Way::Down { other } else { pool };
            !as_painted(other)
                || contact.gap.height() == 0 && contact.gap.top < pools[lower].shape.rest
        });
        let mut stale = Vec::new();
        for link in self.links.of(pool) {
            let (Some(gap), other) =
                (self.links.table[link].opening, self.links.table[link].def.other_end(pool))
            else {
                continue;
            };
            match contacts.iter().position(|contact| (contact.0, contact.1.gap) == (other, gap)) {
                Some(known) => _ = contacts.remove(known),
                None => stale.extend((!as_painted(other)).then_some(self.links.table.id_at(link))),
            }
        }

        let (site, has_new_links) = (&pools[pool].site, !contacts.is_empty());
        let surveyed = Site {
            is_surveyed: true,
            may_merge: site.may_merge || has_new_links,
            outlets,
            ..*site
        };
        let (has_new_site, has_new_vents) = (surveyed != *site, vents != pools[pool].shape.vents);
        if has_new_site || has_new_vents || has_new_links || !stale.is_empty() {
            self.unsettle(pool);
        }
        stale.into_iter().for_each(|link| _ = self.links.remove(link, editor));
        for (other, contact) in contacts {
            let ends = [pool, other].map(|end| editor.pools.table.id_at(end));
            self.links.add(LinkDef::across(ends, contact.gap), Some(contact.gap));
        }
        if has_new_site {
            *editor.pools.site_mut(pool) = surveyed;
        }
        if has_new_vents {
            editor.pools.set_vents(pool, vents, editor.terrain);
            editor.note_room(pool);
        }
        editor.pools.has_surveyed = true;
        self.find_layers(pool, editor);
    }

    /// Notes whether a pool has a heavier liquid in or against its room.
    fn find_layers(&mut self, pool: u32, editor: &mut FluidEditor) {
        let landscape = editor.landscape_of(pool);
        let mut heavier =
            landscape.terrain.pools_in(landscape.pools.table[pool].shape.bounds.grown(1));
        heavier.retain(|&other| landscape.kinship(other) == Kinship::Heavier);
        if heavier.is_empty() {
            self.layered.remove(pool)
        } else {
            self.layered.insert(pool)
        }
        heavier.into_iter().for_each(|other| self.unsettle(other));
        self.lay_on_heavier(pool, editor);
    }
}
