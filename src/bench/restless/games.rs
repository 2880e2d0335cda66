//! Whole games under mixed effects and skins, from one templates folder that starts empty.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;

use super::session::Session;
use crate::advisor::Hint;
use crate::bench::screens::Report;
use crate::bench::{Figure, Progress, Table};
use crate::follow::GameSettings;
use crate::game::{Board, Cell, Deal, Move, Position, Preset};
use crate::lang::{Text, text};
use crate::practice::{self, Effect, Effects, Skin};
use crate::vision::Templates;

/// What a fast adb connection gives.
const PACE: Duration = Duration::from_millis(50);
/// How long the player waits for a hint without `??`, and for the first.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(5));
const WINDOW: (u32, u32) = (960, 450);
/// Skins come round again after this many games, so that stored tiles meet their own game again.
const SKINS: u64 = 14;

pub struct Games {
    pub count: usize,
    pub steps: u32,
    /// Each game has up to `mixed` of these.
    pub effects: Vec<Effect>,
    pub mixed: usize,
    pub seed: u64,
}

/// What one game came to, or several.
#[derive(Clone, Copy, Debug, Default)]
struct Outcome {
    positions: usize,
    /// Positions that got a right hint in time, and those of them whose best hint had `??`.
    hinted: usize,
    partial: usize,
    /// Hints for a board that was not the game's, and right ones with the wrong steps.
    misread: usize,
    miscounted: usize,
    /// Names stored for no tile.
    junk: usize,
    /// Games that ended with other steps than the true ones, and `king` games with another score.
    wrong_ends: usize,
}

pub fn games(games: &Games, progress: Progress) -> Report {
    let columns = [
        ("game", text!("game", "对局")),
        ("positions", text!("positions", "局面")),
        ("hinted", text!("hinted", "有提示")),
        ("partial", text!("partial", "部分提示")),
        ("misread", text!("misread", "识别错误")),
        ("miscounted", text!("miscounted", "步数错误")),
        ("junk", text!("junk stored", "无效模板")),
        ("wrong_end", text!("wrong at the end", "结局有误")),
    ];
    let title = text!(
        "Whole games on a restless screen, with nothing taught",
        "画面不停变化时的完整对局（未学习任何棋子）"
    );
    let (mut table, mut all) = (Table::new("restless", title, columns), Outcome::default());
    let (mut templates, mut rng) = (Templates::empty(), Rng::with_seed(games.seed));
    for number in 0..games.count {
        let preset = [Preset::King, Preset::Boss, Preset::King, Preset::King, Preset::Sequel][number % 5];
        let (skin, obeys) = (1 + (games.seed % SKINS + number as u64) % SKINS, number % 2 == 0);
        let effects = rng.choose_multiple(games.effects.iter().copied(), games.mixed);
        let stones = if preset == Preset::King { rng.usize(2..=4) } else { 0 };
        let deal =
            Deal { families: rng.usize(3..=5), stones, steps: games.steps, ..Deal::new(preset.rules()) };
        let mut board =
            practice::Table::new(deal.position(rng.u64(..)), Skin::from_seed(skin), WINDOW.0, WINDOW.1);
        board.set_effects(Effects::new(&effects, rng.u64(..)));
        let told = GameSettings::of(preset, games.steps);
        let mut session = Session::new(board, told, templates, PACE);
        let outcome =
            tracing::info_span!("game", number).in_scope(|| play(&mut session, obeys, &mut rng.fork()));
        templates = session.stored;

        let names: Vec<String> = effects.iter().map(|effect| effect.name()).collect();
        let player = if obeys { text!("follows", "照提示") } else { text!("disobeys", "不照提示") };
        let label = text!(
            "{mode}, skin {skin}, {player}: {names}",
            "{mode}，皮肤 {skin}，{player}：{names}",
            mode = Text::verbatim(preset.name()),
            player = player,
            names = Text::verbatim(names.join(","))
        );
        table.push(
            [&[Figure::Label(label)][..], &outcome.counts().map(|count| Figure::Count(count as u64))]
                .concat(),
        );
        all = all.plus(outcome);
        progress(number + 1, games.count);
    }
    let mut report = Report::default();
    report.add(table);
    report.at_least(90.0, text!("positions hinted", "有提示的局面"), all.hinted, all.positions);
    report.at_most(15.0, text!("partial hints", "部分提示"), all.partial, all.hinted);
    report.at_most(0.0, text!("hints on a misread board", "识别错误的提示"), all.misread, all.positions);
    report.at_most(0.0, text!("hints with the wrong steps", "步数错误的提示"), all.miscounted, all.positions);
    report.at_most(
        0.0,
        text!("junk tiles stored", "保存的无效模板"),
        all.junk,
        all.junk.max(templates.entries().len()),
    );
    report.at_most(
        0.0,
        text!("games that end with the wrong steps or score", "结束时步数或得分有误的对局"),
        all.wrong_ends,
        games.count,
    );
    report
}

fn play(session: &mut Session, obeys: bool, rng: &mut Rng) -> Outcome {
    let names = |templates: &Templates| -> BTreeSet<Cell> {
        templates.entries().iter().map(|entry| entry.cell).collect()
    };
    let (mut outcome, mut rightly_used) = (Outcome::default(), names(&session.stored));
    let mut last: Option<Position> = None;
    loop {
        let truth = session.table.position().clone();
        let patience = if last.is_some() { PATIENCE.0 } else { PATIENCE.1 };
        let (mut best, mut rested): (Option<Hint>, Option<Duration>) = (None, None);
        while best.as_ref().is_none_or(Hint::is_partial)
            && rested.is_none_or(|then| session.now < then + patience)
        {
            for hint in session.next_frame() {
                if agrees(hint.position.board(), truth.board()) {
                    outcome.miscounted += usize::from(hint.position.steps() != truth.steps());
                    best = Some(Hint::clone(&hint));
                } else if !last.as_ref().is_some_and(|last| agrees(hint.position.board(), last.board())) {
                    tracing::warn!("misread:\n{}as\n{}", truth.board(), hint.position.board());
                    outcome.misread += 1;
                }
            }
            rested = rested.or(session.table.at_rest().then_some(session.now));
        }
        let follower = session.advisor.follower();
        let believed =
            follower.map(|it| &it.observation().board).filter(|board| agrees(board, truth.board()));
        rightly_used.extend(believed.iter().flat_map(|board| board.cells().map(|(_, cell)| cell)));
        let is_king = truth.rules().preset == Preset::King;
        if follower.is_some_and(|follower| is_king && follower.score() != truth.score()) {
            tracing::debug!(
                position = outcome.positions,
                truth = truth.score(),
                believed = follower.map(|it| it.score()),
                "the score is off"
            );
        }
        if truth.steps() == 0 {
            outcome.wrong_ends = usize::from(
                !follower.is_some_and(|it| it.steps() == 0 && (!is_king || it.score() == truth.score())),
            );
            outcome.junk = names(&session.stored).difference(&rightly_used).count();
            return outcome;
        }
        if best.as_ref().is_none_or(Hint::is_partial) {
            let read = session.advisor.view().map(|view| view.reading.board.to_string()).unwrap_or_default();
            tracing::debug!(waiting = ?session.advisor.state().waiting(), "no whole hint for:\n{}read as\n{read}", truth.board());
        }
        outcome.positions += 1;
        outcome.hinted += usize::from(best.is_some());
        outcome.partial += usize::from(best.as_ref().is_some_and(Hint::is_partial));
        let played = best.filter(|_| obeys).map_or_else(|| own_move(&truth, rng), |hint| hint.turn.played);
        session.table.play(played).expect("a move on a board that agrees with the game is legal in it");
        last = Some(truth);
    }
}

/// What a player does who has no hint or ignores it: mostly some merge, and now and then anything.
fn own_move(position: &Position, rng: &mut Rng) -> Move {
    let mut moves = position.legal_moves();
    rng.shuffle(&mut moves);
    let merges = |played: &&Move| position.clone().play(**played).is_ok_and(|turn| !turn.waves.is_empty());
    *moves.iter().find(merges).filter(|_| rng.u8(..5) > 0).unwrap_or(&moves[0])
}

/// Equal but for unread cells and the families' letters, which a self-taught reader chooses.
fn agrees(read: &Board, truth: &Board) -> bool {
    let known = read.cells().filter(|&(_, cell)| cell != Cell::Unknown);
    let pairs: BTreeSet<(Cell, Option<Cell>)> =
        known.map(|(square, cell)| (cell, truth.get(square))).collect();
    let tier = |cell: Cell| cell.tile().map(|tile| tile.tier).ok_or(cell);
    read.size() == truth.size()
        && pairs.iter().all(|&(name, true_name)| {
            true_name.map(tier) == Some(tier(name))
                && pairs.iter().filter(|other| other.0 == name || other.1 == true_name).count() == 1
        })
}

impl Outcome {
    fn counts(self) -> [usize; 7] {
        [self.positions, self.hinted, self.partial, self.misread, self.miscounted, self.junk, self.wrong_ends]
    }

    fn plus(self, other: Outcome) -> Outcome {
        let [positions, hinted, partial, misread, miscounted, junk, wrong_ends] =
            std::array::from_fn(|index| self.counts()[index] + other.counts()[index]);
        Outcome { positions, hinted, partial, misread, miscounted, junk, wrong_ends }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_games_under_mixed_effects_meet_every_target() {
        let short = Games { count: 3, steps: 5, effects: Effect::DEVELOPED_ON.to_vec(), mixed: 3, seed: 0 };
        let report = games(&short, &|_, _| {});
        let is_met = report.missed().is_empty();
        assert!(is_met, "{}", report.into_tables().iter().map(Table::to_string).collect::<String>());
    }

    #[test]
    fn a_reading_agrees_under_other_letters_but_not_with_two_names_for_a_kind_or_one_for_two() {
        let board = |top: &str| format!("{top}\n?? ?? ??\n?? ?? ??").parse::<Board>().unwrap();
        for (read, verdict) in [
            ("Q1 Q1 R1", true),
            ("Q1 ?? R1", true),
            ("Q1 S1 R1", false),
            ("Q1 Q1 Q1", false),
            ("Q1 Q1 R2", false),
            ("Q1 Q1 XX", false),
        ] {
            assert_eq!(agrees(&board(read), &board("A1 A1 B1")), verdict, "{read}");
        }
    }
}
