//! The course of a game by its likeliest explanation: the boards, the steps and the score, change by change.

use std::collections::BTreeSet;

use super::explain::{Beam, Cause, Explanation, Inputs, Step};
use super::kind::{Cells, KindSet};
use super::log::{Entry, Rest, Statement};
use super::names::Names;
use super::search::Played;
use crate::game::{Board, Cell, Drops, Family, Move, Position, Rules, Setup, Tier, Tile, Turn};

/// The steps and the score at one moment, and how far each is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub steps: u32,
    /// Whether `steps` goes back to a counter that was read, or to the player's word.
    pub steps_are_sure: bool,
    /// What the counter shows, while the player's steps are used in its place.
    pub overruled_counter: Option<u32>,
    pub score: u64,
    pub score_is_estimate: bool,
}

/// One change of the board, as the journal has it.
#[derive(Clone, Debug)]
pub struct Record {
    pub before: Setup,
    pub score_before: u64,
    /// The move advised, and the final score that it was to lead to.
    pub hint: Option<(Move, u64)>,
    pub cause: Cause,
    /// What was played, as far as is known.
    pub turns: Vec<Turn>,
    pub seen: Board,
    pub after: Count,
}

/// A step with all that is known of it by now.
pub struct Stage<'a> {
    pub step: &'a Step,
    rest: &'a Rest,
    board: Vec<KindSet>,
    /// Once the player's statements about it are taken in.
    pub count: Count,
    pub spent: u32,
}

pub struct Course<'a> {
    pub stages: Vec<Stage<'a>>,
    /// The steps of the first board.
    pub opening_steps: u32,
    beam: &'a Beam,
    inputs: &'a Inputs,
    names: &'a Names,
}

impl<'a> Course<'a> {
    pub fn of(agreed: &'a Explanation, beam: &'a Beam, inputs: &'a Inputs, names: &'a Names) -> Course<'a> {
        let count = Count {
            steps: inputs.told.steps,
            steps_are_sure: false,
            overruled_counter: None,
            score: 0,
            score_is_estimate: false,
        };
        let (mut stages, mut later) = (Vec::<Stage>::new(), None::<Vec<KindSet>>);
        for step in agreed.steps() {
            // A tile that was unread is known from the start once a later board shows it.
            let board =
                later.take().filter(|it| it.len() == step.board.len()).unwrap_or_else(|| step.board.clone());
            let mut before = step.before.clone();
            for (source, &kinds) in
                step.sources.iter().zip(&board).filter_map(|(source, it)| Some((usize::from((*source)?), it)))
            {
                before[source] = if before[source].meets(kinds) { before[source] & kinds } else { kinds };
            }
            later = Some(before);
            stages.push(Stage { step, rest: inputs.rest_at(step.entry), board, count, spent: 0 });
        }
        stages.reverse();
        let mut course = Course { stages, opening_steps: inputs.told.steps, beam, inputs, names };
        course.keep_count(count);
        course
    }

    fn keep_count(&mut self, mut count: Count) {
        let (Inputs { log, told, .. }, places) = (self.inputs, self.inputs.places());
        let counter_of = |rest: &Rest| rest.counter.filter(|_| rest.places.counter == places.counter);
        let (mut spent_in_all, mut opening, mut is_stated) = (0, None, Vec::new());
        let mut is_overruled = false;
        for index in 0..self.stages.len() {
            let Stage { step, rest, .. } = self.stages[index];
            let counted =
                index.checked_sub(1).and_then(|it| counter_of(self.stages[it].rest)).zip(counter_of(rest));
            let counted = counted.map(|(before, now)| before.saturating_sub(now));
            let points = match step.cause {
                Some(_)
                    if step.turns.is_empty()
                        && (counted != Some(0) || step.cause != Some(Cause::Surprise)) =>
                {
                    estimated_points(&self.board(index - 1), &self.board(index), &self.beam.theory.rules)
                }
                _ => step.turns.iter().map(|turn| self.points(turn)).sum(),
            };
            let spent = match step.cause {
                // A skill is free, and is told from a move by nothing having merged.
                Some(_) if step.turns.is_empty() => counted.unwrap_or(u32::from(points > 0)),
                _ => step.turns.iter().filter(|turn| !turn.is_free).count() as u32,
            };
            if count.steps == 0 && step.cause.is_some() {
                // The count ran out and the game did not.
                (count.steps, count.steps_are_sure, is_overruled) = (told.steps + spent, false, false);
            }
            spent_in_all += spent;
            (count.steps, count.score) = (count.steps.saturating_sub(spent), count.score + points);
            count.steps_are_sure &= step.cause.is_none_or(|cause| cause == Cause::Move);
            count.score_is_estimate = step.is_estimate;
            opening = opening.or(counter_of(rest).map(|counter| counter + spent_in_all));
            if let Some(counter) = counter_of(rest).filter(|_| !is_overruled) {
                (count.steps, count.steps_are_sure) = (counter, true);
            }
            let until = self.stages.get(index + 1).map_or(log.entries.len(), |next| next.step.entry);
            let mut has_score = is_stated.last() == Some(&true);
            for entry in &log.entries[step.entry..until] {
                match **entry {
                    Entry::Statement(Statement::Steps(steps)) => {
                        is_overruled = counter_of(rest).is_some_and(|counter| counter != steps);
                        (count.steps, count.steps_are_sure) = (steps, true);
                    }
                    Entry::Statement(Statement::Score(score) | Statement::Estimate(score)) => {
                        (count.score, has_score) = (score, true);
                    }
                    Entry::Precedent(ref precedent) if !count.steps_are_sure => {
                        count.steps = precedent.steps.unwrap_or(count.steps);
                    }
                    _ => {}
                }
            }
            is_stated.push(has_score);
            count.overruled_counter =
                counter_of(rest).filter(|&counter| is_overruled && counter != count.steps);
            (self.stages[index].count, self.stages[index].spent) = (count, spent);
        }
        self.opening_steps = opening.unwrap_or(count.steps + spent_in_all);
        // Merges leave badges and high tiers, and moves leave fewer steps.
        let first = self.board(0);
        let is_fresh = first.tiles().all(|(square, _)| first.bonus(square) == 0)
            && match opening {
                Some(steps) => steps >= log.opening_steps || steps == told.steps,
                None => told.steps_are_given || first.tiles().all(|(_, tile)| tile.tier <= Tier::Green),
            };
        for (stage, is_stated) in self.stages.iter_mut().zip(is_stated) {
            stage.count.score_is_estimate |= !(is_stated || is_fresh || log.opening_steps == 0);
        }
    }

    fn points(&self, turn: &Played) -> u64 {
        let rules = &self.beam.theory.rules;
        let tile = |kinds: KindSet| {
            let any = || Some(Tile { family: Family::FIRST, tier: kinds.first()?.tier()? });
            self.names.cell(kinds).tile().or_else(any)
        };
        let merged = turn
            .merges
            .iter()
            .filter_map(|&(kind, tiles)| Some(rules.region_points(tile(kind.set())?, tiles.into())));
        merged
            .chain(turn.dragged.and_then(|(kinds, badge)| Some(rules.drag_points(tile(kinds)?, badge))))
            .sum()
    }

    pub fn board(&self, stage: usize) -> Board {
        let Stage { step, rest, board, .. } = &self.stages[stage];
        self.print(board, step.holes, rest)
    }

    pub fn print(&self, cells: &[KindSet], holes: Cells, rest: &Rest) -> Board {
        let size = self.beam.shape.size;
        let mut board = Board::from_fn(size, |_| Cell::Unknown);
        for (index, square) in size.squares().enumerate() {
            match self.names.cell(cells[index]) {
                Cell::Stone if holes.has(index) => board.put(square, Cell::Hole, 0),
                cell => board.put(square, cell, cell.tile().map_or(0, |_| rest.badges[index])),
            }
        }
        board
    }

    pub fn drops(&self, drops: &[KindSet]) -> Drops {
        let listed = drops.iter().map(|&drop| self.names.cell(drop).tile());
        match self.beam.theory.cycle {
            Some(_) => Drops::repeating(listed),
            None => Drops::once(listed).with_cycle(0),
        }
    }

    /// The kinds on `board` whose family is a guess.
    pub fn unsure_on(&self, board: &Board) -> BTreeSet<Tile> {
        let unsure = self.names.unsure.keys().filter_map(|&kind| self.names.tile(kind));
        unsure.filter(|&tile| board.tiles().any(|(_, other)| other == tile)).collect()
    }

    /// `None` for a stage in which the board did not change, or stood in a match by the present names.
    pub fn record(&self, stage: usize) -> Option<Record> {
        let (Stage { step, rest, .. }, count) =
            (&self.stages[stage], self.stages[stage.checked_sub(1)?].count);
        let cause = step.cause?;
        // A move is judged by what was known when it was made.
        let known = match rest.advised.as_ref().is_some_and(|it| it.knew_drops) {
            true => step.drops_before.clone(),
            false => self.beam.kinds.seen_in(self.stages[stage - 1].rest, self.inputs.places()).preview,
        };
        let board = self.board(stage - 1);
        let before = Setup {
            rules: self.beam.theory.rules,
            steps: count.steps.min(crate::game::MAX_STEPS),
            drops: self.drops(&known).with_cycle(self.beam.theory.cycle.unwrap_or(0)),
            ..Setup::new(board)
        };
        let drawn = Drops::once(step.drawn.iter().map(|&drop| self.names.cell(drop).tile()));
        let mut position =
            Position::new(Setup { drops: drawn, steps: crate::game::MAX_STEPS, ..before.clone() }).ok()?;
        let turns: Option<Vec<Turn>> =
            step.turns.iter().map(|turn| position.play(turn.played).ok()).collect();
        // What the player says later of the same board belongs to this change too.
        let last = (stage..self.stages.len())
            .take_while(|&it| it == stage || self.stages[it].step.cause.is_none())
            .last()?;
        Some(Record {
            before,
            score_before: count.score,
            hint: rest.advised.as_ref().and_then(|it| Some((it.moves.first()?.0, count.score + it.gain))),
            cause: if turns.is_none() { Cause::Untraced } else { cause },
            turns: turns.unwrap_or_default(),
            seen: self.board(last),
            after: self.stages[last].count,
        })
    }
}

/// The points of a change that could not be retraced, from the tiles that appeared and left. Every merge is
/// taken to be of three.
fn estimated_points(before: &Board, after: &Board, rules: &Rules) -> u64 {
    let count = |board: &Board, tile| board.tiles().filter(|&(_, other)| other == tile).count() as i64;
    let mut points = 0;
    for &family in before.families().union(&after.families()) {
        let mut merges = 0;
        for pair in Tier::ALL.windows(2).rev() {
            let (source, product) = (pair[0], Tile { family, tier: pair[1] });
            let made = count(after, product) - count(before, product) + 3 * merges;
            if made < 0 && rules.drag && rules.drag_is_free(product.tier) {
                points += made.unsigned_abs() * rules.drag_points(product, 0);
            }
            merges = made.max(0);
            points += merges as u64 * rules.region_points(Tile { family, tier: source }, 3);
        }
    }
    points
}
