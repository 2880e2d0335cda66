//! Leading a player through a kept plan: knowing its board under any letters, and noticing when the
//! game leaves it.

use std::sync::Arc;

use super::effect::Effects;
use super::event::{Misfit, Notice};
use crate::follow::{Cause, Followed, Follower, GameSettings};
use crate::game::{Cell, Goal, Move, Plan, Position, Renaming, RuleChoice, Rules, Setup, Tile};

/// The kept plans, and where the game stands in one of them.
pub struct KeptPlanGuide {
    plans: Arc<[Plan]>,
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
    pub fn new(plans: Arc<[Plan]>) -> KeptPlanGuide {
        KeptPlanGuide { plans, progress: None, is_contradicted: false, has_taken_one_up: false }
    }

    /// Returns whether one of the new plans has been taken up. The others have had their turn, and to replay
    /// them all whenever one is saved would hold up the hints.
    pub fn change_plans(
        &mut self,
        plans: Arc<[Plan]>,
        follower: &mut Follower,
        told: &GameSettings,
        goal: Option<Goal>,
        in_hand: Option<&Plan>,
    ) -> bool {
        self.plans = plans.iter().filter(|plan| !self.plans.contains(plan)).cloned().collect();
        let is_taken_up = self.take_up(follower, told, goal, in_hand).is_ok();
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
        told: &GameSettings,
        goal: Option<Goal>,
        in_hand: Option<&Plan>,
    ) -> Result<(), Option<Misfit>> {
        // Without a counter the plan knows the steps better than the default does, but not than the user.
        let steps = follower.sure_steps().or(told.steps_are_given.then_some(follower.steps()));
        let known: Vec<_> = follower.drops().listed().collect();
        let (mut best, mut misfit) = (None::<(Plan, Setup, &Plan, usize)>, None);
        for plan in self.plans.iter().filter(|plan| !self.is_contradicted && may_pass_through(plan, follower))
        {
            for (played, (position, _)) in plan.turns().enumerate() {
                let Some(fit) = fit(&position, follower, &known, steps) else { continue };
                match fit.and_then(|setup| suits(setup, follower, told, goal)) {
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
        self.has_taken_one_up = true;
        let positions = plan.turns().map(|(position, _)| position).chain([plan.end().clone()]).collect();
        self.progress = Some(Progress { moves: plan.moves().to_vec(), positions, played, is_followed: true });
        Ok(())
    }

    /// Takes in a change of the board, and returns whether the player has left the plan by another move.
    pub fn go_on(
        &mut self,
        before: &Follower,
        after: &mut Follower,
        followed: &Followed,
        effects: &mut Effects,
    ) -> bool {
        let Some(progress) = &mut self.progress else { return false };
        let later = progress.positions.iter().enumerate().skip(progress.played + 1);
        // Without a counter, the count can be behind by the moves that went by unseen.
        let steps = after.observation().counter.or((!progress.is_followed).then_some(after.steps()));
        let fits: Vec<_> = later
            .filter_map(|(played, it)| Some((played, fit(it, after, &after.observation().preview, steps)?)))
            .collect();
        if let Some((played, Ok(setup))) = fits.iter().find(|(_, fit)| fit.is_ok()) {
            after.assume(setup);
            (progress.played, progress.is_followed) = (*played, true);
            return false;
        }
        if !std::mem::take(&mut progress.is_followed) || progress.played == progress.moves.len() {
            return false;
        }

        let planned = progress.moves[progress.played..].iter().map(|planned| planned.ordered());
        let is_other_move =
            followed.turns.iter().zip(planned).any(|(turn, planned)| turn.played.ordered() != planned);
        let misfit = match followed.cause {
            _ if before.theory().rules != after.theory().rules => Misfit::Rules,
            Cause::OddDrops => Misfit::Drops,
            Cause::Surprise => Misfit::DropsOrRules,
            _ if before.theory().cycle != after.theory().cycle => Misfit::Drops,
            _ if is_other_move || followed.turns.is_empty() => return true,
            _ => fits.iter().find_map(|(_, fit)| fit.as_ref().err().copied()).unwrap_or(Misfit::Drops),
        };
        self.contradict(misfit, effects);
        false
    }

    /// Looks again at the board that the game stands at, of which more may have been read or which may
    /// be read otherwise. Returns whether the plan has been given up.
    pub fn look_again(&mut self, follower: &mut Follower, effects: &mut Effects) -> bool {
        let Some(progress) = self.progress.as_ref().filter(|progress| progress.is_followed) else {
            return false;
        };
        let position = &progress.positions[progress.played];
        match fit(position, follower, &follower.observation().preview, follower.sure_steps()) {
            Some(Ok(setup)) => {
                follower.assume(&setup);
                return false;
            }
            Some(Err(misfit)) => self.contradict(misfit, effects),
            None => self.progress = None,
        }
        true
    }

    fn contradict(&mut self, misfit: Misfit, effects: &mut Effects) {
        tracing::info!(?misfit, "the kept plan is dropped");
        (self.progress, self.is_contradicted) = (None, true);
        effects.notify(Notice::PlanDropped(misfit));
    }
}

/// Whether the cells that never change agree, which saves replaying nearly every plan.
fn may_pass_through(plan: &Plan, follower: &Follower) -> bool {
    let (start, seen) = (plan.start(), &follower.observation().board);
    let agrees =
        |(square, cell): (_, Cell)| match (start.rules().stays(cell), start.rules().stays(seen[square])) {
            (true, _) => seen[square] == cell,
            (false, stays) => !stays || !start.rules().refill,
        };
    start.board().size() == seen.size() && start.board().cells().all(agrees)
}

/// `planned` in this user's letters, if it has the follower's board; an error if it has not also these
/// `drops` and `steps`.
fn fit(
    planned: &Position,
    follower: &Follower,
    drops: &[Option<Tile>],
    steps: Option<u32>,
) -> Option<Result<Setup, Misfit>> {
    let mut renaming = Renaming::between(planned.board(), &follower.observation().board)?;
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
fn suits(
    planned: Setup,
    follower: &Follower,
    told: &GameSettings,
    goal: Option<Goal>,
) -> Result<Setup, Misfit> {
    let chosen: RuleChoice = if told.mode_is_open { planned.rules.preset.into() } else { told.rules };
    let own = Rules {
        landing: chosen.landing.unwrap_or(planned.rules.landing),
        fill: chosen.fill.unwrap_or(planned.rules.fill),
        stones: chosen.stones.unwrap_or(planned.rules.stones),
        ..chosen.rules()
    };
    // Renaming both leaves out the weights of families that are not in this game.
    let in_play = |rules| Renaming::default().apply(&Setup { rules, ..planned.clone() }).rules;
    let has_other_badges = own.counts_bonuses() && planned.board != follower.observation().board;
    match () {
        _ if in_play(own) != in_play(planned.rules) || has_other_badges => Err(Misfit::Rules),
        _ if planned.goal != goal => Err(Misfit::Goal),
        _ => Ok(planned),
    }
}
