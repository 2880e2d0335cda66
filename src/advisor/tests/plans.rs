//! Kept plans and goals, on screenshots of a practice table.

use std::sync::Arc;

use super::rig::{HEIGHT, Rig, WIDTH, dealt, settings};
use crate::advisor::event::{Misfit, Slip};
use crate::advisor::{AdvisorSettings, Event, Hint, Input, Notice, Waiting};
use crate::game::{Drops, Family, Goal, Move, Plan, Position, Preset, Renaming, Setup, Tile};
use crate::practice::{Skin, Table};
use crate::solver::{Aids, Options, solve};
use crate::vision::Templates;

struct Session {
    rig: Rig,
    game: Position,
    notices: Vec<Notice>,
}

impl Session {
    fn new(game: &Position, settings: AdvisorSettings, plans: &[Plan]) -> Session {
        let mut rig = Rig::new(settings.clone(), Templates::builtin());
        rig.memory.plans = plans.iter().cloned().map(Into::into).collect();
        rig.restart(settings);
        Session { rig, game: game.clone(), notices: Vec::new() }
    }

    fn look(&mut self) -> Option<Arc<Hint>> {
        let image = Arc::new(Table::new(self.game.clone(), Skin::builtin(), WIDTH, HEIGHT).frame());
        self.rig.give(Input::Frame { image, still: true });
        while !self.rig.searches.is_empty() {
            self.rig.answer(0);
        }
        for event in self.rig.events.drain(..) {
            if let Event::Notice(notice) = event {
                self.notices.push(notice);
            }
        }
        self.rig.advisor.state().hint().cloned()
    }

    fn play(&mut self, played: Move) -> Option<Arc<Hint>> {
        self.game.play(played).unwrap();
        self.look()
    }

    /// Follows the hints to the end, and gives them.
    fn play_out(&mut self) -> Vec<Arc<Hint>> {
        let first = self.look();
        std::iter::successors(first, |hint| self.play(hint.turn.played)).collect()
    }
}

/// A good plan for `game`, in the letters that its families would have in order of appearance.
fn plan_for(game: &Position) -> Plan {
    let relettered = Position::new(Renaming::default().apply(game.setup())).unwrap();
    let options = Options { width: Some(30), threads: 1, ..Options::default() };
    let advice = solve(&relettered, &options, &Aids::default()).unwrap();
    Plan::new(relettered, &advice.moves).unwrap()
}

#[test]
fn a_kept_plan_is_followed_without_a_search_even_across_a_restart() {
    for game in (0..2).map(|seed| dealt(seed, 4)) {
        let plan = plan_for(&game);
        let mut session = Session::new(&game, settings(), std::slice::from_ref(&plan));
        let first = session.look().unwrap();
        session.play(first.turn.played);
        session.rig.restart(settings());
        for hint in session.play_out().iter().chain([&first]) {
            assert_eq!((hint.is_kept, hint.advice.exact, hint.projected()), (true, true, plan.score()));
        }
        assert_eq!(session.rig.advisor.state().waiting(), Some(&Waiting::GameOver { score: plan.score() }));
        assert!(!session.rig.effects.iter().any(|effect| effect == "search" || effect == "ponder"));
    }
}

#[test]
fn a_slip_is_searched_afresh_and_its_cost_is_said() {
    let game = dealt(0, 2);
    let plan = plan_for(&game);
    let mut session = Session::new(&game, settings(), std::slice::from_ref(&plan));
    session.look();
    let idle = game.legal_moves().into_iter().find(|&it| game.clone().play(it).unwrap().points() == 0);
    let hint = session.play(idle.unwrap()).unwrap();
    let (planned, now) = (plan.score(), hint.projected());
    assert!(now < planned && hint.advice.exact && !hint.is_kept);
    assert_eq!(hint.slip_cost, Some(planned - now));
    assert_eq!(session.notices.last(), Some(&Notice::Slip(Slip::Points { planned, now })));
}

#[test]
fn a_plan_that_the_screen_contradicts_is_dropped_or_never_taken_up() {
    let game = dealt(0, 5);
    let changed_at = |place: usize| {
        let mut cycle: Vec<_> = game.drops().listed().collect();
        cycle[place] = cycle.iter().copied().find(|&other| other != cycle[place]).unwrap();
        game.clone().with_drops(Drops::repeating(cycle))
    };
    let boss = Position::new(Setup { rules: Preset::Boss.rules(), ..game.setup().clone() }).unwrap();
    let longer = Position::new(Setup { steps: 6, ..game.setup().clone() }).unwrap();
    for (planned_for, notices) in [
        // Inside a cascade, another drop looks no different from another rule.
        (changed_at(6), [Misfit::Drops, Misfit::DropsOrRules].map(Notice::PlanDropped).to_vec()),
        (changed_at(1), vec![Notice::PlanNotUsed(Misfit::Drops)]),
        (boss, vec![Notice::PlanNotUsed(Misfit::Rules)]),
        (longer, vec![Notice::PlanNotUsed(Misfit::Steps)]),
    ] {
        let mut session = Session::new(&game, settings(), &[plan_for(&planned_for)]);
        let hints = session.play_out();
        assert_eq!(
            session.notices.iter().filter(|said| notices.contains(said)).count(),
            1,
            "{:?}",
            session.notices
        );
        assert!(!hints.last().unwrap().is_kept && session.game.steps() == 0);
    }
}

#[test]
fn a_plan_that_arrives_is_taken_up_before_the_first_move_in_mid_game_and_after_a_restart() {
    for (has_moved, has_restarted) in [(false, false), (true, false), (false, true)] {
        let mut session = Session::new(&dealt(0, 5), settings(), &[]);
        let first = session.look().unwrap();
        if has_moved {
            session.play(first.turn.played);
        }
        if has_restarted {
            session.rig.restart(settings());
        }
        assert!(!session.look().unwrap().is_kept);
        let (plan, so_far) = (plan_for(&session.game), session.game.score());
        session.rig.give(Input::Plans([plan.clone().into()].into()));
        assert!(session.play_out().iter().all(|hint| hint.is_kept));
        assert_eq!(session.game.score(), so_far + plan.score());
    }
}

#[test]
fn a_goal_that_is_set_or_dropped_in_mid_game_leaves_the_score_and_the_drops() {
    let mut session = Session::new(&dealt(0, 20), settings(), &[]);
    let mut hint = session.look().unwrap();
    while hint.score == 0 {
        hint = session.play(hint.turn.played).unwrap();
    }
    for goal in [Goal::collect([(Tile::white(Family::FIRST), 3)]), None] {
        let mut settings = settings();
        settings.game.goal = goal;
        session.rig.give(Input::Settings(settings));
        let after = session.look().unwrap();
        assert_eq!(after.position.goal(), goal);
        assert_eq!((after.score, after.position.drops()), (hint.score, hint.position.drops()));
    }
}

#[test]
fn a_game_whose_drops_were_known_from_the_start_is_kept() {
    let (game, mut settings) = (dealt(0, 3), settings());
    settings.game.drops = game.drops().listed().collect();
    let mut session = Session::new(&game, settings, &[]);
    session.play_out();
    assert_eq!(
        session.rig.memory.plans.last().and_then(|it| it.plan_if_opened()).map(Plan::score),
        Some(session.game.score())
    );
}

#[test]
fn a_goal_is_followed_and_counted_down_across_a_restart_and_then_points_are_played_for() {
    let game = dealt(0, 6);
    let wanted = Family::all().take(2).map(|family| (Tile::white(family), 3));
    let mut settings = settings();
    settings.game.goal = Goal::collect(wanted);
    settings.game.drops = game.drops().listed().collect();
    let mut session = Session::new(&game.with_goal(settings.game.goal), settings.clone(), &[]);
    while let Some(left) = session.game.goal().filter(|goal| !goal.is_reached()) {
        assert!(!session.notices.contains(&Notice::GoalReached));
        session.rig.restart(settings.clone());
        let hint = session.look().unwrap();
        assert_eq!((hint.position.goal(), hint.advice.goal.unwrap().reached), (Some(left), true));
        session.play(hint.turn.played);
    }
    assert!(session.notices.contains(&Notice::GoalReached));
    assert_eq!(session.look().unwrap().position.goal(), None);
}

#[test]
fn a_goal_that_is_out_of_reach_gives_way_to_points() {
    let (game, mut settings) = (dealt(0, 1), settings());
    settings.game.goal = Goal::collect([(Tile::white(Family::FIRST), 999)]);
    settings.game.drops = game.drops().listed().collect();
    let mut session = Session::new(&game, settings, &[]);
    assert!(session.look().unwrap().turn.points() > 0);
    assert_eq!(session.notices.last(), Some(&Notice::GoalOutOfReach));
}

#[test]
fn a_plan_whose_drops_the_game_has_disproved_is_set_aside_and_a_right_one_is_not() {
    let game = dealt(0, 10);
    let mut cycle: Vec<_> = game.drops().listed().collect();
    cycle[6] = cycle.iter().copied().find(|&other| other != cycle[6]).unwrap();
    for (planned_for, is_wrong) in
        [(game.clone().with_drops(Drops::repeating(cycle)), true), (game.clone(), false)]
    {
        let plan = plan_for(&planned_for);
        let mut session = Session::new(&game, settings(), std::slice::from_ref(&plan));
        session.play_out();
        assert_eq!(session.notices.contains(&Notice::PlanSetAside), is_wrong);
        assert_eq!(session.rig.memory.plans.iter().any(|it| it.plan_if_opened() == Some(&plan)), !is_wrong);
    }
}
