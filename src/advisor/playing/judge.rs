//! Deciding which game a board at rest belongs to, and whether to believe it yet.

use std::time::Duration;

use super::case::{Believed, Case};
use super::game::Game;
use super::patience::{AT_ODDS, NEVER};
use crate::advisor::reading::Screen;
use crate::advisor::settings::AdvisorSettings;
use crate::advisor::state::Waiting;
use crate::advisor::watching::Rest;
use crate::vision::Reader;

pub enum Verdict {
    Believed(Box<Believed>),
    /// To be judged again when it has stood so long.
    TooSoon(Duration),
    NotBelieved(Waiting),
}

/// The last of `games` is the present one, whose pictures `reader` has.
pub fn judge(
    rest: &Rest,
    screen: Screen,
    reader: &Reader,
    games: &[Game],
    settings: &AdvisorSettings,
) -> Verdict {
    let case = Case { rest, screen, reader, settings };
    let latest = games.len().wrapping_sub(1);
    let present = games.last().and_then(|game| case.going_on(game, latest, reader, &rest.reading));
    let is_plain = |it: &Believed| {
        let last = &it.follower.facts().last;
        !last.is_odd() && (!last.is_a_change || last.is_traced())
    };
    // A mark, a source or an old screenshot may have taken the advisor away from a game that then comes back.
    let earlier = |(index, game): (usize, &Game)| {
        let reader = Reader::new(game.with_its_pictures(reader.templates()), reader.layout().clone());
        case.going_on(game, index, &reader, &screen.read(&reader)).filter(is_plain)
    };
    let is_this_game = |it: &Believed| {
        settings.overrides.one_game
            || !it.follower.is_another_game(&games[latest].follower, games[latest].is_seen)
    };
    let believed = match present.filter(is_this_game) {
        Some(present) if is_plain(&present) => present,
        present => {
            let earlier =
                games.iter().enumerate().rev().skip(1).filter(|it| !it.1.is_over()).find_map(earlier);
            earlier.or(present).unwrap_or_else(|| case.first_board())
        }
    };
    let before = believed.game.map(|index| &games[index]);
    let wait = case.wait(&believed, before, games.last());
    match case.refusal(&believed, before) {
        // Three in a line, or cells that are hidden, may yet be a move under way.
        Some(Waiting::Unplayable(_)) if rest.stood < AT_ODDS => Verdict::TooSoon(AT_ODDS),
        Some(reason) => Verdict::NotBelieved(reason),
        None if wait == NEVER => Verdict::NotBelieved(Waiting::Moving),
        None if rest.stood < wait => Verdict::TooSoon(wait),
        None => Verdict::Believed(Box::new(believed)),
    }
}
