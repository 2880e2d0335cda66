//! Playing packed moves while counting what they do for a goal, and guessing how near it is.

use crate::game::{Aim, Goal, Tier};
use crate::solver::packed::{Action, Bits, Engine, MERGING_TIERS, Queue, State, Taken, mix};
use crate::solver::task::Task;

/// What a wanted tile of each tier is worth on the board. A merge of three must gain, so each tier is
/// worth four of the one below.
const WORTH: [f32; 5] = [1.0, 4.0, 16.0, 64.0, 256.0];
/// A collected tile is worth this many on the board, so that collecting beats keeping.
const COLLECTED: f32 = 2.5;
/// The share of a tile's worth for two of its kind that a third would complete, and for having that
/// third. Together they stay under the gain of the merge itself, which is one tile's worth.
const LINED_UP: f32 = 0.2;
const READY: f32 = 0.4;
/// The chance that an unknown drop is of a given family, of the usual four.
const UNKNOWN_DROP: f32 = 0.25;
/// More tiles than any goal wants.
const PLENTY: u32 = 1 << 20;

/// A game on its way to the goal.
#[derive(Clone, Copy)]
pub(super) struct Node<B: Bits> {
    pub state: State<B>,
    /// How many are still wanted of each of the goal's kinds.
    left: [u16; Goal::MAX_KINDS],
    pub steps: u16,
}

impl<B: Bits> Node<B> {
    pub fn is_reached(&self) -> bool {
        self.left == [0; Goal::MAX_KINDS]
    }

    /// Equal for equal boards with as much left to do, whatever their steps and scores.
    pub fn hash(&self) -> u64 {
        let word = |counts: &[u16]| counts.iter().fold(0, |word, &count| word << 16 | u64::from(count));
        self.left.chunks(4).fold(self.state.hash(), |hash, counts| mix(hash ^ word(counts)))
    }
}

/// What to make of a drop that is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unknowns {
    /// Nothing counts once one has come in, so a plan that is found is certain.
    EndThePlan,
    /// They match nothing, so a plan that is found is only likely.
    StayInert,
}

/// A family that the goal names, and that is in play.
struct WantedFamily {
    number: usize,
    /// By tier: where that kind's count is in a node, if the goal names it.
    places: [Option<usize>; 5],
    /// By tier: whether that kind may drop in.
    drops: [bool; 5],
}

pub(super) struct Tracker<'a, B: Bits> {
    pub task: &'a Task<'a, B>,
    pub root: Node<B>,
    aim: Aim,
    unknowns: Unknowns,
    families: Vec<WantedFamily>,
    /// Whether the goal wants a family that is neither on the board nor among the known drops.
    pub lacks_a_family: bool,
    /// The tiles of a known kind at the start. While the board refills, only a `??` makes them fewer.
    known_tiles: u32,
}

impl<'a, B: Bits> Tracker<'a, B> {
    pub fn new(task: &'a Task<'a, B>, goal: Goal, unknowns: Unknowns) -> Self {
        let Task { engine, position, .. } = task;
        let (mut left, mut families, mut lacks_a_family) =
            ([0; Goal::MAX_KINDS], Vec::<WantedFamily>::new(), false);
        for (place, (tile, count)) in goal.wanted().enumerate() {
            left[place] = count;
            let Some(number) = engine.families.iter().position(|&family| family == tile.family) else {
                lacks_a_family |= count > 0;
                continue;
            };
            // The goal lists a family's kinds together.
            if families.last().is_none_or(|family| family.number != number) {
                let may_drop = |tier: Tier| {
                    let mut listed = position.drops().listed().flatten();
                    let is_listed = listed.any(|drop| (drop.family, drop.tier) == (tile.family, tier));
                    position.rules().refill && (is_listed || !position.drops_are_known())
                };
                families.push(WantedFamily { number, places: [None; 5], drops: Tier::ALL.map(may_drop) });
            }
            let last = families.len() - 1;
            families[last].places[tile.tier.index()] = Some(place);
        }
        Tracker {
            task,
            root: Node { state: task.root, left, steps: position.steps() as u16 },
            aim: goal.aim(),
            unknowns,
            families,
            lacks_a_family,
            known_tiles: engine.movable(&task.root).count(),
        }
    }

    fn engine(&self) -> &'a Engine<B> {
        &self.task.engine
    }

    /// Whether an unknown drop has come in.
    #[inline(always)]
    pub fn has_unknown(&self, state: &State<B>) -> bool {
        self.engine().rules.refill && self.engine().movable(state).count() < self.known_tiles
    }

    #[inline(always)]
    fn has_ended(&self, state: &State<B>) -> bool {
        self.unknowns == Unknowns::EndThePlan && self.has_unknown(state)
    }

    /// `node` after a legal action, and how many tiles dropped in.
    pub fn play(&self, node: &Node<B>, action: Action, queue: &Queue) -> (Node<B>, u32) {
        let Node { mut state, mut left, steps } = *node;
        let steps = steps - u16::from(!self.engine().is_free(&state, action));
        let dropped = self.engine().play_observed(
            &mut state,
            action,
            queue,
            #[inline(always)]
            |state, taken| self.count(state, taken, &mut left),
        );
        if self.aim == Aim::Make {
            // A tile that dropped in and stayed counts as one that was seen leaving.
            self.count(&state, Taken::Dragged(self.engine().slots), &mut left);
        }
        (Node { state, left, steps }, dropped)
    }

    #[inline(always)]
    fn count(&self, state: &State<B>, taken: Taken<B>, left: &mut [u16; Goal::MAX_KINDS]) {
        if self.has_ended(state) {
            return;
        }
        let (Taken::Dragged(cells) | Taken::Merged(cells)) = taken;
        let makes = self.aim == Aim::Make && matches!(taken, Taken::Merged(_));
        let tiers = self.engine().tiers(state);
        for family in &self.families {
            let cells = cells & state.family(family.number);
            for (tier, place) in family.places.iter().enumerate() {
                let Some(place) = *place else { continue };
                let below = if makes && tier > 0 { tiers[tier - 1] } else { B::NONE };
                left[place] = left[place].saturating_sub((cells & (tiers[tier] | below)).count() as u16);
            }
        }
    }

    /// False only if no moves from `node` can reach the goal: it has no step, or too few tiles to merge.
    pub fn may_reach(&self, node: &Node<B>) -> bool {
        if node.steps == 0 || self.lacks_a_family || self.has_ended(&node.state) {
            return false;
        }
        let tiers = self.engine().tiers(&node.state);
        self.families.iter().all(|family| {
            let (own, mut available) = (node.state.family(family.number), 0);
            (0..tiers.len()).all(|tier| {
                let dropping = if family.drops[tier] { PLENTY } else { 0 };
                available = available / 3 + (own & tiers[tier]).count() + dropping;
                family.places[tier].is_none_or(|place| available >= u32::from(node.left[place]))
            })
        })
    }

    /// Shows `visit` each kind that the goal wants, or that must be merged to make one: its tiles, its
    /// tier's index, how many of it are still to be collected, and how many are of use.
    #[inline(always)]
    fn each_useful_kind(&self, node: &Node<B>, mut visit: impl FnMut(B, usize, u32, u32)) {
        let tiers = self.engine().tiers(&node.state);
        for family in &self.families {
            let (own, mut lacking) = (node.state.family(family.number), 0);
            for tier in (0..tiers.len()).rev() {
                let left = family.places[tier].map_or(0, |place| u32::from(node.left[place]));
                let (tiles, useful) = (own & tiers[tier], left.max(3 * lacking));
                if useful > 0 {
                    visit(tiles, tier, left, useful);
                }
                lacking = useful.saturating_sub(tiles.count());
            }
        }
    }

    /// Higher for a node that seems nearer to the goal, and 0 once it is reached.
    pub fn nearness(&self, node: &Node<B>) -> f32 {
        let (engine, mut nearness) = (self.engine(), 0.0);
        engine.cpu.run_scalar(
            #[inline(always)]
            |_| {
                let open = engine.movable(&node.state);
                let unknown =
                    if engine.rules.refill { self.known_tiles.saturating_sub(open.count()) } else { 0 };
                self.each_useful_kind(
                    node,
                    #[inline(always)]
                    |tiles, tier, left, useful| {
                        let expected = if tier == 0 { UNKNOWN_DROP * unknown as f32 } else { 0.0 };
                        let mut worth = (tiles.count() as f32 + expected).min(useful as f32);
                        if tier < MERGING_TIERS && engine.completing(tiles, open).any() {
                            worth += if tiles.count() >= 3 { LINED_UP + READY } else { LINED_UP };
                        }
                        nearness += WORTH[tier] * (worth - COLLECTED * left as f32);
                    },
                );
            },
        );
        nearness
    }

    /// Appends the moves that take tiles off the board. No other can be the last of a shortest plan.
    pub fn taking_moves(&self, node: &Node<B>, actions: &mut Vec<Action>) {
        self.engine().matching_swaps(&node.state, actions);
        self.engine().free_drags(&node.state, actions);
        self.engine().paid_drags(&node.state, actions);
    }

    /// Appends those, and the swaps that bring useful tiles together; failing all that, any move.
    pub fn likely_moves(&self, node: &Node<B>, actions: &mut Vec<Action>) {
        let (engine, before) = (self.engine(), actions.len());
        self.taking_moves(node, actions);
        self.each_useful_kind(node, |tiles, tier, _, _| {
            if tier < MERGING_TIERS {
                engine.pairing_swaps(tiles, engine.movable(&node.state), actions);
            }
        });
        if actions.len() == before {
            engine.all_swaps(&node.state, actions);
        }
    }

    pub fn all_moves(&self, node: &Node<B>, actions: &mut Vec<Action>) {
        self.engine().all_swaps(&node.state, actions);
        self.engine().free_drags(&node.state, actions);
        self.engine().paid_drags(&node.state, actions);
    }
}

/// The moves that lead to kept nodes, each with the link of the one before it.
#[derive(Default)]
pub(super) struct Trail(Vec<(u32, Action)>);

impl Trail {
    /// The root's link.
    pub const START: u32 = u32::MAX;

    /// Returns the link of the node that `action` leads to.
    pub fn push(&mut self, parent: u32, action: Action) -> u32 {
        self.0.push((parent, action));
        self.0.len() as u32 - 1
    }

    pub fn actions_to(&self, link: u32) -> Vec<Action> {
        let earlier = |link: u32| self.0.get(link as usize).copied();
        let backwards = std::iter::successors(earlier(link), |&(link, _)| earlier(link));
        let mut actions: Vec<Action> = backwards.map(|(_, action)| action).collect();
        actions.reverse();
        actions
    }
}
