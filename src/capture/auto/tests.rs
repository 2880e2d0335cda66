//! The chooser against scripted screens, on a clock of the test's own.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::board::BoardColours;
use super::chooser::Chooser;
use super::history::{Look, Picture};
use crate::capture::error::{AdbError, CaptureError, MuMuError};
use crate::capture::source::Reason;
use crate::capture::spec::SourceSpec;
use crate::capture::ways::{Instance, Route, Way};
use Screen::*;

const TICK_MS: u64 = 50;

/// What a way shows. Boards with different numbers differ.
#[derive(Clone, Debug, PartialEq)]
enum Screen {
    Board(u8),
    /// With scenery that changes at every look.
    Lively(u8),
    Menu,
    LivelyMenu,
    Fails(CaptureError),
    Unlisted,
}

/// Ways are named by a letter for their instance and one for their kind: `m` MuMu, `w` its window, `x` a
/// further window, `a` adb.
struct Rig {
    chooser: Chooser,
    screens: Vec<(&'static str, Screen)>,
    /// What each way last saw, and when.
    seen: HashMap<Route, (Screen, Instant)>,
    now: Instant,
    focus: &'static str,
    ran_adb: bool,
}

fn way(name: &str) -> Way {
    let instance = u32::from(name.as_bytes()[0]);
    let route = match &name[1..] {
        "m" => Route::MuMu(instance),
        "w" => Route::Window(instance),
        "x" => Route::Window(instance + 100),
        _ => Route::Adb(name.into()),
    };
    let (spec, is_likely) = (SourceSpec::Window(name.into()), !name.ends_with('x'));
    Way { route, instance: Instance::Process(instance), spec, label: name.into(), is_likely, focused: false }
}

impl Rig {
    /// Fastest first.
    fn new<const N: usize>(screens: [(&'static str, Screen); N]) -> Rig {
        let (chooser, seen, now) = (Chooser::default(), HashMap::new(), Instant::now());
        Rig { chooser, screens: screens.into(), seen, now, focus: "", ran_adb: false }
    }

    /// Shows `screen` through the ways whose names start so.
    fn show(&mut self, names: &str, screen: Screen) -> &mut Rig {
        self.screens
            .iter_mut()
            .filter(|(name, _)| name.starts_with(names))
            .for_each(|it| it.1 = screen.clone());
        self
    }

    fn tick(&mut self) {
        self.now += Duration::from_millis(TICK_MS);
        let listed = self.screens.iter().filter(|(_, screen)| *screen != Unlisted);
        let ways = listed.map(|(name, _)| Way { focused: *name == self.focus, ..way(name) });
        self.chooser.set_ways(ways.collect(), self.now);
        let plan = self.chooser.decide(false, self.now);
        self.ran_adb |= plan.list_devices;
        for (name, screen) in &self.screens {
            let route = way(name).route;
            let (in_use, is_adb) = (self.chooser.route() == Some(&route), name.ends_with('a'));
            let gap = if in_use {
                0
            } else if plan.is_searching {
                200
            } else {
                700
            } + if is_adb { 300 } else { 0 };
            let last = self.seen.get(&route);
            let is_due = last.is_none_or(|(_, at)| self.now >= *at + Duration::from_millis(gap));
            if !is_due || !(in_use || plan.standby.contains(&route)) {
                continue;
            }
            let changed =
                matches!(screen, Lively(_) | LivelyMenu) || last.is_none_or(|(old, _)| old != screen);
            let outcome = match screen {
                Board(number) | Lively(number) => {
                    Ok(Picture { changed, board: Some(BoardColours(vec![[[number % 6 * 50; 3]; 4]; 9])) })
                }
                Menu | LivelyMenu => Ok(Picture { changed, board: None }),
                Fails(error) => Err(error.clone()),
                Unlisted => Err(CaptureError::WindowClosed),
            };
            self.ran_adb |= is_adb;
            self.seen.insert(route.clone(), (screen.clone(), self.now));
            self.chooser.record(&route, Look { at: self.now, took: Duration::ZERO, outcome });
        }
    }

    fn in_use(&self) -> &str {
        self.chooser.in_use().map_or("", |it| &it.way.label)
    }

    fn reason(&self) -> Reason {
        self.chooser.describe(self.now).unwrap().reason
    }

    /// Goes to this way within the time, by no other.
    #[track_caller]
    fn takes(&mut self, name: &str, millis: u64) -> &mut Rig {
        let before = self.in_use().to_owned();
        for _ in 0..millis / TICK_MS {
            self.tick();
            if self.in_use() != before {
                break;
            }
        }
        assert_eq!(self.in_use(), name);
        self
    }

    #[track_caller]
    fn stays(&mut self, millis: u64) -> &mut Rig {
        let before = self.in_use().to_owned();
        for _ in 0..millis / TICK_MS {
            self.tick();
            assert_eq!(self.in_use(), before);
        }
        self
    }
}

fn replaces(name: &str, cause: Option<CaptureError>) -> Reason {
    Reason::Replaces { way: way(name).spec, cause }
}

#[test]
fn the_fastest_way_that_shows_a_board_is_taken_and_adb_is_left_alone() {
    let broken = Fails(MuMuError::NotConnected.into());
    for (mumu, window, further, taken) in [
        (Board(1), Board(1), Menu, "Am"),
        (broken.clone(), Board(1), Menu, "Aw"),
        (Fails(CaptureError::Black), Lively(1), LivelyMenu, "Aw"),
        (Unlisted, Menu, Board(1), "Ax"),
    ] {
        let mut rig =
            Rig::new([("Am", mumu), ("Aw", window), ("Ax", further), ("Aa", Board(1)), ("Ba", Board(2))]);
        rig.takes(taken, 200).stays(25_000);
        assert_eq!((rig.reason(), rig.ran_adb), (Reason::Fastest, false), "{taken}");
    }
}

#[test]
fn a_way_that_fails_gives_way_within_two_seconds_and_is_taken_again_when_it_is_back() {
    for cause in
        [CaptureError::Black, CaptureError::Minimised, CaptureError::WindowHung, CaptureError::WindowClosed]
    {
        let failed = if cause == CaptureError::WindowClosed { Unlisted } else { Fails(cause.clone()) };
        // The other instance's board must not be taken for this game's.
        let mut rig = Rig::new([("Aw", Board(1)), ("Ax", LivelyMenu), ("Bw", Board(5)), ("Aa", Board(1))]);
        rig.takes("Aw", 200).stays(1000);
        rig.show("Aw", failed).show("Aa", Board(2)).takes("Aa", 1000).stays(3000);
        assert_eq!(rig.reason(), replaces("Aw", Some(cause)));
        // It comes back with the board that it left with, and then catches up.
        rig.show("Aw", Board(1)).stays(3000).show("Aw", Board(2)).takes("Aw", 1000).stays(5000);
    }
}

#[test]
fn scenery_that_stops_has_adb_asked_and_the_next_move_shows_the_window_to_be_stale() {
    let mut rig = Rig::new([("Aw", Lively(1)), ("Aa", Lively(1))]);
    rig.takes("Aw", 200).stays(3000);
    assert!(!rig.ran_adb);
    rig.show("Aw", Board(1)).show("Aa", Lively(2)).takes("Aa", 1500);
    assert_eq!(rig.reason(), replaces("Aw", Some(CaptureError::Stale)));
    rig.show("Aa", Menu).stays(15_000).show("Aa", Lively(3)).stays(3000);
    rig.show("Aw", Lively(3)).takes("Aw", 1000);
}

#[test]
fn a_still_game_that_freezes_is_found_out_by_any_second_way() {
    let mut rig = Rig::new([("Am", Board(1)), ("Aw", Board(1))]);
    rig.takes("Am", 200).stays(5000).show("Aw", Board(2)).takes("Aw", 1500).stays(5000);

    let mut rig = Rig::new([("Aw", Board(1)), ("Aa", Board(1))]);
    rig.takes("Aw", 200).show("Aa", Board(2)).stays(29_000).takes("Aa", 2000);
    rig.show("Aw", Board(2)).takes("Aw", 1000).stays(5000).show("Aa", Board(3)).takes("Aa", 1500);
}

#[test]
fn a_frozen_window_never_stands_in_for_a_game_that_has_gone_on() {
    for next in [Board(2), Menu] {
        let mut rig = Rig::new([("Am", Board(1)), ("Aw", Board(1))]);
        rig.takes("Am", 200).stays(2000).show("Am", next).stays(5000);
        rig.show("Am", Fails(MuMuError::Crashed.into())).stays(5000);
    }
}

#[test]
fn moves_menus_and_a_moments_black_change_nothing() {
    let mut rig = Rig::new([("Am", Board(1)), ("Aw", Board(1)), ("Aa", Board(1))]);
    rig.takes("Am", 200);
    for millis in (100..2000).step_by(150) {
        for screen in [Board(2), Menu, Board(3), LivelyMenu] {
            rig.show("A", screen).stays(millis);
        }
    }
    assert!(!rig.ran_adb);
    let mut rig = Rig::new([("Aw", Board(1)), ("Aa", Board(1))]);
    rig.takes("Aw", 200).show("A", Fails(CaptureError::Black)).stays(300).show("A", LivelyMenu).stays(60_000);
    assert!(!rig.ran_adb);
}

#[test]
fn with_no_board_in_view_adb_is_tried_in_the_end() {
    for (screen, grace) in [(Menu, 2500), (LivelyMenu, 19_500)] {
        let mut rig = Rig::new([("Aw", screen), ("Aa", Board(1))]);
        rig.takes("Aw", 200).stays(grace);
        assert_eq!((rig.reason(), rig.ran_adb), (Reason::Likeliest, false));
        rig.takes("Aa", 1500);
        assert_eq!(rig.reason(), replaces("Aw", None));
    }
}

#[test]
fn with_nothing_better_a_failing_way_is_kept_for_its_message() {
    let mut rig = Rig::new([
        ("Aw", Fails(CaptureError::Minimised)),
        ("Ax", Menu),
        ("Aa", Fails(AdbError::KeepAlive.into())),
    ]);
    rig.takes("Aw", 200).stays(30_000).show("A", Unlisted).takes("", 200);
    Rig::new([("Aa", Fails(AdbError::Unauthorised("a".into()).into()))]).takes("Aa", 200);
}

#[test]
fn of_two_boards_the_one_that_is_played_is_followed() {
    let mut rig = Rig::new([("Aw", Board(1)), ("Bw", Board(2))]);
    rig.takes("Aw", 200).stays(3000);
    assert_eq!(rig.chooser.describe(rig.now).unwrap().also_showing, [way("Bw").spec]);
    rig.show("Bw", Board(3)).takes("Bw", 2000);
    assert_eq!(rig.reason(), Reason::BeingPlayed);
    for number in 4..20 {
        rig.show("Bw", Board(number)).stays(1000).show("Aw", Board(number + 2)).stays(1000);
    }
    rig.takes("Aw", 5000).stays(30_000);
    // A dialog, or a moment's minimising, does not hand the game to the idle one.
    for away in [Menu, Fails(CaptureError::Minimised)] {
        rig.show("Aw", away).stays(5000).show("Aw", Board(21)).stays(2000);
    }
}

#[test]
fn a_board_counts_however_long_its_search_took() {
    let (mut chooser, at, took) = (Chooser::default(), Instant::now(), Duration::from_secs(9));
    chooser.set_ways(vec![way("Aw"), way("Bw")], at);
    for (name, board) in [("Aw", None), ("Bw", Some(BoardColours(vec![[[100; 3]; 4]; 9])))] {
        chooser.record(&way(name).route, Look { at, took, outcome: Ok(Picture { changed: true, board }) });
    }
    chooser.decide(false, at + took);
    assert_eq!(chooser.route(), Some(&way("Bw").route));
}

#[test]
fn a_pause_hands_the_game_to_nobody() {
    let mut rig = Rig::new([("Aw", Board(1)), ("Bw", Board(2))]);
    rig.takes("Aw", 200).stays(1000);
    rig.now += Duration::from_secs(60);
    let board = Some(BoardColours(vec![[[100; 3]; 4]; 9]));
    rig.chooser.record(
        &way("Bw").route,
        Look { at: rig.now, took: Duration::ZERO, outcome: Ok(Picture { changed: false, board }) },
    );
    rig.stays(1000);
}

#[test]
fn a_search_for_phones_before_the_emulator_starts_does_not_let_its_adb_run() {
    let mut rig = Rig::new([("Aw", Unlisted), ("Aa", Unlisted)]);
    assert!(std::mem::take(&mut rig.stays(1000).ran_adb));
    assert!(!rig.show("A", Board(1)).takes("Aw", 200).stays(10_000).ran_adb);
}

#[test]
fn the_focus_decides_at_first_and_holds_off_a_macro_in_the_other_instance() {
    let mut rig = Rig::new([("Aw", Board(1)), ("Bw", Board(2))]);
    rig.focus = "Bw";
    rig.takes("Bw", 200).stays(1000).show("Bw", Board(3)).stays(1000);
    for number in 4..12 {
        rig.show("Aw", Board(number)).stays(2000);
    }
}
