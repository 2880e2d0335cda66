//! The game being advised: how it begins and goes on, and what is said and saved as it does.

use std::sync::Arc;

use super::effect::{Effects, GameChange, Record, Save};
use super::event::Notice;
use super::memory::SavedGame;
use super::objective::Objective;
use super::planner::Planner;
use super::respelling::Respelling;
use super::settings::AdvisorSettings;
use crate::follow::{Cause, Cycles, Followed, Follower, GameSettings, Observation};
use crate::game::{Board, Cell, Move, Plan};
use crate::vision::Layout;

/// How many steps a player may have made while nothing was watching.
const FEW_STEPS: i64 = 6;
/// One cell in this many must still hold its tile after those steps. Two deals of four families
/// agree in one of four or five.
const UNCHANGED_ONE_IN: usize = 3;

pub struct Game {
    pub follower: Follower,
    pub planner: Planner,
    pub objective: Objective,
    /// Whether this source has shown the game. Until it has, it may be showing any other.
    pub is_seen: bool,
    /// While the board has unread cells: the game before its last move, and the plan then.
    before_unread: Option<(Follower, Vec<Move>)>,
    /// The game at this position before each of the player's changes, so that to take one back loses nothing.
    before_changes: Vec<Follower>,
}

/// A way from the game's position to the next.
pub struct Transition {
    pub before: Follower,
    pub after: Follower,
    pub followed: Followed,
}

impl Game {
    pub fn begin(
        observation: Observation,
        cycles: &Cycles,
        plans: Arc<[Plan]>,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) -> Game {
        let told = recalling(&settings.game, cycles, &observation.board);
        let is_retry = told.drops != settings.game.drops;
        let mut follower = Follower::new(settings.overrides.apply(observation), &told);
        effects.notify(Notice::NewGame { remembered: is_retry && follower.drops().fully_known() });
        let objective = Objective::begin(plans, &mut follower, &told, effects);
        follower.mode_taken().into_iter().for_each(|mode| effects.notify(Notice::Mode(mode)));
        let mut game = Game {
            follower,
            objective,
            planner: Planner::Idle,
            is_seen: true,
            before_unread: None,
            before_changes: Vec::new(),
        };
        game.advise(GameChange::Began, settings, effects);
        game
    }

    pub fn restore(saved: &SavedGame, plans: Arc<[Plan]>, settings: &GameSettings) -> Option<Game> {
        let (mut follower, hint) = saved.restore(settings)?;
        let mut objective = Objective::restore(plans, saved.goal_left(settings));
        // Any other game would find the plan that it had itself just kept, and stop improving on it.
        if saved.is_on_kept_plan() {
            objective.find_plan(&mut follower, settings);
        }
        Some(Game {
            follower,
            objective,
            planner: hint.map_or(Planner::Idle, Planner::holding),
            is_seen: false,
            before_unread: None,
            before_changes: saved.before_edits(settings),
        })
    }

    /// Whether `transition` is this game going on. The follower takes any change for a skill or for
    /// missed moves, which is right only of a screen that was being watched.
    pub fn goes_on_by(&self, transition: &Transition) -> bool {
        if self.is_seen || !transition.followed.turns.is_empty() {
            return true;
        }
        let change = transition.before.change_to(transition.after.observation(), &[]);
        let (before, after) = (&change.before.board, &change.after.board);
        let rules = transition.before.theory().rules;
        let stays = |cell: Cell| rules.stays(cell).then_some(cell);
        let unchanged = before.tiles().filter(|&(square, tile)| after[square] == Cell::Tile(tile)).count();
        change.counted().is_none_or(|spent| (0..=FEW_STEPS).contains(&spent))
            && before.cells().all(|(square, cell)| stays(cell) == stays(after[square]))
            && unchanged * UNCHANGED_ONE_IN >= before.tiles().count()
    }

    /// The board is the one that the game already has.
    pub fn stay(&mut self, observation: Observation, settings: &AdvisorSettings, effects: &mut Effects) {
        let before = self.follower.clone();
        self.follower.look_again(settings.overrides.apply(observation));
        let ends_plan = self.objective.look_again(&mut self.follower, effects);
        say_rules(&before, &self.follower, effects);
        let standing = |follower: &Follower| (follower.steps(), follower.theory());
        if self.see(effects) || ends_plan || standing(&self.follower) != standing(&before) {
            self.advise(GameChange::Updated, settings, effects);
        }
    }

    /// The position is the same, and more of its cells are known. That may tell more of the last move.
    pub fn reveal(&mut self, observation: Observation, settings: &AdvisorSettings, effects: &mut Effects) {
        let observation = settings.overrides.apply(observation);
        let again = self.before_unread.clone().and_then(|(mut follower, plan)| {
            follower
                .follow(&observation, &plan)
                .filter(|followed| !followed.turns.is_empty())
                .map(|_| follower)
        });
        self.follower = again.unwrap_or_else(|| {
            let mut follower = self.follower.clone();
            follower.amend(observation.board.clone());
            follower.look_again(observation);
            follower
        });
        self.see(effects);
        self.advise(GameChange::Updated, settings, effects);
    }

    /// The board is the same, but the counter or the preview is now read elsewhere, or nowhere.
    pub fn read_elsewhere(
        &mut self,
        observation: Observation,
        [old, new]: [&Layout; 2],
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let before = self.follower.clone();
        if old.counter != new.counter {
            self.follower.disown_counter(settings.game.steps);
        }
        if old.preview != new.preview {
            self.follower.disown_preview();
        }
        self.follower.look_again(observation);
        say_rules(&before, &self.follower, effects);
        self.advise(GameChange::Updated, settings, effects);
    }

    /// The board is the same, but the player has changed how it is read.
    pub fn correct(&mut self, observation: Observation, settings: &AdvisorSettings, effects: &mut Effects) {
        let mut corrected = self.follower.clone();
        corrected.correct(observation);
        self.see(effects);
        self.read_as(corrected, settings, effects);
    }

    /// Goes on under the tiles' new names, in view or not. A merge that would leave a match on the board
    /// is most likely about to be undone, and is left to the screen.
    pub fn respell(
        &mut self,
        respelling: &mut Respelling,
        cycles: &mut Cycles,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let mut respelt = self.follower.clone();
        respelt.respell(&|cell| respelling.name(cell));
        if respelt.position().is_err() {
            return respelling.unsettle();
        }
        if let cycle @ Some(_) =
            respelt.opening_cycle().filter(|_| respelt.first_board() != self.follower.first_board())
        {
            cycles.remember(respelt.first_board(), cycle.as_ref());
            effects.save(Save::Cycle { board: respelt.first_board().clone(), cycle });
        }
        self.read_as(respelt, settings, effects);
    }

    fn read_as(&mut self, follower: Follower, settings: &AdvisorSettings, effects: &mut Effects) {
        let is_changed = !is_same_reading(&follower, &self.follower);
        let earlier =
            self.before_changes.iter().find(|it| is_changed && is_same_reading(it, &follower)).cloned();
        let mut follower = earlier.unwrap_or(follower);
        // The mode may have been named since, or left open again.
        follower.take_choice(&settings.game);
        self.change_to(follower);
        self.objective.look_again(&mut self.follower, effects);
        self.objective.find_plan(&mut self.follower, &settings.game);
        self.advise(GameChange::Updated, settings, effects);
    }

    /// Reads the game again under the rules that `settings` now have, and plays on for their goal.
    pub fn change_rules(
        &mut self,
        before: &GameSettings,
        cycles: &Cycles,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let told = recalling(&settings.game, cycles, self.follower.first_board());
        let is_it =
            |it: &&Follower| it.is_under(&told) && it.observation().reads_as(self.follower.observation());
        let mut follower = self.before_changes.iter().find(is_it).unwrap_or(&self.follower).clone();
        follower.change_rules(&told);
        self.change_to(follower);
        self.objective.change_rules(&mut self.follower, before, &settings.game, effects);
        self.advise(GameChange::Updated, settings, effects);
    }

    /// Has `change` set the steps or the score on the player's word.
    pub fn recount(
        &mut self,
        change: impl FnOnce(&mut Follower),
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        (self.before_unread, self.before_changes) = Default::default();
        change(&mut self.follower);
        self.advise(GameChange::Updated, settings, effects);
    }

    fn change_to(&mut self, follower: Follower) {
        self.before_unread = None;
        let old = std::mem::replace(&mut self.follower, follower);
        if !self.before_changes.iter().any(|it| is_same_reading(it, &old)) {
            self.before_changes.push(old);
        }
    }

    pub fn go_on(
        &mut self,
        transition: Transition,
        cycles: &mut Cycles,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        let Transition { before, mut after, followed } = transition;
        tracing::info!(cause = ?followed.cause, moves = followed.turns.len(), score = after.score(), steps = after.steps(), "the game went on");
        let has_unread = !after.observation().board.unknown().is_empty();
        self.before_unread = has_unread.then(|| (before.clone(), self.planner.plan().to_vec()));
        self.before_changes.clear();
        self.follower = after.clone();
        self.see(effects);
        if followed.cause != Cause::Move {
            effects.notify(Notice::Unforeseen(followed.cause));
        }
        say_rules(&before, &after, effects);
        if before.steps() == 0 && after.observation().counter.is_none() {
            after.assume_steps(settings.game.steps);
            effects.notify(Notice::StepsRestarted(settings.game.steps));
        }
        self.objective.go_on(&before, &mut after, &followed, self.planner.hint(), effects);
        // Losing our place in the cycle leaves it true; drops that contradict it do not.
        let cycle = after.opening_cycle();
        if cycle != before.opening_cycle() && (cycle.is_some() || followed.cause == Cause::OddDrops) {
            cycles.remember(after.first_board(), cycle.as_ref());
            effects.save(Save::Cycle { board: after.first_board().clone(), cycle });
        }
        let mut setup = before.setup();
        setup.rules = after.theory().rules;
        let record = Record {
            before: setup,
            score_before: before.score(),
            hint: self.planner.hint().map(|hint| (hint.turn.played, hint.projected())),
            followed,
            seen: after.observation().board.clone(),
            score_after: after.score(),
            score_is_estimate: after.count().score_is_estimate,
            steps_after: after.steps(),
        };
        self.follower = after;
        self.advise(GameChange::Moved(Box::new(record)), settings, effects);
    }

    /// Gets advice for the game as it now stands, and saves it.
    pub fn advise(&mut self, change: GameChange, settings: &AdvisorSettings, effects: &mut Effects) {
        self.objective.advise(&mut self.planner, &mut self.follower, settings, effects);
        self.save(change, settings, effects);
    }

    pub fn save(&self, change: GameChange, settings: &AdvisorSettings, effects: &mut Effects) {
        let saved = SavedGame::of(
            &self.follower,
            &self.before_changes,
            self.planner.hint().map(Arc::as_ref),
            self.objective.goal(),
            &settings.game,
        );
        effects.save(Save::Game(Arc::new(saved), change));
    }

    /// Notes that the source shows this game, and returns whether that is news.
    fn see(&mut self, effects: &mut Effects) -> bool {
        let is_news = !std::mem::replace(&mut self.is_seen, true);
        if is_news {
            tracing::info!(score = self.follower.score(), "the screen shows the game from before");
            effects.notify(Notice::SameGame { score: self.follower.score() });
        }
        is_news
    }
}

fn is_same_reading(a: &Follower, b: &Follower) -> bool {
    a.theory() == b.theory() && a.observation().board.same_cells(&b.observation().board)
}

/// `told`, with the cycle of an earlier game from the `first` board if it names no drops.
fn recalling(told: &GameSettings, cycles: &Cycles, first: &Board) -> GameSettings {
    let recalled = cycles.recall(first).filter(|cycle| told.drops.is_empty() && cycle.len() == told.cycle);
    GameSettings { drops: recalled.unwrap_or_else(|| told.drops.clone()), ..told.clone() }
}

/// Says what has been found out about the mode, the rules and the cycle.
fn say_rules(before: &Follower, after: &Follower, effects: &mut Effects) {
    let (from, to) = (before.theory(), after.theory());
    match after.mode_taken() {
        Some(mode) if from.rules.preset != to.rules.preset => effects.notify(Notice::Mode(mode)),
        _ if from != to => effects.notify(Notice::Switched { from: Box::new(from), to: Box::new(to) }),
        _ => {}
    }
    if let (None, Some(cycle)) = (before.confirmed_cycle(), after.confirmed_cycle()) {
        effects.notify(Notice::CycleKnown(cycle));
    }
}
