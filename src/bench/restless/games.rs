//! Playing whole games with nothing taught, and reporting what came of them.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;

use super::judge::{Judge, Tally};
use super::session::Session;
use super::world::{Game, Games, Twist, WINDOW};
use crate::advisor::Hint;
use crate::bench::screens::Report;
use crate::bench::{Figure, Progress, Table};
use crate::follow::GameSettings;
use crate::game::{Board, Move, Position, Tile};
use crate::lang::{Text, text};
use crate::practice::{Effect, Scene};
use crate::vision::{Layout, Reader, Templates};

/// What a fast adb connection gives.
const PACE: Duration = Duration::from_millis(50);
/// How long the player waits for a hint without `??`, and for the first.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(5));
/// How long the player looks at the board after putting a card back.
const SECOND_LOOK: Duration = Duration::from_millis(500);

type Count = fn(&Tally) -> usize;

pub fn games(games: &Games, progress: Progress) -> Report {
    let (position, game): (Count, Count) = (|it| it.positions, |_| 1);
    // Each fault's key, heading and count, and what it is a share of.
    let faults: [(&str, Text, Count, Count); 8] = [
        ("misread", text!("misread", "识别错误"), |it| it.misread, position),
        ("mislinked", text!("mislinked", "家族关联错误"), |it| it.mislinked, position),
        ("falsely_exact", text!("falsely exact", "误称精确"), |it| it.falsely_exact, position),
        ("false_score", text!("false score", "得分错误"), |it| it.false_score, position),
        ("miscounted", text!("miscounted", "步数错误"), |it| it.miscounted, position),
        ("no_cycle", text!("no cycle", "未学到掉落循环"), |it| it.no_cycle, game),
        ("junk", text!("junk stored", "无效模板"), |it| it.junk, position),
        ("wrong_end", text!("wrong at the end", "结局有误"), |it| it.wrong_end, game),
    ];
    let mut columns = vec![
        ("number", Text::verbatim("#")),
        ("game", text!("game", "对局")),
        ("positions", text!("positions", "局面")),
        ("hinted", text!("hinted", "有提示")),
        ("partial", text!("partial", "部分提示")),
    ];
    columns.extend(faults.iter().map(|(key, heading, ..)| (*key, heading.clone())));
    let title = text!(
        "Whole games on a restless screen, with nothing taught",
        "画面不停变化时的完整对局（未学习任何棋子）"
    );
    let (mut table, mut tallies) = (Table::new("restless", title, columns), Vec::new());
    let mut templates = Templates::empty();
    for number in games.numbers.clone() {
        let game = games.game(number);
        let mut row = vec![Figure::Count(number as u64), Figure::Label(game.label.clone())];
        if games.fresh {
            templates = Templates::empty();
        }
        let tally = tracing::info_span!("game", number).in_scope(|| play(game, &mut templates));
        let counts = [tally.positions, tally.hinted, tally.partial].into_iter();
        row.extend(
            counts.chain(faults.iter().map(|fault| fault.2(&tally))).map(|it| Figure::Count(it as u64)),
        );
        table.push(row);
        tallies.push(tally);
        progress(tallies.len(), games.numbers.clone().count());
    }
    let (mut report, sum) = (Report::default(), |count: Count| tallies.iter().map(count).sum());
    report.add(table);
    report.at_least(93.0, text!("positions hinted", "有提示的局面"), sum(|it| it.hinted), sum(position));
    report.at_most(8.0, text!("partial hints", "部分提示"), sum(|it| it.partial), sum(|it| it.hinted));
    for (_, name, count, of) in faults {
        report.at_most(0.0, name, sum(count), sum(of));
    }
    report
}

/// Plays to the end, and leaves in `templates` what the advisor has stored.
fn play(Game { table, skin, twists, obeys, mut rng, .. }: Game, templates: &mut Templates) -> Tally {
    let (start, mut judge) = (table.position().clone(), Judge::default());
    let told = GameSettings::of(start.rules().preset, start.steps());
    let mut session = Session::new(table, told, templates.clone(), PACE);
    judge.show(&start, 0, None);
    wait_for_hint(&mut session, &mut judge, PATIENCE.1);
    while session.table.position().steps() > 0 {
        let moves = session.table.history().len();
        for effect in Effect::SURPRISES {
            if twists.contains(&Twist::Surprise(effect)) && effect.is_due_after(moves) {
                surprise(effect, &mut session, &mut judge, &mut rng);
            }
        }
        let mut truth = session.table.position().clone();
        let hint = judge.hint().filter(|_| obeys);
        let played = hint.map_or_else(|| own_move(&truth, &mut rng), |hint| hint.turn.played);
        let turn = session.table.play(played).and_then(|()| truth.play(played));
        let turn = turn.expect("a move on a board that agrees with the game is legal in it");
        judge.show(&truth, session.table.score(), Some(&turn));
        wait_for_hint(&mut session, &mut judge, PATIENCE.0);
    }
    let new_kinds = kinds(&session.stored).difference(&kinds(templates)).count();
    *templates = session.stored.clone();
    let scene = Scene::new(skin, start.board().size(), WINDOW.0, WINDOW.1);
    let reader = Reader::new(templates.clone(), Layout::default());
    let junk = judge.junk(new_kinds, |truth| read_clean(&reader, &scene, truth));
    Tally { junk, ..judge.tally(session.ending()) }
}

fn surprise(effect: Effect, session: &mut Session, judge: &mut Judge, rng: &mut Rng) {
    let before = session.table.position().board().clone();
    session.table.surprise(effect, rng);
    if *session.table.position().board() == before {
        watch(session, judge, SECOND_LOOK, |_| false);
    } else {
        judge.show(session.table.position(), session.table.score(), None);
        wait_for_hint(session, judge, PATIENCE.0);
    }
}

fn wait_for_hint(session: &mut Session, judge: &mut Judge, patience: Duration) {
    watch(session, judge, patience, |hint| !hint.is_partial());
    let truth = session.table.position();
    if truth.steps() > 0 && judge.hint().is_none_or(Hint::is_partial) {
        tracing::debug!(waiting = ?session.advisor.state().waiting(), "no whole hint for:\n{}", truth.board());
    }
}

/// Shows frames until the board has rested for `patience`, or a right hint `will_do`.
fn watch(session: &mut Session, judge: &mut Judge, patience: Duration, will_do: fn(&Hint) -> bool) {
    let mut rested = None;
    while !judge.hint().is_some_and(will_do) && rested.is_none_or(|then| session.now < then + patience) {
        session.next_frame().iter().for_each(|hint| judge.hear(hint));
        rested = rested.or(session.table.at_rest().then_some(session.now));
    }
}

/// What a player does who has no hint or ignores it: mostly some merge, and now and then anything.
fn own_move(position: &Position, rng: &mut Rng) -> Move {
    let mut moves = position.legal_moves();
    rng.shuffle(&mut moves);
    let merges = |played: &&Move| position.clone().play(**played).is_ok_and(|turn| !turn.waves.is_empty());
    *moves.iter().find(merges).filter(|_| rng.u8(..5) > 0).unwrap_or(&moves[0])
}

fn kinds(templates: &Templates) -> BTreeSet<Tile> {
    templates.entries().iter().filter_map(|entry| entry.cell.tile()).collect()
}

/// `None` if the reader knows no tile there, and so claims nothing.
fn read_clean(reader: &Reader, scene: &Scene, truth: &Position) -> Option<Board> {
    let picture = scene.still(truth);
    let board = reader.read(&picture, &reader.find(&picture).ok()?).board;
    Some(board).filter(|board| board.tiles().next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short() -> Games {
        let (effects, always, in_turn) = (Effect::FIRST_TEN.to_vec(), Vec::new(), Vec::new());
        Games { numbers: 1..=3, steps: 5, effects, mixed: 3, always, in_turn, fresh: false, seed: 0 }
    }

    fn assert_targets_are_met(chosen: &Games) {
        let report = games(chosen, &|_, _| {});
        let is_met = report.missed().is_empty();
        assert!(is_met, "{}", report.into_tables().iter().map(Table::to_string).collect::<String>());
    }

    #[test]
    fn short_games_under_mixed_effects_meet_every_target() {
        assert_targets_are_met(&short());
    }

    #[test]
    #[ignore = "takes minutes"]
    fn whole_games_with_holes_skills_and_a_hesitant_hand_meet_every_target() {
        let in_turn = Twist::ALL.into_iter().filter(|&twist| twist != Twist::HardSkin).collect();
        assert_targets_are_met(&Games { numbers: 1..=5, steps: 20, mixed: 1, in_turn, ..short() });
    }

    /// Some of a hard skin's look-alikes are still misread, as docs/benchmarks.md says.
    #[test]
    #[ignore = "takes a minute"]
    fn among_look_alikes_nothing_false_is_called_certain() {
        let chosen = Games { numbers: 1..=5, steps: 10, mixed: 0, always: vec![Twist::HardSkin], ..short() };
        let tallies = chosen.numbers.clone().map(|number| play(chosen.game(number), &mut Templates::empty()));
        let (hinted, falsely) = tallies.fold((0, 0), |(hinted, falsely), it| {
            (hinted + it.hinted, falsely + it.falsely_exact + it.false_score + it.miscounted)
        });
        assert!(hinted > 0 && falsely == 0, "{falsely} in {hinted}");
    }
}
