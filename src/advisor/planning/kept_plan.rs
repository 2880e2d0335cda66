//! Leading a player through a kept plan: knowing its board under any letters, and noticing when the
//! game leaves it.

use std::sync::Arc;

use crate::advisor::effect::{Effects, Save};
use crate::advisor::event::{Misfit, Notice};
use crate::advisor::plan_entry::PlanEntry;
use crate::follow::{Cause, Facts, Follower, GameSettings};
use crate::game::{Board, Cell, Goal, Move, Plan, Position, Renaming, Rules, Setup, Tile};

/// The kept plans, and where the game stands in one of them.
pub struct KeptPlanGuide {
    plans: Arc<[PlanEntry]>,
    progress: Option<Progress>,
    /// Whether the screen has contradicted a plan, after which this game takes up none.
    is_contradicted: bool,
    has_taken_one_up: bool,
}

struct Progress {
    moves: Vec<Move>,
    /// Before each move and after the last, in the plan's own letters.
    positions: Vec<Position>,
    /// How many of the moves have been played.
    played: usize,
    /// False after a slip. Other moves may yet lead back to one of the positions.
    is_followed: bool,
}

impl KeptPlanGuide {
    pub fn new(plans: Arc<[PlanEntry]>) -> KeptPlanGuide {
        KeptPlanGuide { plans, progress: None, is_contradicted: false, has_taken_one_up: false }
    }

    /// Returns whether one of the new plans has been taken up. The others have had their turn.
    pub fn change_plans(
        &mut self,
        plans: Arc<[PlanEntry]>,
        follower: &mut Follower,
        goal: Option<Goal>,
        in_hand: Option<&Plan>,
    ) -> bool {
        self.plans = plans.iter().filter(|plan| !self.plans.contains(plan)).cloned().collect();
        let is_taken_up = self.take_up(follower, goal, in_hand).is_ok();
        self.plans = plans;
        is_taken_up
    }

    /// Leaves the plan, which was for other rules. Returns whether this game has ever been on one.
    pub fn leave(&mut self) -> bool {
        self.progress = None;
        self.has_taken_one_up
    }

    /// The rest of the plan, while the game is on it.
    pub fn moves(&self) -> Option<&[Move]> {
        let progress = self.progress.as_ref().filter(|progress| progress.is_followed)?;
        Some(&progress.moves[progress.played..]).filter(|moves| !moves.is_empty())
    }

    /// Takes up the best plan that passes through the game's position, if the rest of it beats `in_hand`.
    /// Its drops become the follower's. If there is none, the error tells what is wrong with one that
    /// starts on this board.
    pub fn take_up(
        &mut self,
        follower: &mut Follower,
        goal: Option<Goal>,
        in_hand: Option<&Plan>,
    ) -> Result<(), Option<Misfit>> {
        let (facts, told) = (&follower.facts().clone(), &follower.told().clone());
        // Without a counter the plan knows the steps better than the default does, but not than the user.
        let steps = facts.sure_steps().or(told.steps_are_given.then_some(facts.count.steps));
        let known: Vec<_> = facts.setup.drops.listed().collect();
        let (mut best, mut misfit) = (None::<(Plan, Setup, &Plan, usize)>, None);
        for plan in self
            .plans
            .iter()
            .filter(|_| !self.is_contradicted)
            .filter_map(|it| it.through(&facts.setup.board))
        {
            for (played, (position, _)) in plan.turns().enumerate() {
                let Some(fit) = fit(&position, facts, &known, steps) else { continue };
                match fit.and_then(|setup| suits(setup, facts, told, goal)) {
                    Ok(setup) => {
                        let Ok(start) = Position::new(setup.clone()) else { continue };
                        let rest = Plan::while_legal(start, &plan.moves()[played..]);
                        if best
                            .as_ref()
                            .map(|(best, ..)| best)
                            .or(in_hand)
                            .is_none_or(|best| rest.beats(best))
                        {
                            best = Some((rest, setup, plan, played));
                        }
                    }
                    Err(why) if played == 0 => misfit = Some(why),
                    Err(_) => {}
                }
            }
        }
        let (_, setup, plan, played) = best.ok_or(misfit)?;
        follower.assume(&setup);
        if played == 0 {
            follower.witness_opening();
        }
        self.has_taken_one_up = true;
        let positions = plan.turns().map(|(position, _)| position).chain([plan.end().clone()]).collect();
        self.progress = Some(Progress { moves: plan.moves().to_vec(), positions, played, is_followed: true });
        Ok(())
    }

    /// Takes in a change of the board, and returns whether the player has left the plan by another move.
    pub fn go_on(&mut self, before: &Facts, follower: &mut Follower, effects: &mut Effects) -> bool {
        let (Some(progress), after) = (&mut self.progress, &follower.facts().clone()) else { return false };
        let later = progress.positions.iter().enumerate().skip(progress.played + 1);
        // Without a counter, the count can be behind by the moves that went by unseen.
        let steps = after.counter.or((!progress.is_followed).then_some(after.count.steps));
        let fits: Vec<_> =
            later.filter_map(|(played, it)| Some((played, fit(it, after, &after.preview, steps)?))).collect();
        if let Some((played, Ok(setup))) = fits.iter().find(|(_, fit)| fit.is_ok()) {
            follower.assume(setup);
            (progress.played, progress.is_followed, self.is_contradicted) = (*played, true, false);
            return false;
        }
        if !std::mem::take(&mut progress.is_followed) || progress.played == progress.moves.len() {
            return false;
        }
        let planned = progress.moves[progress.played..].iter().map(|planned| planned.ordered());
        let turns = after.last.record.iter().flat_map(|record| &record.turns);
        let is_other_move = turns.zip(planned).any(|(turn, planned)| turn.played.ordered() != planned);
        let misfit = match after.last.cause() {
            _ if before.theory.rules != after.theory.rules => Misfit::Rules,
            Some(Cause::OddDrops) => Misfit::Drops,
            Some(Cause::Surprise) => Misfit::DropsOrRules,
            _ if before.theory.cycle != after.theory.cycle => Misfit::Drops,
            _ if is_other_move || !after.last.is_traced() => return true,
            _ => fits.iter().find_map(|(_, fit)| fit.as_ref().err().copied()).unwrap_or(Misfit::DropsOrRules),
        };
        self.contradict(misfit, effects);
        false
    }

    /// Has every plan set aside that starts on this game's first board, and has other families or drops there
    /// than the game has shown for certain.
    pub fn set_aside_wrong_ones(&mut self, facts: &Facts, effects: &mut Effects) {
        let first = &facts.first;
        let is_wrong = |plan: &Plan| match Renaming::between(plan.start().board(), &first.board) {
            _ if !plan.start().board().same_pattern(&first.board) || !first.board.unknown().is_empty() => {
                false
            }
            None => {
                first.unsure.is_empty()
                    && plan.start().board().tiles().count() == first.board.tiles().count()
                    && {
                        let without_blocks = |board: &Board| {
                            Board::from_fn(board.size(), |at| {
                                board[at].tile().map_or(Cell::Stone, Cell::Tile)
                            })
                        };
                        Renaming::between(
                            &without_blocks(plan.start().board()),
                            &without_blocks(&first.board),
                        )
                        .is_none()
                    }
            }
            Some(mut renaming) => {
                let mut drops = first
                    .drops
                    .listed()
                    .enumerate()
                    .filter_map(|(ahead, it)| plan.start().drops().peek(ahead).zip(it));
                facts.is_cycle_confirmed
                    && !drops.all(|(planned, shown)| renaming.pair(Cell::Tile(planned), Cell::Tile(shown)))
            }
        };
        for entry in self.plans.clone().iter().filter(|_| !facts.moves.is_empty()) {
            if let Some(plan) = entry.through(&first.board).filter(|plan| is_wrong(plan)) {
                self.plans = self.plans.iter().filter(|&other| other != entry).cloned().collect();
                effects.notify(Notice::PlanSetAside);
                effects.save(Save::SetAside(Box::new(plan.clone())));
            }
        }
    }

    /// Looks again at the board that the game stands at, of which more may have been read or which may
    /// be read otherwise.
    pub fn look_again(&mut self, follower: &mut Follower, effects: &mut Effects) {
        let Some(progress) = self.progress.as_ref().filter(|progress| progress.is_followed) else {
            return;
        };
        let position = &progress.positions[progress.played];
        let facts = follower.facts();
        match fit(position, facts, &facts.preview, facts.sure_steps()) {
            Some(Ok(setup)) => follower.assume(&setup),
            Some(Err(misfit)) => self.contradict(misfit, effects),
            None => self.progress = None,
        }
    }

    fn contradict(&mut self, misfit: Misfit, effects: &mut Effects) {
        tracing::info!(?misfit, "the kept plan is dropped");
        self.is_contradicted = true;
        // One odd refill may be all that it was, and then the next board is the plan's again.
        self.progress.iter_mut().for_each(|progress| progress.is_followed = false);
        effects.notify(Notice::PlanDropped(misfit));
    }
}

/// `planned` in this user's letters, if it has the follower's board; an error if it has not also these
/// `drops` and `steps`.
fn fit(
    planned: &Position,
    facts: &Facts,
    drops: &[Option<Tile>],
    steps: Option<u32>,
) -> Option<Result<Setup, Misfit>> {
    let mut renaming = Renaming::between(planned.board(), &facts.setup.board)?;
    let mut both_known =
        drops.iter().enumerate().filter_map(|(ahead, &seen)| planned.drops().peek(ahead).zip(seen));
    Some(if !both_known.all(|(planned, seen)| renaming.pair(Cell::Tile(planned), Cell::Tile(seen))) {
        Err(Misfit::Drops)
    } else if steps.is_some_and(|steps| steps != planned.steps()) {
        Err(Misfit::Steps)
    } else {
        Ok(renaming.apply(planned.setup()))
    })
}

/// `planned`, if it is played for what the user plays for. Rules that the user left open may be the plan's.
fn suits(planned: Setup, facts: &Facts, told: &GameSettings, goal: Option<Goal>) -> Result<Setup, Misfit> {
    let chosen = if told.mode_is_open { told.rules.in_mode(Some(planned.rules.preset)) } else { told.rules };
    let own = Rules {
        landing: chosen.landing.unwrap_or(planned.rules.landing),
        fill: chosen.fill.unwrap_or(planned.rules.fill),
        stones: chosen.stones.unwrap_or(planned.rules.stones),
        ..chosen.rules()
    };
    // Renaming both leaves out the weights of families that are not in this game.
    let in_play = |rules| Renaming::default().apply(&Setup { rules, ..planned.clone() }).rules;
    let has_other_badges = own.counts_bonuses() && planned.board != facts.setup.board;
    match () {
        _ if in_play(own) != in_play(planned.rules) || has_other_badges => Err(Misfit::Rules),
        _ if planned.goal != goal => Err(Misfit::Goal),
        _ => Ok(planned),
    }
}
