//! Deciding which game a board at rest belongs to, and whether to believe it yet. The more it takes to explain,
//! the longer it must stand.

use std::time::Duration;

use super::game::Game;
use crate::advisor::reading::{Observed, Screen, tiles};
use crate::advisor::settings::AdvisorSettings;
use crate::advisor::state::Waiting;
use crate::advisor::watching::{Glance, Rest};
use crate::follow::{Follower, Observation, Unpictured};
use crate::game::{Board, Cell, MAX_FAMILIES, Square, Tier, regions};
use crate::vision::{Reader, Reading, Templates};

/// No advice is given with more than one cell in this many unknown.
const UNKNOWN_ONE_IN: usize = 9;
/// More than one cell in this many with nothing of a tile to be seen is a dialog, whatever the rules say of
/// them. A banner across one row is not. So is something on this many of the 570 points of most cells.
const DIALOG: (usize, usize) = (6, 300);

/// If no move explains it. In recordings of other games, one in mid-cascade holds still for 0.1 s.
const UNEXPLAINED: Duration = Duration::from_millis(150);
/// If it was also read through covers, or has new pictures.
const UNCLEAR: Duration = Duration::from_millis(450);
/// If it has unknown cells, or the counter or one cell is at odds with the move. A pop-up lasts about as long.
const AT_ODDS: Duration = Duration::from_millis(620);
/// If it has more against it than that, or is a board that the game has left behind.
const DOUBTFUL: Duration = Duration::from_millis(1100);
/// If it has what may be the gaps of a cascade, or of a card in the player's hand; or three bare tiles in a line.
const PERHAPS_GAPS: Duration = Duration::from_secs(5);
/// If those gaps lie as a merge leaves them.
const NEVER: Duration = Duration::MAX;

pub enum Verdict {
    Believed(Box<Believed>),
    /// To be judged again when it has stood so long.
    TooSoon(Duration),
    NotBelieved(Waiting),
}

/// A game with one more rest.
pub struct Believed {
    /// Its place among the games; `None` for a new one.
    pub game: Option<usize>,
    pub follower: Follower,
    pub observed: Observed,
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
    let is_this_game =
        |it: &Believed| !it.follower.is_another_game(&games[latest].follower, games[latest].is_seen);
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

struct Case<'a> {
    rest: &'a Rest,
    screen: Screen<'a>,
    reader: &'a Reader,
    settings: &'a AdvisorSettings,
}

impl Case<'_> {
    fn going_on(&self, game: &Game, index: usize, reader: &Reader, reading: &Reading) -> Option<Believed> {
        (game.follower.facts().setup.board.size() == reading.board.size()).then_some(())?;
        let facts = game.follower.facts();
        let is_first = facts.moves.is_empty() && Glance::at(reading).agrees_with(&Glance::of(facts));
        let families = (!is_first).then(|| facts.setup.board.families().len());
        let with = |made: &[_]| {
            let observed = self.screen.observe(reader, reading, families, made, &game.pictures);
            let mut observation = self.observation(&observed);
            observation.rest.advised = game.advised();
            let _span = tracing::debug_span!("explain").entered();
            Believed {
                game: Some(index),
                follower: game.follower.after(observation, observed.library.clone()),
                observed,
            }
        };
        let believed = with(&[]);
        // A kind that a merge has made is given the picture of its cell, even if that passes for another.
        let mut made = believed.follower.facts().unpictured.clone();
        made.retain(|Unpictured { square, .. }| {
            !self.screen.restless.contains(square) && !believed.observed.blank.contains(square)
        });
        let cost = believed.follower.facts().last.cost;
        let pictured = (!made.is_empty() && !reading.is_builtin).then(|| with(&made));
        Some(pictured.filter(|it| it.follower.facts().last.cost <= cost).unwrap_or(believed))
    }

    fn first_board(&self) -> Believed {
        let reader = Reader::new(self.reader.templates().kept(), self.reader.layout().clone());
        let is_as_read = reader.templates().entries().len() == self.reader.templates().entries().len();
        let reading = if is_as_read { self.rest.reading.clone() } else { self.screen.read(&reader) };
        let observed = self.screen.observe(&reader, &reading, None, &[], &Templates::empty());
        let mut follower =
            Follower::begin(self.observation(&observed), observed.library.clone(), &self.settings.game);
        if !self.settings.game.drops.is_empty() {
            // The drops that were told go by letters, which new pictures have only now been given.
            let mut templates = observed.templates.clone();
            tiles::learn(&mut templates, follower.facts());
            follower.revise(
                tiles::library(&templates, observed.reading.is_builtin),
                &self.settings.game,
                |_| {},
            );
        }
        Believed { game: None, follower, observed }
    }

    /// Without what the settings override.
    fn observation(&self, observed: &Observed) -> Observation {
        let mut observation = observed.observation.clone();
        observation.rest.counter.take_if(|_| self.settings.overrides.counter);
        observation.rest.preview.retain(|_| !self.settings.overrides.preview);
        observation
    }

    fn refusal(
        &self,
        Believed { follower, observed, .. }: &Believed,
        before: Option<&Game>,
    ) -> Option<Waiting> {
        let (Observed { reading, .. }, board) = (observed, &follower.facts().setup.board);
        let (area, unread) = (board.size().area(), reading.board.unknown());
        let is_hidden = |square: &&Square| {
            let was_a_block = before.is_some_and(|it| {
                matches!(it.follower.facts().setup.board[**square], Cell::Stone | Cell::Hole)
            });
            reading.evidence_at(**square).glimpse.is_none() && !was_a_block
        };
        let covered = reading.evidence.iter().filter(|cell| cell.cover.count() >= DIALOG.1).count();
        let is_dialog =
            unread.iter().filter(is_hidden).count() * DIALOG.0 > area || 2 * (covered + unread.len()) > area;
        let as_read = &self.rest.reading;
        // A dimmed board, or another game's, has no cards to learn.
        let is_strange = !observed.has_cards
            && observed.templates.entries().len() > self.reader.templates().entries().len();
        if is_strange || board.families().len() > MAX_FAMILIES && as_read.unread().is_some() {
            Some(Waiting::Unread(as_read.unread().unwrap_or_else(|| as_read.covered())))
        } else if is_dialog {
            Some(Waiting::Unread(reading.unread().unwrap_or_else(|| reading.covered())))
        } else if board.unknown().len() * UNKNOWN_ONE_IN > area {
            Reading { board: board.clone(), ..reading.clone() }.unread().map(Waiting::Unread)
        } else {
            follower.facts().position().err().map(Waiting::Unplayable)
        }
    }

    fn wait(&self, believed: &Believed, before: Option<&Game>, present: Option<&Game>) -> Duration {
        let (Believed { follower, observed, .. }, when) =
            (believed, |holds: bool, wait| if holds { wait } else { Duration::ZERO });
        let (facts, reading) = (follower.facts(), &observed.reading);
        let (board, last) = (&facts.setup.board, &facts.last);
        if before.is_some_and(|it| {
            !last.is_a_change
                && !last.is_odd()
                && it.follower.facts().setup.board.unknown().len() >= board.unknown().len()
        }) {
            return Duration::ZERO;
        }
        let (is_a_move, unknown) = (before.is_some() && last.is_traced(), board.unknown());
        // A merge leaves two gaps or more, and with the drops unknown some finished move fits many such boards.
        let is_a_gap = |square: &&Square| {
            let is_new = before.is_some_and(|it| it.is_seen && !it.blank.contains(square));
            is_new && !(is_a_move && !last.is_odd() && matches!(board[**square], Cell::Stone | Cell::Hole))
        };
        let in_gaps: Vec<Square> = observed.blank.iter().filter(is_a_gap).copied().collect();
        let gaps = in_gaps.len();
        let is_foretold = is_a_move && !last.is_odd() && (gaps < 2 || facts.setup.drops.fully_known());
        let is_clear = observed.templates.entries().len() == self.reader.templates().entries().len()
            && reading
                .board
                .cells()
                .all(|(square, cell)| cell == Cell::Hole || reading.evidence_at(square).is_clear());
        let has_gone_back = match before {
            Some(_) => follower.has_gone_back(),
            None => present.is_some_and(|it| it.is_seen && !it.is_over() && it.follower.has_shown(board)),
        };
        // The rules can fill in a cell or two of almost any picture of a move under way.
        let is_newly_unread = |square: Square| {
            let cell = board.size().index(square);
            let then = before.map(|it| &it.follower.log().last_rest().cells[cell]);
            then.is_some_and(|it| !it.pictures().is_empty() && *it != observed.observation.rest.cells[cell])
        };
        let is_filled_in = self.rest.is_a_glimpse && reading.board.unknown().into_iter().any(is_newly_unread);
        let is_bare = |square: &Square| reading.evidence_at(*square).is_clear();
        let holds_a_match = regions(&reading.board).iter().any(|it| it.squares.iter().all(is_bare));
        let is_restless = unknown.iter().any(|square| self.screen.restless.contains(square));
        [
            when(!is_a_move && present.is_some(), UNEXPLAINED),
            when(!is_a_move && !is_clear, UNCLEAR),
            when(
                gaps > 0 || !unknown.is_empty() || (last.is_odd() && (is_a_move || !last.is_a_change)),
                AT_ODDS,
            ),
            when(
                has_gone_back
                    || is_filled_in
                    || (is_a_move && last.is_very_odd())
                    || (!unknown.is_empty() && (is_restless || !is_a_move)),
                DOUBTFUL,
            ),
            when((gaps > 0 && !is_foretold) || holds_a_match, PERHAPS_GAPS),
            when(!is_foretold && are_left_by_a_merge(&in_gaps, &reading.board), NEVER),
        ]
        .into_iter()
        .fold(Duration::ZERO, Duration::max)
    }
}

/// Whether every gap is in a line of three with another, and with a third or a merged tile.
fn are_left_by_a_merge(gaps: &[Square], board: &Board) -> bool {
    let is_merged =
        |square: &Square| board.get(*square).and_then(Cell::tile).is_some_and(|it| it.tier > Tier::White);
    let is_in_a_line = |gap: &Square| {
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(down, right)| {
            let along: Vec<Square> = (-2..=2).filter_map(|n| gap.step((n * down, n * right))).collect();
            along.windows(3).any(|line| {
                let empty = line.iter().filter(|it| gaps.contains(it)).count();
                line.contains(gap) && (empty == 3 || (empty == 2 && line.iter().any(is_merged)))
            })
        })
    };
    !gaps.is_empty() && gaps.iter().all(is_in_a_line)
}
