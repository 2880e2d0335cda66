//! What the explanations of a game come to, in letters. A fact is certain when every explanation within the
//! margin agrees on it.

use std::collections::BTreeMap;

use super::costs::{COSTS, Cost};
use super::course::{Count, Course, Record};
use super::explain::{Beam, Cause, Explanation, Inputs};
use super::kind::{Kind, KindSet};
use super::library::Standing;
use super::log::{PictureId, Sighting};
use super::names::Names;
use super::theory::{ModeTaken, Theory};
use crate::game::{Cell, Family, Move, Position, Preset, Setup, SetupError, Square, Tier, Tile};

/// Each family starts as if it had dropped this often, so that a few drops do not skew the odds.
pub(super) const PRIOR_DROPS: u32 = 12;

#[derive(Clone, Debug)]
pub struct Facts {
    /// The position in view. Its drops are those that are certain if the theory holds.
    pub setup: Setup,
    /// What the counter and the preview show, where they are read.
    pub counter: Option<u32>,
    pub preview: Vec<Option<Tile>>,
    pub count: Count,
    /// Whether the steps go back to neither a counter nor the player's word.
    pub steps_are_assumed: bool,
    pub theory: Theory,
    /// `None` if the user chose the mode.
    pub mode_taken: Option<ModeTaken>,
    /// Whether the drops repeat in a cycle that was given or has been borne out.
    pub is_cycle_confirmed: bool,
    /// Whether every cell and every family is certain, and the drops rest on no cycle that is only supposed.
    pub is_certain: bool,
    /// The first board, with all that has been learnt since.
    pub first: Setup,
    /// The moves made since. They are a guess where one could not be traced.
    pub moves: Vec<Move>,
    pub last: LastChange,
    pub questions: Vec<Question>,
    pub pictures: BTreeMap<PictureId, Verdict>,
    pub unpictured: Vec<Unpictured>,
    /// How often each tile has dropped, where drops do not repeat and some were seen.
    pub odds: Vec<(Tile, u32)>,
}

/// A cell whose kind the rules have shown, and has no picture yet or only poor ones.
#[derive(Clone, Copy, Debug)]
pub struct Unpictured {
    pub square: Square,
    pub tier: Tier,
    /// One of the poor ones.
    pub like: Option<PictureId>,
}

/// What led to the rest in view.
#[derive(Clone, Debug)]
pub struct LastChange {
    /// `None` if nothing did: it is the first board, or the same position again.
    pub record: Option<Record>,
    pub is_a_change: bool,
    /// What it took to explain. 0 if all went as the rules predict.
    pub cost: Cost,
}

/// A kind on the board whose family is a guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub kind: Tile,
    /// The families that it may be of.
    pub families: Vec<Family>,
}

/// What a game has shown of one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `??` if it may be only something on a tile.
    pub name: Cell,
    /// How far the moves have borne it out.
    pub standing: Standing,
    /// Whether the rules have put another kind where it showed.
    pub is_overruled: bool,
}

impl Facts {
    pub(super) fn of(beam: &Beam, inputs: &Inputs) -> Facts {
        let agreed = beam.agreed();
        let names = Names::of(&agreed, beam.best(), &beam.kinds, &inputs.library);
        let course = Course::of(&agreed, beam, inputs, &names);
        let (last, rules) = (course.stages.len() - 1, beam.theory.rules);
        let rest = inputs.rest_at(agreed.last.entry);
        let (cells, unpictured) = cells_in_view(&agreed, beam, inputs);
        let board = course.print(&cells, agreed.last.holes, rest);
        let mode_taken = mode_taken(beam, inputs);
        let mut count = course.stages[last].count;
        let setup = |board, steps: u32, drops| {
            let steps = steps.min(crate::game::MAX_STEPS);
            Setup { unsure: course.unsure_on(&board), board, rules, steps, drops, goal: None }
        };
        let setup_now = setup(board, count.steps, course.drops(&agreed.drops));
        // The modes score a merge differently, and weights go by family.
        let has_guessed_points =
            mode_taken == Some(ModeTaken::KingByDefault) || (rules.is_weighted() && !names.unsure.is_empty());
        count.score_is_estimate |= has_guessed_points && count.score > 0;
        let first = match course.stages.iter().any(|stage| stage.step.cause.is_some()) {
            true => setup(course.board(0), course.opening_steps, course.drops(&beam.opening())),
            false => setup_now.clone(),
        };
        let question = |(&kind, families): (&Kind, &Vec<Family>)| {
            let kind = names.tile(kind).filter(|it| setup_now.unsure.contains(it) && !families.is_empty())?;
            Some(Question { kind, families: families.clone() })
        };
        let seen = beam.kinds.seen_in(rest, inputs.places());
        Facts {
            counter: seen.counter,
            preview: seen.preview.iter().map(|&drop| names.cell(drop).tile()).collect(),
            is_certain: agreed.last.board.iter().all(|cell| cell.len() == 1)
                && setup_now.board.unknown().is_empty()
                && setup_now.unsure.is_empty()
                && agreed.last.cause != Some(Cause::OddDrops)
                && (beam.theory.cycle.is_none() || !rules.refill || beam.is_confirmed()),
            steps_are_assumed: !count.steps_are_sure && !inputs.told.steps_are_given,
            theory: beam.theory,
            is_cycle_confirmed: beam.is_confirmed() && setup_now.drops.fully_known(),
            moves: course.stages.iter().flat_map(|stage| &stage.step.turns).map(|turn| turn.played).collect(),
            last: LastChange {
                record: course.record(last),
                is_a_change: agreed.last.cause.is_some(),
                cost: agreed.last.cost,
            },
            questions: names.unsure.iter().filter_map(question).collect(),
            pictures: verdicts(beam, inputs, &names),
            odds: odds(&agreed, beam, &names),
            setup: setup_now,
            count,
            mode_taken,
            first,
            unpictured,
        }
    }

    /// The game as it stands, with the score so far left out.
    pub fn position(&self) -> Result<Position, SetupError> {
        Position::new(self.setup.clone())
    }

    /// The steps left, if they can be trusted.
    pub fn sure_steps(&self) -> Option<u32> {
        self.count.steps_are_sure.then_some(self.count.steps)
    }

    /// The first board, if all of it and its whole cycle are certain.
    pub fn certain_first(&self) -> Option<Position> {
        let has_cycle = self.is_cycle_confirmed || !self.first.rules.refill;
        Position::new(self.first.clone())
            .ok()
            .filter(|it| has_cycle && it.is_certain() && it.drops_are_known())
    }
}

impl LastChange {
    pub fn cause(&self) -> Option<Cause> {
        self.is_a_change.then(|| self.record.as_ref().map_or(Cause::Surprise, |it| it.cause))
    }

    /// Whether moves are known that give it.
    pub fn is_traced(&self) -> bool {
        self.record.as_ref().is_some_and(|it| !it.turns.is_empty())
    }

    pub fn is_odd(&self) -> bool {
        self.cost > COSTS.margin
    }

    /// Whether it needs more than one weakly read cell, or the counter, to be wrong.
    pub fn is_very_odd(&self) -> bool {
        self.cost >= COSTS.odd_drops
    }
}

/// Where the explanations differ and one of them is what a cell plainly shows, the advice goes by that. Where
/// the rules contradict a picture, neither is taken for a fact.
fn cells_in_view(agreed: &Explanation, beam: &Beam, inputs: &Inputs) -> (Vec<KindSet>, Vec<Unpictured>) {
    let rest = inputs.rest_at(agreed.last.entry);
    let (seen, mut unpictured) = (beam.kinds.seen_in(rest, inputs.places()), Vec::new());
    let in_view = |(cell, (&kinds, &shown)): (usize, (&KindSet, &KindSet))| match kinds.only() {
        Some(kind) if let Some(tier) = kind.tier().filter(|_| !beam.kinds.has_picture(kind)) => {
            let square = beam.shape.square(cell);
            unpictured.extend((rest.cells[cell] != Sighting::Hidden).then_some(Unpictured {
                square,
                tier,
                like: None,
            }));
            kinds
        }
        Some(kind) if kinds.meets(shown) || shown == KindSet::BLOCK || shown.len() > 1 => {
            let is_covered = matches!(rest.cells[cell], Sighting::Covered(_) | Sighting::Card(_));
            let (square, like) = (beam.shape.square(cell), beam.kinds.only_known_from_one_cell(kind, cell));
            let tier = kind.tier().filter(|_| is_covered && like.is_some() && kinds.meets(shown));
            unpictured.extend(tier.map(|tier| Unpictured { square, tier, like }));
            kinds
        }
        // The scenery in a gap can pass for a stone.
        _ if kinds.meets(shown) && rest.cells[cell].bare().is_some() && shown != KindSet::BLOCK => {
            kinds & shown
        }
        _ => KindSet::ANY,
    };
    (agreed.last.board.iter().zip(&seen.cells).enumerate().map(in_view).collect(), unpictured)
}

fn mode_taken(beam: &Beam, inputs: &Inputs) -> Option<ModeTaken> {
    let places = inputs.places();
    let has_preview =
        inputs.log.rests().any(|it| !it.preview.is_empty() && it.places.preview == places.preview);
    let has_many_steps = inputs.log.rests().any(|it| it.counter > Some(Theory::MOST_KING_STEPS));
    inputs.told.mode_is_open.then(|| match beam.theory.rules.preset {
        Preset::King if has_preview => ModeTaken::KingByPreview,
        Preset::King if beam.is_confirmed() => ModeTaken::KingByCycle,
        Preset::King => ModeTaken::KingByDefault,
        Preset::Boss if has_many_steps && !has_preview => ModeTaken::BossBySteps,
        Preset::Boss => ModeTaken::BossByDrops,
        Preset::Sequel => ModeTaken::SequelByLanding,
    })
}

fn verdicts(beam: &Beam, inputs: &Inputs, names: &Names) -> BTreeMap<PictureId, Verdict> {
    let verdict = |(&id, shown): (&PictureId, &super::kinds::Shown)| {
        let since = inputs.log.pictures.get(&id).map_or(0, |it| it.forgotten_at);
        let is_stored = inputs.library.stored().any(|it| it.id == id);
        let is_proved = shown.is_a_kind() && beam.proved.get(&id).is_some_and(|&entry| entry >= since);
        let is_settled = shown.kind == Kind::BLOCK || names.rooted.has(shown.kind);
        // A stored white only claims to be a tile, so it takes a move to confirm it. Others take a link.
        let has_link =
            is_stored && shown.is_a_kind() && beam.explained > 1 && shown.kind.tier() > Some(Tier::White);
        let standing = match (is_proved, is_settled) {
            (_, true) if is_proved || (has_link && !beam.proved.is_empty()) => Standing::Confirmed,
            (true, _) => Standing::Guessed,
            _ => Standing::Unstored,
        };
        let name = if shown.is_a_kind() { names.cell(shown.kind.set()) } else { Cell::Unknown };
        (id, Verdict { name, standing, is_overruled: shown.overruled.is_some() })
    };
    beam.kinds.pictures.iter().map(verdict).collect()
}

fn odds(agreed: &Explanation, beam: &Beam, names: &Names) -> Vec<(Tile, u32)> {
    let mut odds: BTreeMap<Tile, u32> = BTreeMap::new();
    let drawn = agreed.steps().flat_map(|step| &step.drawn).filter(|it| !it.meets(agreed.links.retired));
    drawn.filter_map(|&drop| names.cell(drop).tile()).for_each(|tile| *odds.entry(tile).or_default() += 1);
    if beam.theory.cycle.is_some() || odds.is_empty() {
        return Vec::new();
    }
    let whites = agreed.links.whites(&beam.kinds).kinds().filter_map(|kind| names.tile(kind));
    whites.for_each(|white| *odds.entry(white).or_default() += PRIOR_DROPS);
    odds.into_iter().collect()
}
