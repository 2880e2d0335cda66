use super::*;
use crate::game::{Deal, Fill, Preset, Rules, Setup, Size, Square, Stones};

const TICK: Duration = Duration::from_millis(25);

fn table(rules: Rules, steps: u32) -> Table {
    let board = "A1 A1 B1\nB1 C1 A1\nXX B1 C4+2".parse().unwrap();
    Table::new(Position::new(Setup { rules, steps, ..Setup::new(board) }).unwrap(), Skin::builtin(), 320, 200)
}

fn usual() -> Table {
    table(Preset::King.rules(), 5)
}

fn centre(table: &Table, square: &str) -> Point {
    table.scene.layout().point(spot_of(square.parse::<Square>().unwrap()))
}

fn click(table: &mut Table, square: &str) -> Result<Option<Move>, IllegalMove> {
    let point = centre(table, square);
    table.press(point);
    // No hand is quite steady.
    table.release((point.0 + 2.0, point.1))
}

fn pull(table: &mut Table, square: &str, to: Point) -> Result<Option<Move>, IllegalMove> {
    table.press(centre(table, square));
    table.release(to)
}

fn made(written: &str) -> Result<Option<Move>, IllegalMove> {
    Ok(Some(written.parse().unwrap()))
}

fn differing_pixels(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels()
        .zip(b.pixels())
        .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24))
        .count()
}

#[test]
fn every_move_is_in_motion_throughout_and_runs_smoothly_into_the_new_board() {
    let king = Preset::King.rules();
    let other = Rules { stones: Stones::Falling, fill: Fill::Rows, ..king };
    for (seed, rules) in [king, other].into_iter().enumerate() {
        let deal = Deal { size: Size::new(5, 4).unwrap(), families: 3, stones: 3, ..Deal::new(rules) };
        let mut table = Table::new(deal.position(seed as u64), Skin::builtin(), 300, 220);
        for step in 0..9 {
            let moves = table.position().legal_moves();
            let points = |&candidate: &Move| table.position().clone().play(candidate).unwrap().points();
            let played =
                [moves.iter().copied().max_by_key(points).unwrap(), moves[0], moves[moves.len() - 1]]
                    [step % 3];
            table.play(played).unwrap();
            let mut last = (table.frame(), Vec::new());
            while let Some((animation, _)) = &table.animation {
                last.1 = animation.moment().pieces;
                table.advance(TICK);
                let frame = table.frame();
                assert!(differing_pixels(&frame, &last.0) > 30, "{played} pauses");
                last.0 = frame;
            }
            assert!(last.0 == table.scene.still(table.position()));
            for settled in Piece::all_on(table.position().board(), &[]) {
                let near = |piece: &Piece| {
                    (piece.spot.0 - settled.spot.0).hypot(piece.spot.1 - settled.spot.1) < 0.5
                };
                assert!(
                    last.1.iter().any(|piece| piece.face == settled.face && near(piece)),
                    "{played} jumps"
                );
            }
        }
    }
}

#[test]
fn a_cascade_of_many_waves_is_hurried_through() {
    let deal = Deal { families: 1, size: Size::new(10, 10).unwrap(), ..Deal::new(Preset::King.rules()) };
    let position = deal.position(0);
    let is_long = |&played: &Move| position.clone().play(played).unwrap().waves.len() > 20;
    let long = position.legal_moves().into_iter().step_by(40).find(is_long).unwrap();
    let mut table = Table::new(position, Skin::builtin(), 64, 40);
    table.play(long).unwrap();
    table.advance(Duration::from_secs(10));
    assert!(table.at_rest());
}

#[test]
fn a_card_follows_the_pointer_and_swaps_with_the_one_it_is_dropped_on() {
    let mut table = usual();
    let (still, target) = (table.frame(), centre(&table, "r2c3"));
    table.press(centre(&table, "r1c3"));
    assert!(table.at_rest() && table.frame() == still);
    table.point_at((target.0 - 9.0, target.1));
    let carried = table.frame();
    table.point_at(target);
    assert!(!table.at_rest() && carried != still && carried != table.frame());
    assert_eq!(table.release(target), made("swap r1c3 r2c3"));
    assert_eq!((table.position().score(), table.position().steps()), (30, 4));
}

#[test]
fn two_clicks_swap_and_a_change_of_mind_does_not() {
    let mut table = usual();
    let still = table.frame();
    for second in ["r1c1", "r3c1"] {
        assert_eq!(click(&mut table, "r1c1"), Ok(None));
        assert!(table.frame() != still, "the chosen card is not marked");
        assert_eq!(click(&mut table, second), Ok(None));
        assert!(table.frame() == still);
    }
    assert_eq!(click(&mut table, "r1c1"), Ok(None));
    assert!(matches!(click(&mut table, "r1c2"), Err(IllegalMove::SameTiles(_))));
    assert_eq!(click(&mut table, "r3c3"), made("swap r1c2 r3c3"));
}

#[test]
fn a_card_let_go_off_the_board_is_dragged_out_even_outside_the_window() {
    for outside in [(310.0, 190.0), (-40.0, -900.0)] {
        assert_eq!(pull(&mut usual(), "r3c3", outside), made("drag r3c3"));
    }
}

#[test]
fn a_card_that_cannot_go_where_it_is_dropped_goes_home() {
    let mut table = table(Rules { drag: false, ..Preset::Sequel.rules() }, 5);
    let (still, stone, home) = (table.frame(), centre(&table, "r3c1"), centre(&table, "r1c1"));
    for (to, refused) in [(stone, true), ((0.0, 0.0), true), ((home.0 + 20.0, home.1), false)] {
        assert_eq!(pull(&mut table, "r1c1", to).is_err(), refused);
        assert!(!table.at_rest());
        table.advance(Duration::from_secs(1));
        assert!(table.frame() == still);
    }
}

#[test]
fn nothing_is_picked_up_in_mid_move_or_after_the_last_step() {
    let mut table = table(Preset::King.rules(), 2);
    for _ in 0..2 {
        table.play("swap r2c2 r3c3".parse().unwrap()).unwrap();
        assert_eq!(pull(&mut table, "r1c1", (0.0, 0.0)), Ok(None));
        table.advance(Duration::MAX);
    }
    assert_eq!(pull(&mut table, "r1c1", (0.0, 0.0)), Ok(None));
    assert!(table.at_rest() && table.panel().game_over);
}

#[test]
fn undo_takes_back_one_move_at_a_time_and_restart_all() {
    let mut table = usual();
    let start = table.position().clone();
    table.play("swap r1c3 r2c3".parse().unwrap()).unwrap();
    let after_one = table.position().clone();
    table.play("drag r3c3".parse().unwrap()).unwrap();
    for expected in [&after_one, &start, &start] {
        table.undo();
        assert!(table.at_rest() && table.position() == expected);
    }
    table.play("drag r3c3".parse().unwrap()).unwrap();
    table.restart();
    assert_eq!(table.position(), &start);
}

fn dealt() -> Table {
    Table::new(Deal::new(Preset::King.rules()).position(0), Skin::hard(0), 320, 200)
}

fn play_best(table: &mut Table) {
    let points = |&played: &Move| table.position().clone().play(played).unwrap().points();
    let best = table.position().legal_moves().into_iter().max_by_key(points).unwrap();
    table.play(best).unwrap();
    table.advance(Duration::from_secs(10));
}

#[test]
fn a_skill_changes_three_whites_and_nothing_else_and_outlasts_the_undoing_of_a_later_move() {
    let mut table = dealt();
    let start = table.position().clone();
    play_best(&mut table);
    let (before, score) = (table.position().clone(), table.score());
    let promoted = table.promote_whites(&mut fastrand::Rng::with_seed(0));
    let after = table.position().clone();
    assert!(promoted.len() == 3 && score > 0);
    for (at, tile) in before.board().tiles() {
        assert_eq!(after.board()[at].tile(), if promoted.contains(&at) { tile.merged() } else { Some(tile) });
    }
    assert_eq!((after.steps(), after.drops(), table.panel().score), (before.steps(), before.drops(), score));
    play_best(&mut table);
    assert!(table.score() > score);
    for expected in [(&after, score), (&start, 0)] {
        table.undo();
        assert_eq!((table.position(), table.score()), expected);
    }
}

#[test]
fn a_change_that_would_make_a_run_is_refused() {
    let mut table = usual();
    assert!(table.change_cells(&[("r1c3".parse().unwrap(), "A1".parse().unwrap())]).is_err());
    assert_eq!(table.position(), usual().position());
}

#[test]
fn a_new_line_up_is_a_family_that_the_game_has_not_had() {
    let mut table = dealt();
    play_best(&mut table);
    let words =
        |it: &Table| [it.position().board().rows(), it.position().drops().tokens()].concat().join(" ");
    let (before, score) = (words(&table), table.score());
    let second = table.change_line_up(crate::game::Family::FIRST);
    assert_eq!(words(&table), before.replace('A', "E"));
    table.change_line_up(second);
    assert_eq!((words(&table), table.score()), (before.replace('A', "F"), score));
}

#[test]
fn a_hesitant_hand_holds_a_card_still_over_dimmed_kinds_and_puts_it_back() {
    let mut table = usual();
    let calm = table.frame();
    table.hesitate(Square::new(0, 0), Square::new(1, 1));
    table.advance(Duration::from_millis(300));
    let (held, pieces) = (table.frame(), table.showing().0);
    let bright: Vec<Spot> = pieces.iter().filter(|piece| !piece.dimmed).map(|piece| piece.spot).collect();
    assert_eq!(bright, [(1.0, 0.0), (2.0, 1.0), (1.0, 1.0)]);
    let (x, y) = centre(&table, "r3c2");
    assert!(held.get_pixel(x as u32, y as u32).0 < calm.get_pixel(x as u32, y as u32).0);
    table.advance(Duration::from_millis(1600));
    assert!(!table.at_rest() && table.frame() == held);
    table.advance(Duration::from_millis(300));
    assert!(table.at_rest() && table.frame() == calm && table.position() == usual().position());
}

#[test]
fn as_effects_surprises_come_once_in_a_long_rest_after_their_moves() {
    for (effect, expected) in Effect::SURPRISES.into_iter().zip([&[8][..], &[4, 9], &[1, 3, 5, 7, 9]]) {
        let (mut table, mut surprised) = (dealt(), Vec::new());
        table.set_effects(Effects::new(&[effect], 0));
        for moves in 1..10 {
            play_best(&mut table);
            for _ in 0..4 {
                let before = table.position().clone();
                table.advance(Duration::from_secs(3));
                surprised.extend((!table.at_rest() || *table.position() != before).then_some(moves));
            }
        }
        assert_eq!(surprised, expected, "{effect:?}");
    }
}

#[test]
fn the_preview_shows_by_default_only_where_drops_repeat() {
    for (preset, shown) in [(Preset::King, true), (Preset::Boss, false)] {
        let mut table = Table::new(Deal::new(preset.rules()).position(1), Skin::builtin(), 320, 200);
        let by_default = table.frame();
        table.show_preview(!shown);
        assert!(table.frame() != by_default);
        table.show_preview(shown);
        assert!(table.frame() == by_default);
    }
}
