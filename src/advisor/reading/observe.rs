//! What a picture of a board shows, cell by cell, before anything is concluded from it.

use std::collections::BTreeMap;

use image::RgbImage;

use crate::follow::{
    Library, Named, Observation, Picture, PictureId, Places, Rest, Sighting, Spelt, Unpictured,
};
use crate::game::{Cell, Square, Tier, Tile};
use crate::vision::{
    Covers, Found, Layout, Mask, NewKind, Reader, Reading, Rect, Region, Slots, Stage, Survey, Template,
    Templates, look_alikes,
};

/// With this many pictures on probation, those that may be only covers are no longer worth matching.
const MOST_ON_PROBATION: usize = 48;
/// A place is stored in these parts of the board's side.
const PARTS: f32 = 10_000.0;

/// A picture of a board at rest.
#[derive(Clone, Copy)]
pub struct Screen<'a> {
    pub picture: &'a RgbImage,
    pub found: &'a Found,
    /// What is known to lie on each cell.
    pub covers: &'a [Mask],
    /// The unread cells that do not hold still for long enough to take a picture of.
    pub restless: &'a [Square],
}

pub struct Observed {
    pub observation: Observation,
    pub library: Library,
    /// With the pictures that are new, which have no names yet.
    pub templates: Templates,
    pub reading: Reading,
    /// The cells that show no card, nor anything of a known tile.
    pub blank: Vec<Square>,
    /// Whether the tiles are this game's cards, as far as that was looked into.
    pub has_cards: bool,
}

impl Screen<'_> {
    pub fn read(&self, reader: &Reader) -> Reading {
        reader.read_under(Covers { known: self.covers, ..Covers::ANY }, self.picture, self.found)
    }

    /// `reading` is what `reader` makes of it. The cells
    /// `made` are pictured whatever they pass for. `earlier` are pictures that the game has had, and that are taken up again if they fit.
    pub fn observe(
        &self,
        reader: &Reader,
        reading: &Reading,
        stage: Stage,
        made: &[Unpictured],
        earlier: &Templates,
    ) -> Observed {
        let known = reader.templates().reading(reading.is_builtin);
        let needs_survey = !made.is_empty()
            || reading
                .board
                .cells()
                .any(|(at, cell)| cell == Cell::Unknown || reading.evidence_at(at).may_be_another)
            || !crate::game::regions(&reading.board).is_empty();
        let survey = needs_survey.then(|| Survey::of(self.picture, reading, known));
        if let Some(spoilt) = survey.as_ref().and_then(Survey::spoilt_picture) {
            let mut without = reader.clone();
            without.templates_mut().remove(&spoilt.file);
            return self.observe(&without, &self.read(&without), stage, made, earlier);
        }
        let mut new = survey.as_ref().map_or(Vec::new(), |survey| survey.new_kinds(stage));
        new.retain(|kind| kind.squares.iter().any(|square| !self.restless.contains(square)));
        let mut second_looks: Vec<(PictureId, Template)> = Vec::new();
        for (&Unpictured { square, tier, like }, survey) in made.iter().zip(survey.iter().cycle()) {
            new.retain(|kind| !kind.squares.contains(&square));
            let look = survey.look(square);
            if let Some(twin) = like.and_then(|id| reader.templates().get(id.0)) {
                if second_looks.iter().all(|(id, _)| id.0 != twin.id) {
                    second_looks.push((
                        PictureId(twin.id),
                        Template::on_probation(twin.cell, look.picture().clone()),
                    ));
                }
            } else if !new
                .iter()
                .any(|kind| kind.tier == Some(tier) && !kind.is_doubtful && kind.looks[0].same_tile(look))
            {
                new.push(NewKind {
                    looks: vec![look.clone()],
                    squares: vec![square],
                    tier: Some(tier),
                    is_doubtful: false,
                    is_a_look_alike: false,
                });
            }
        }
        // The built-in tiles name all of a board or none, so nothing can be added to them.
        let blocks = new.iter().filter(|it| reading.is_builtin && it.tier.is_none() && !it.is_doubtful);
        let blocks: Vec<Square> = blocks.flat_map(|it| it.squares.clone()).collect();
        let has_room = known.iter().filter(|it| it.on_probation).count() < MOST_ON_PROBATION;
        new.retain(|kind| !reading.is_builtin && (has_room || !kind.is_doubtful));

        let (mut templates, mut pictures) = (reader.templates().clone(), BTreeMap::new());
        let (mut doubtful, sure): (Vec<NewKind>, Vec<NewKind>) =
            new.into_iter().partition(|kind| kind.is_doubtful);
        // The matcher tells kinds apart by their names, so each new one has a letter of its own for now.
        for (kind, family) in sure.iter().zip(reader.templates().unused_families()) {
            let name = kind.tier.map_or(Cell::Stone, |tier| Cell::Tile(Tile { family, tier }));
            let mut first = None;
            for look in &kind.looks {
                let had = earlier.naming_clearly(look).into_iter().find_map(|id| earlier.get(id));
                let template =
                    Template::on_probation(name, had.map_or(look.picture(), |it| &it.picture).clone());
                pictures.insert(PictureId(template.id), Picture { same_as: first, ..Picture::of(name) });
                first = first.or(Some(PictureId(template.id)));
                templates.insert(template);
            }
        }
        for (twin, template) in &second_looks {
            pictures.insert(
                PictureId(template.id),
                Picture { same_as: Some(*twin), ..Picture::of(template.cell) },
            );
            templates.insert(template.clone());
        }
        let reading = if sure.is_empty() && second_looks.is_empty() {
            reading.clone()
        } else {
            self.read(&Reader::new(templates.clone(), reader.layout().clone()))
        };
        let (in_use, size) = (templates.reading(reading.is_builtin), reading.board.size());
        let card = |square| survey.as_ref().and_then(|survey| survey.card(square));
        let sighting = |square| {
            if blocks.contains(&square) {
                Sighting::NoCard
            } else {
                sighting(&reading, in_use, square, card(square))
            }
        };
        let mut cells: Vec<Sighting> = size.squares().map(sighting).collect();
        let picture_of =
            |tile: Tile| in_use.iter().find(|it| it.cell == Cell::Tile(tile)).map(|it| PictureId(it.id));
        let preview: Vec<_> = reading.drops.iter().flatten().map(|drop| drop.and_then(picture_of)).collect();
        for &id in cells.iter().flat_map(Sighting::pictures).chain(preview.iter().flatten()) {
            let named = in_use.iter().find(|it| it.id == id.0 && it.cell != Cell::Unknown);
            named.into_iter().for_each(|it| _ = pictures.entry(id).or_insert(Picture::of(it.cell)));
        }
        let is_new = |it: &Template| reader.templates().get(it.id).is_none();
        for mut kind in look_alikes(self.picture, &reading, in_use, is_new).into_iter().filter(|_| has_room) {
            // What is known to lie on a cell accounts for its look.
            let is_covered = |at: &Square| self.covers.get(size.index(*at)).is_some_and(|it| it.count() > 0);
            let is_doubted =
                |at: &Square| doubtful.iter().any(|it| it.is_a_look_alike && it.squares.contains(at));
            kind.squares.retain(|at| !is_covered(at) && !is_doubted(at));
            doubtful.push(kind);
        }
        for kind in doubtful {
            let is_open = |at: &Square| {
                kind.is_a_look_alike
                    || reading.board[*at] == Cell::Unknown
                    || reading.evidence_at(*at).may_be_another
            };
            let squares: Vec<usize> =
                kind.squares.iter().filter(|at| is_open(at)).map(|&at| size.index(at)).collect();
            let or_else = match squares.first().map(|&cell| &cells[cell]) {
                Some(Sighting::Clear(id)) if kind.is_a_look_alike => Sighting::Covered(vec![*id]),
                Some(sighting) if sighting.bare().is_none() => sighting.clone(),
                _ => continue,
            };
            let template = Template::on_probation(Cell::Unknown, kind.looks[0].picture().clone());
            let (id, tier) = (PictureId(template.id), kind.tier.map(Tier::number));
            pictures.insert(id, Picture { tier, or_else: Some(or_else), ..Picture::of(Cell::Unknown) });
            squares.into_iter().for_each(|cell| cells[cell] = Sighting::Exact(id));
            templates.insert(template);
        }
        let is_blank = |&(square, cell): &(Square, Cell)| match cell {
            Cell::Unknown => reading.evidence_at(square).glimpse.is_none() && card(square).is_none(),
            cell => cell.tile().is_none(),
        };
        let rest = Rest {
            size: Spelt(size),
            cells,
            badges: size.squares().map(|square| reading.board.bonus(square)).collect(),
            holes: reading.board.cells().filter(|it| it.1 == Cell::Hole).map(|it| size.index(it.0)).collect(),
            counter: reading.steps,
            preview,
            places: places(reader.layout()),
            advised: None,
        };
        let named = |it: &Template| {
            let is_new = !reading.is_builtin && reader.templates().get(it.id).is_none();
            Named { name: if is_new { Cell::Unknown } else { it.cell }, ..super::tiles::named(it) }
        };
        Observed {
            observation: Observation { rest, pictures },
            library: Library(templates.reading(reading.is_builtin).iter().map(named).collect()),
            blank: reading.board.cells().filter(is_blank).map(|(square, _)| square).collect(),
            has_cards: survey.is_none_or(|survey| survey.has_cards),
            templates,
            reading,
        }
    }
}

fn sighting(reading: &Reading, templates: &[Template], square: Square, card: Option<Tier>) -> Sighting {
    let (evidence, id) = (reading.evidence_at(square), |template: usize| PictureId(templates[template].id));
    // A picture with no name shows a cover, and says nothing of a cell that it fits only in part.
    let is_named = |template: &usize| templates[*template].cell != Cell::Unknown;
    let claims: Vec<usize> = evidence.claims.iter().copied().filter(is_named).collect();
    let is_between = claims.iter().any(|&other| templates[other].cell != templates[claims[0]].cell);
    match evidence.template {
        Some(template) if evidence.is_clear() && evidence.is_nearly_exact => Sighting::Exact(id(template)),
        Some(template) if evidence.is_clear() => Sighting::Clear(id(template)),
        Some(template) if is_named(&template) => Sighting::Covered(vec![id(template)]),
        _ if reading.board[square] == Cell::Hole => Sighting::NoCard,
        _ if is_between || (!claims.is_empty() && claims.len() < evidence.claims.len()) => {
            Sighting::Covered(claims.into_iter().map(id).collect())
        }
        _ => card.map_or(Sighting::Hidden, Sighting::Card),
    }
}

pub fn places(layout: &Layout) -> Places {
    let parts = |region: Region| <[f32; 4]>::from(region.0).map(|side| (side * PARTS).round() as i32);
    let [x, y, w, h] = parts(layout.preview);
    let slots = layout.slots.map_or([0; 2], |slots| [slots.count as i32, slots.reversed.into()]);
    Places { counter: parts(layout.counter), preview: [x, y, w, h, slots[0], slots[1]] }
}

/// `layout` with the counter and the preview where a game was last read, unless the player has marked them.
pub fn layout_at(
    Places { counter, preview: [x, y, w, h, count, reversed] }: Places,
    layout: &Layout,
) -> Layout {
    let region = |parts: [i32; 4]| Region(Rect::from(parts.map(|part| part as f32 / PARTS)));
    let (mut found, usual) = (layout.clone(), places(layout));
    if !layout.counter_is_marked && counter != usual.counter {
        found.counter = region(counter);
    }
    if !layout.preview_is_marked && [x, y, w, h] != usual.preview[..4] {
        found.preview = region([x, y, w, h]);
        found.slots =
            (1..=12).contains(&count).then_some(Slots { count: count as usize, reversed: reversed != 0 });
    }
    found
}
