//! The kinds of one game: which pictures show each, and what a rest then says of every cell.

use std::collections::{BTreeMap, BTreeSet};

use super::costs::{COSTS, Cost};
use super::kind::{Cells, Kind, KindSet};
use super::library::{Library, Standing};
use super::log::{Log, PictureId, Places, Rest, Sighting};
use crate::game::{Cell, Family, Tier, Tile};

/// One thing in this many cells is a tile: no cover shows one picture in so many.
const COMMON: usize = 3;
/// In mid-game, one mark may be put on this many tiles at once.
const MARKED: usize = 4;
/// What shows no card, and has not changed over this many rests, is a stone or a hole.
const LASTING: usize = 4;

#[derive(Clone, Debug)]
pub struct Kinds {
    pub pictures: BTreeMap<PictureId, Shown>,
    /// The numbers that are handed out.
    pub known: KindSet,
    /// Those that a cell or a preview has shown beyond doubt.
    pub seen: KindSet,
    /// The kinds whose family's letter is confirmed. Two letters are two families.
    pub letters: BTreeMap<Kind, Family>,
    /// The kinds that stored pictures, or the drops that were told, have by name.
    by_name: BTreeMap<Tile, Kind>,
    /// If the moves have contradicted the stored names: the pictures that they did it with.
    misnamed: Option<BTreeSet<PictureId>>,
}

/// What a game has shown of one picture.
#[derive(Clone, Debug)]
pub struct Shown {
    pub kind: Kind,
    or_else: Option<Sighting>,
    /// Where it has ever been, and in how many rests.
    cells: Cells,
    rests: usize,
    /// Whether the first board lacked it.
    came_later: bool,
    /// Whether it is stored and confirmed.
    is_confirmed: bool,
    /// Whether it has turned up in another cell than at first. A cover stays where it is.
    pub has_moved: bool,
    /// Once the rules have put another kind where it showed: the cells in which they have, with that kind.
    pub overruled: Option<Vec<(usize, KindSet)>>,
}

/// A rest in terms of kinds.
#[derive(Clone, Debug)]
pub struct Seen {
    /// What each cell may be at no cost, and the cost of its being anything else.
    pub cells: Vec<KindSet>,
    pub trust: Vec<Cost>,
    pub counter: Option<u32>,
    pub preview: Vec<KindSet>,
}

impl Kinds {
    /// All that `log` shows.
    pub fn of(log: &Log, library: &Library, misnamed: Option<BTreeSet<PictureId>>) -> Kinds {
        let (pictures, known, seen, letters, by_name) = Default::default();
        let mut kinds = Kinds { pictures, known, seen, letters, by_name, misnamed };
        log.rests().for_each(|rest| kinds.take_in(rest, log, library));
        kinds
    }

    pub fn doubts_names(&self) -> bool {
        self.misnamed.is_some()
    }

    pub fn misnamed(&self) -> BTreeSet<PictureId> {
        self.misnamed.clone().unwrap_or_default()
    }

    /// The pictures that may be only something on a tile.
    pub fn in_doubt(&self) -> BTreeSet<PictureId> {
        self.pictures.iter().filter(|(_, shown)| !shown.is_a_kind()).map(|(&id, _)| id).collect()
    }

    pub fn take_in(&mut self, rest: &Rest, log: &Log, library: &Library) {
        let previewed = rest.preview.iter().flatten();
        for &id in rest.cells.iter().flat_map(Sighting::pictures).chain(previewed) {
            self.admit(id, log, library);
        }
        for (&id, shown) in &mut self.pictures {
            let cells: Cells =
                (0..rest.cells.len()).filter(|&at| rest.cells[at].bare() == Some(id)).collect();
            shown.has_moved |= shown.rests > 0 && cells.0 & !shown.cells.0 != 0;
            shown.cells.0 |= cells.0;
            shown.rests += usize::from(cells.len() > 0);
        }
        let Seen { cells, preview, .. } = self.seen_in(rest, rest.places);
        let sure = cells.into_iter().chain(preview).filter(|set| set.only().is_some());
        self.seen = (self.seen | sure.collect()) - KindSet::BLOCK;
    }

    fn admit(&mut self, id: PictureId, log: &Log, library: &Library) -> Option<Kind> {
        if let Some(shown) = self.pictures.get(&id) {
            return Some(shown.kind);
        }
        let is_set_apart = self.misnamed.as_ref().is_some_and(|ids| ids.contains(&id));
        let stored = library.stored().find(|it| it.id == id);
        let noted = log.pictures.get(&id);
        let tier =
            stored.map_or(noted.and_then(|it| Tier::numbered(it.tier?)), |it| Some(it.name.tile()?.tier));
        // It is entered before its twin is looked up, in case a damaged log has the two point at each other.
        let or_else = noted.filter(|_| stored.is_none()).and_then(|it| it.or_else.clone());
        let (cells, rests, has_moved, overruled) = Default::default();
        self.pictures.insert(
            id,
            Shown {
                kind: Kind::BLOCK,
                came_later: !self.seen.is_empty(),
                is_confirmed: stored.is_some_and(|it| it.standing == Standing::Confirmed),
                or_else,
                cells,
                rests,
                has_moved,
                overruled,
            },
        );
        let kind = match (stored.map(|it| it.name), noted.and_then(|it| it.same_as), tier) {
            (Some(Cell::Tile(tile)), ..) if !is_set_apart => self.named(tile, log, library),
            (None, Some(twin), _) => self.admit(twin, log, library),
            (.., Some(tier)) => self.new_kind(tier),
            _ => (stored.is_some() || noted.is_some()).then_some(Kind::BLOCK),
        };
        let mut shown = self.pictures.remove(&id)?;
        shown.kind = kind?;
        let rivals = shown.or_else.as_ref().map_or(Vec::new(), |it| it.pictures().to_vec());
        self.pictures.insert(id, shown);
        rivals.into_iter().for_each(|rival| _ = self.admit(rival, log, library));
        kind
    }

    /// The kind that the stored pictures of this name show. The confirmed ones of its family come with it.
    pub fn named(&mut self, tile: Tile, log: &Log, library: &Library) -> Option<Kind> {
        if let Some(&kind) = self.by_name.get(&tile) {
            return Some(kind);
        }
        // A picture that this game has stored or renamed keeps the kind that it had.
        let is_stored = library.stored().any(|it| it.name == Cell::Tile(tile));
        let namesakes = || {
            library
                .0
                .iter()
                .filter(|it| it.name == Cell::Tile(tile) && is_stored == (it.standing > Standing::Unstored))
        };
        let has_kind = |kind: &Kind| *kind != Kind::BLOCK && !self.doubts_names();
        let earlier = namesakes().filter_map(|it| Some(self.pictures.get(&it.id)?.kind)).find(has_kind);
        let kind = earlier.or_else(|| self.new_kind(tile.tier))?;
        self.by_name.insert(tile, kind);
        let is_confirmed = namesakes().any(|it| it.standing == Standing::Confirmed);
        if (is_confirmed || namesakes().next().is_none())
            && (tile.tier == Tier::White || !self.doubts_names())
        {
            self.letters.insert(kind, tile.family);
        }
        let is_kin = |name: Cell, standing| {
            name == Cell::Tile(tile)
                || (standing == Standing::Confirmed && name.tile().is_some_and(|it| it.family == tile.family))
        };
        for kin in library.stored().filter(|it| is_kin(it.name, it.standing)) {
            self.admit(kin.id, log, library);
        }
        Some(kind)
    }

    /// The names in the library have changed by what this game has shown.
    pub fn note_renaming(&mut self) {
        self.by_name.retain(|_, kind| self.letters.contains_key(kind));
    }

    /// `None` if the tier is full, but for the numbers that merges need for kinds not seen yet.
    fn new_kind(&mut self, tier: Tier) -> Option<Kind> {
        let free = KindSet::of_tier(tier) - self.known;
        let kind = free.first().filter(|_| free.len() > COMMON)?;
        self.known = self.known | kind.set();
        Some(kind)
    }

    /// The kinds that confirmed names put in one family with `kind`, itself included.
    pub fn namesakes(&self, kind: Kind) -> KindSet {
        let Some(letter) = self.letters.get(&kind) else { return kind.set() };
        self.letters.iter().filter(|(_, other)| *other == letter).map(|(kin, _)| kin.set()).collect()
    }

    pub fn lettered(&self) -> KindSet {
        self.letters.keys().map(|kind| kind.set()).collect()
    }

    /// Whether this is one kind that has never moved, and that nobody has vouched for.
    pub fn may_be_a_stone(&self, kinds: KindSet) -> bool {
        kinds.only().is_some_and(|kind| {
            !self.letters.contains_key(&kind)
                && self.pictures.values().all(|it| it.kind != kind || !it.has_moved)
        })
    }

    /// A picture of `kind`, if it has few and none has been seen bare but in the cell that it was cut from, which is not `but`.
    /// Something that lies on that cell may be part of them.
    pub fn only_known_from_one_cell(&self, kind: Kind, but: usize) -> Option<PictureId> {
        let own = || self.pictures.iter().filter(|(_, it)| it.kind == kind && it.is_a_kind());
        let is_poor = own().count() < COMMON
            && own().all(|(_, it)| !it.is_confirmed && it.cells.len() == 1 && !it.cells.has(but));
        own().next().map(|(&id, _)| id).filter(|_| is_poor && kind != Kind::BLOCK)
    }

    /// The stored pictures of each kind in play that has several. They may be of two kinds.
    pub fn sharing_a_name(&self, library: &Library) -> Vec<BTreeSet<PictureId>> {
        let shown = |kind: Kind| {
            let is_of_kind =
                |id: &PictureId| self.pictures.get(id).is_some_and(|it| it.kind == kind && it.rests > 0);
            library.stored().map(|it| it.id).filter(is_of_kind).collect::<BTreeSet<_>>()
        };
        self.seen.kinds().map(shown).filter(|ids| ids.len() > 1).collect()
    }

    pub fn has_picture(&self, kind: Kind) -> bool {
        self.pictures.values().any(|shown| shown.kind == kind && shown.is_a_kind())
    }

    pub fn seen_in(&self, rest: &Rest, trusted: Places) -> Seen {
        let (cells, trust) = rest.cells.iter().map(|cell| self.weigh(cell)).unzip();
        let drop = |id: &Option<PictureId>| match id {
            Some(id) => self.weigh(&Sighting::Covered(vec![*id])).0,
            None => KindSet::ANY,
        };
        let preview = rest.preview.iter().filter(|_| rest.places.preview == trusted.preview);
        Seen {
            cells,
            trust,
            counter: rest.counter.filter(|_| rest.places.counter == trusted.counter),
            preview: preview.map(drop).collect(),
        }
    }

    fn weigh(&self, sighting: &Sighting) -> (KindSet, Cost) {
        let (kinds, trust) = match sighting {
            Sighting::Exact(id) | Sighting::Clear(id) => match self.pictures.get(id) {
                Some(shown) if shown.is_a_kind() => {
                    let is_proved = shown.is_confirmed || shown.has_moved || shown.cells.len() >= COMMON;
                    let is_firm =
                        is_proved && shown.kind != Kind::BLOCK && matches!(sighting, Sighting::Exact(_));
                    (shown.kind.set(), if is_firm { COSTS.proved } else { COSTS.unproved })
                }
                Some(shown) => {
                    // On a first board nothing shows how many families there are.
                    let may_be_a_family = !shown.came_later && shown.kind.tier() == Some(Tier::White);
                    let is_candidate =
                        shown.overruled.is_none() && (may_be_a_family || !self.is_full(shown.kind));
                    let own = if is_candidate { shown.kind.set() } else { KindSet::NONE };
                    (own | self.without(shown), COSTS.covered)
                }
                None => (KindSet::ANY, 0),
            },
            Sighting::Covered(ids) => {
                let shown = ids.iter().filter_map(|id| self.pictures.get(id));
                (
                    shown.map(|it| if it.is_a_kind() { it.kind.set() } else { self.without(it) }).collect(),
                    COSTS.covered,
                )
            }
            Sighting::Card(tier) => (KindSet::of_tier(*tier), COSTS.covered),
            Sighting::NoCard => (KindSet::BLOCK, COSTS.covered),
            Sighting::Hidden => (KindSet::ANY, 0),
        };
        (if kinds.is_empty() { KindSet::ANY } else { kinds }, trust)
    }

    /// What a cell with this picture may be if the picture is no kind of its own.
    fn without(&self, shown: &Shown) -> KindSet {
        match &shown.or_else {
            Some(Sighting::Card(tier)) => KindSet::of_tier(*tier),
            Some(Sighting::Covered(ids)) => {
                let like: KindSet =
                    ids.iter().filter_map(|id| Some(self.pictures.get(id)?.kind.set())).collect();
                let holds = shown.overruled.iter().flatten().all(|(_, by_rules)| by_rules.meets(like));
                if holds { like } else { KindSet::ANY }
            }
            _ => KindSet::ANY,
        }
    }

    /// Whether the tier of `kind` has one for every family without it.
    pub fn is_full(&self, kind: Kind) -> bool {
        let count = |tier: Tier| ((self.seen - kind.set()) & KindSet::of_tier(tier)).len();
        match kind.tier() {
            None => false,
            Some(Tier::White) => Tier::ALL[1..].iter().all(|&tier| count(tier) <= count(Tier::White)),
            Some(tier) => count(tier) >= count(Tier::White),
        }
    }
}

impl Shown {
    /// Whether a cell that shows it is its kind, and not perhaps something on another.
    pub fn is_a_kind(&self) -> bool {
        self.overruled.is_none() && (self.or_else.is_none() || self.is_borne_out())
    }

    pub fn is_borne_out(&self) -> bool {
        match self.kind {
            Kind::BLOCK if self.or_else.is_some() => self.rests >= LASTING,
            Kind::BLOCK => self.is_confirmed || self.cells.len() > 1,
            _ if self.is_confirmed => true,
            _ if self.came_later && self.or_else.is_some() => self.has_moved || self.cells.len() > MARKED,
            _ => self.has_moved || self.cells.len() >= COMMON,
        }
    }

    /// Whether its cell passed for this picture with something on it.
    pub fn passes_for(&self, other: PictureId) -> bool {
        self.or_else.as_ref().is_some_and(|it| it.pictures() == [other])
    }

    /// The rules have shown what it is a picture of.
    pub fn settle(&mut self, kind: Kind) {
        (self.kind, self.or_else, self.overruled) = (kind, None, None);
    }
}
