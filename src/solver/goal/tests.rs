//! The goal searches against brute force on the plain engine.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;

use crate::files::BoardFile;
use crate::game::{Deal, Drops, Family, Goal, Plan, Position, Preset, Size, Tile};
use crate::solver::random_games::game;
use crate::solver::{Advice, Aids, GoalOutcome, Options, solve, what_if};

fn unhurried() -> Options {
    Options { time: Duration::from_secs(600), threads: 1, ..Options::default() }
}

fn advise(position: &Position, options: &Options) -> (Advice, GoalOutcome) {
    let advice = solve(position, options, &Aids::default()).unwrap();
    let outcome = advice.goal.unwrap();
    let reaches = Plan::new(position.clone(), &advice.moves).unwrap().reaches_goal();
    assert_eq!((outcome.seems_reached, outcome.reached), (reaches, reaches && position.is_certain()));
    (advice, outcome)
}

fn puzzle(head: &str, grid: &str) -> Position {
    let file = BoardFile::parse(&format!("{head}\ngrid:\n{grid}")).unwrap();
    Position::new(file.into_setup().unwrap()).unwrap()
}

/// The fewest moves to the goal, if there are any. The outer `None` is for a game too large to try.
fn brute_force(start: &Position) -> Option<Option<usize>> {
    let (mut layer, mut seen) = (vec![start.clone()], HashSet::new());
    for moves in 0.. {
        if layer.iter().any(|position| position.goal().unwrap().is_reached()) {
            return Some(Some(moves));
        }
        if layer.is_empty() || seen.len() > 400 {
            break;
        }
        let mut next = Vec::new();
        for position in &layer {
            for played in position.legal_moves() {
                let mut child = position.clone();
                child.play(played).unwrap();
                let key = (child.board().rows(), child.drops().clone(), child.steps(), child.goal());
                if child.goal().unwrap().is_reached() || (child.steps() > 0 && seen.insert(key)) {
                    next.push(child);
                }
            }
        }
        layer = next;
    }
    layer.is_empty().then_some(None)
}

#[test]
fn on_small_boards_the_fewest_moves_and_the_proof_are_those_of_brute_force() {
    let (mut rng, mut by_length, mut impossible) = (Rng::with_seed(0), [0; 4], 0);
    while by_length.iter().sum::<u32>() + impossible < 150 {
        let position = game(Size::new(3, rng.usize(3..=4)).unwrap(), rng.u32(1..=4), &mut rng);
        let tiles: Vec<Tile> = position.board().tiles().map(|(_, tile)| tile).collect();
        if !position.drops_are_known() || !position.board().unknown().is_empty() {
            continue;
        }
        let Some(tile) = rng.choice(&tiles).copied() else { continue };
        let kinds = [(tile, rng.u16(1..=7)), (*rng.choice(&tiles).unwrap(), rng.u16(..=3))];
        let goal = if rng.bool() { tile.merged().map(Goal::make) } else { Goal::collect(kinds) };
        let position = position.with_goal(goal);
        let Some(fewest) = goal.and_then(|_| brute_force(&position)) else { continue };

        let (advice, outcome) = advise(&position, &unhurried());
        let file = BoardFile::of(position.setup());
        assert_eq!(outcome.reached.then_some(advice.moves.len()), fewest, "{file}");
        assert!(outcome.proved, "{file}");
        *fewest.map_or(&mut impossible, |moves| &mut by_length[moves.min(3)]) += 1;
    }
    assert!(
        impossible > 0 && by_length.iter().all(|&count| count > 0),
        "the sample is too easy: {by_length:?}"
    );
}

const SCATTERED: &str = "A3 B1 C1 D1 B2\nC2 D2 B1 C1 D1\nD1 C2 E1 B2 A3\nE1 E2 D2 E2 F1\nF1 A3 F2 F2 G1";

#[test]
fn a_swap_that_matches_nothing_is_made_when_the_goal_needs_it() {
    let position = puzzle("rules: {refill: false}\nsteps: 9\ncycle: 0\ngoal: {make: A4}", SCATTERED);
    let (advice, outcome) = advise(&position, &unhurried());
    let first = position.clone().play(advice.moves[0]).unwrap();
    assert_eq!((advice.moves.len(), first.points(), outcome.proved), (2, 0, true));
}

#[test]
fn nothing_is_proved_without_a_complete_search() {
    let head = "rules: king\nsteps: 30\ncycle: 5\ndrops: A1 B1 C1 A1 D1";
    let narrow = Options { width: Some(8), ..unhurried() };
    let (advice, outcome) =
        advise(&puzzle(&format!("{head}\ngoal: {{collect: {{A1: 20}}}}"), SCATTERED), &narrow);
    assert!(outcome.reached && !outcome.proved && advice.moves.len() > 4);
    let (_, outcome) = advise(&puzzle(&format!("{head}\ngoal: {{collect: {{A5: 50}}}}"), SCATTERED), &narrow);
    assert!(!outcome.reached && !outcome.proved);
    // Counting is complete too: the two E1 and two E2 are all that there will ever be.
    let (_, outcome) = advise(&puzzle(&format!("{head}\ngoal: {{make: E3}}"), SCATTERED), &narrow);
    assert!(!outcome.reached && outcome.proved);
    let unread = SCATTERED.replace("G1", "??");
    assert!(!advise(&puzzle(&format!("{head}\ngoal: {{make: E3}}"), &unread), &narrow).1.proved);
}

#[test]
fn a_search_that_is_cut_short_proves_nothing() {
    let position = puzzle("rules: {refill: false}\nsteps: 9\ncycle: 0\ngoal: {make: A4}", SCATTERED);
    assert!(!advise(&position, &Options { time: Duration::ZERO, ..unhurried() }).1.proved);

    // Cancelled at once, then at its first report, at its second, and so on until it has its proof.
    let proving = (0..).find(|&reports| {
        let (cancel, reported) = (AtomicBool::new(reports == 0), AtomicUsize::new(1));
        let progress =
            |_| cancel.store(reported.fetch_add(1, Ordering::Relaxed) >= reports, Ordering::Relaxed);
        let grace = Duration::from_secs(600);
        let aids = Aids { cancel: Some(&cancel), grace, progress: Some(&progress), ..Aids::default() };
        let advice = solve(&position, &unhurried(), &aids).unwrap();
        let outcome = advice.goal.unwrap();
        assert!(!outcome.proved || (outcome.reached && advice.moves.len() == 2), "after {reports} reports");
        outcome.proved
    });
    assert!(proving > Some(0));
}

#[test]
fn no_answer_states_a_fact_about_a_board_with_a_guess_or_an_unread_cell() {
    let head = "rules: {refill: false}\nsteps: 2\ncycle: 0";
    let options = Options { width: Some(8), ..unhurried() };
    let unread = SCATTERED.replace("G1", "??");
    for goal in ["none", "{make: A4}"] {
        for (line, grid, is_certain) in
            [("", SCATTERED, true), ("unsure: B2", SCATTERED, false), ("", &unread, false)]
        {
            let position = puzzle(&format!("{head}\ngoal: {goal}\n{line}"), grid);
            let told = Mutex::new(Vec::new());
            let aids =
                Aids { improved: Some(&|advice| told.lock().unwrap().push(advice)), ..Aids::default() };
            let best = solve(&position, &options, &aids).unwrap();
            assert_eq!(best.goal.map(|it| it.proved), position.goal().map(|_| is_certain));
            let plan = Plan::new(position.clone(), &best.moves).unwrap();
            assert_eq!(plan.is_certain(), is_certain);
            let asked = what_if(&Plan::new(position, &best.moves[..1]).unwrap(), &options, &aids).unwrap();

            let mut answers = told.into_inner().unwrap();
            answers.extend([best, Advice::of_plan(&plan), asked.asked, asked.best]);
            for advice in answers {
                assert_eq!(advice.exact, is_certain, "{goal} {line}: {advice:?}");
                let is_honest = |it: GoalOutcome| {
                    it.seems_reached && it.reached == is_certain && (is_certain || !it.proved)
                };
                assert!(advice.goal.is_none_or(is_honest), "{goal} {line}: {advice:?}");
            }
        }
    }
}

#[test]
fn with_drops_hidden_a_certain_plan_is_preferred_but_not_called_shortest() {
    let position = puzzle("rules: boss\nsteps: 9\ncycle: 0\ngoal: {make: A4}", SCATTERED);
    let (advice, outcome) = advise(&position, &Options { width: Some(8), ..unhurried() });
    assert_eq!((advice.moves.len(), outcome.reached, outcome.proved), (2, true, false));
}

#[test]
fn with_drops_hidden_the_chance_is_that_of_the_best_move() {
    // Only a white A that drops in at r1c3 makes the green, and it is one of three families.
    let position =
        puzzle("rules: boss\nsteps: 1\ncycle: 0\ngoal: {make: A2}", "A1 A1 B3\nXX XX C3\nB4 XX XX");
    let options = Options { width: Some(4000), ..unhurried() };
    let (advice, outcome) = advise(&position, &options);
    assert!(["drag r1c3", "drag r2c3"].contains(&advice.moves[0].to_string().as_str()));
    assert!(!outcome.reached && !outcome.proved && !advice.exact);
    assert!((outcome.chance.unwrap().share() - 1.0 / 3.0).abs() < 0.02, "{outcome:?}");

    let opening = Plan::new(position, &["drag r1c1".parse().unwrap()]).unwrap();
    let asked = what_if(&opening, &options, &Aids::default()).unwrap().asked;
    assert_eq!((&asked.moves[..], asked.goal.unwrap().chance.unwrap().successes), (opening.moves(), 0));
}

#[test]
fn games_played_blind_succeed_about_as_often_as_was_said_or_more() {
    const GAMES: u64 = 30;
    let deal =
        Deal { steps: 3, size: Size::new(5, 5).unwrap(), families: 3, ..Deal::new(Preset::Boss.rules()) };
    let goal = Goal::collect([(Tile::white(Family::FIRST), 15)]);
    let (mut promised, mut successes) = (0.0, 0.0);
    for seed in 0..GAMES {
        let mut game = deal.position(seed).with_goal(goal);
        let mut first = None;
        while game.steps() > 0 && !game.goal().unwrap().is_reached() {
            let seen = game.clone().with_drops(Drops::default());
            let (advice, outcome) = advise(&seen, &Options { width: Some(16), ..unhurried() });
            first.get_or_insert(outcome.chance.map_or(f64::from(outcome.reached), |chance| chance.share()));
            game.play(advice.moves[0]).unwrap();
        }
        promised += first.unwrap();
        successes += f64::from(game.goal().unwrap().is_reached());
    }
    // Two standard deviations of 30 even chances are 5.5 games.
    assert!((5.0..27.0).contains(&promised) && successes > promised - 5.5, "{successes} of {promised}");
}
