//! A move as a run of short phases. Unless the move stalls, something is moving in every moment of
//! every one.

use std::time::Duration;

use super::layout::{Spot, spot_of};
use super::scene::{Face, Piece};
use crate::game::{Board, Cell, Fall, Merge, Move, Size, Square, Turn};

const PHASE: Duration = Duration::from_millis(250);
/// A cascade can have a thousand waves, so the phases of a long one are shortened to fit in this.
const LONGEST: Duration = Duration::from_secs(10);
/// The share of a merge in which the cards gather, before the new one appears.
const GATHERING: f32 = 0.6;
/// The phases for which a stalling move holds its gaps on screen.
const STALLED_PHASES: usize = 3;
/// How much larger a card looks in the hand.
pub const LIFTED: f32 = 1.14;

/// A piece that changes evenly during a part of a phase, and is absent during the rest.
struct Tween {
    from: Piece,
    to: Piece,
    during: (f32, f32),
}

impl Tween {
    fn new(from: Piece, to: Piece) -> Tween {
        Tween { from, to, during: (0.0, 1.0) }
    }

    fn still(piece: Piece) -> Tween {
        Tween::new(piece, piece)
    }

    fn during(self, start: f32, end: f32) -> Tween {
        Tween { during: (start, end), ..self }
    }

    fn at(&self, progress: f32) -> Option<Piece> {
        let (Tween { from, to, .. }, (start, end)) = (self, self.during);
        let even = (progress - start) / (end - start);
        // Half eased and half even: soft at both ends, yet never slow enough to seem still.
        let share = 0.5 * even + 0.5 * even * even * (3.0 - 2.0 * even);
        let between = |from: f32, to: f32| from + (to - from) * share;
        (start..end).contains(&progress).then(|| Piece {
            spot: (between(from.spot.0, to.spot.0), between(from.spot.1, to.spot.1)),
            scale: between(from.scale, to.scale),
            opacity: between(from.opacity, to.opacity),
            ..*from
        })
    }
}

struct Phase {
    /// From the back to the front.
    tweens: Vec<Tween>,
    /// The move's points so far.
    earned: u64,
}

/// What to show at one moment.
pub struct Moment {
    pub pieces: Vec<Piece>,
    pub earned: u64,
    /// Whether the board still looks more like the one before the move than any other.
    pub just_begun: bool,
}

pub struct Animation {
    phases: Vec<Phase>,
    elapsed: Duration,
}

impl Animation {
    /// `turn` as played on `board`. Its first card starts from `hand` if it was let go there. If it
    /// `stalls`, it holds still before each merge and after it.
    pub fn of_turn(board: &Board, turn: &Turn, hand: Option<Spot>, stalls: bool) -> Animation {
        let mut script = Script { board: board.clone(), earned: 0, phases: Vec::new() };
        match turn.played {
            Move::Swap(a, b) => script.swap(a, b, hand),
            Move::Drag(square) => script.drag_out(square, hand, turn),
        }
        for wave in &turn.waves {
            let points = wave.merges.iter().map(|merge| floating(merge.points, merge.landing));
            script.hold(&[], usize::from(stalls));
            script.merge(&wave.merges);
            script.hold(&Merge::emptied(&wave.merges), usize::from(stalls) * STALLED_PHASES);
            script.fall(&Merge::emptied(&wave.merges), &wave.falls, points.collect());
        }
        Animation { phases: script.phases, elapsed: Duration::ZERO }
    }

    /// The card of `square` going home from `hand`.
    pub fn of_return(board: &Board, square: Square, hand: Spot) -> Animation {
        let mut script = Script { board: board.clone(), earned: 0, phases: Vec::new() };
        let going_home = Tween::new(script.lifted(square, Some(hand)), Piece::on(board, square));
        script.phase(&[square], vec![], vec![going_home]);
        Animation { phases: script.phases, elapsed: Duration::ZERO }
    }

    /// Moves on, and returns whether anything is left to show.
    pub fn advance(&mut self, time: Duration) -> bool {
        self.elapsed = self.elapsed.saturating_add(time);
        self.elapsed < self.phase_time() * self.phases.len() as u32
    }

    pub fn moment(&self) -> Moment {
        let (elapsed, phase_time) = (self.elapsed.as_nanos(), self.phase_time().as_nanos());
        let index = (elapsed / phase_time) as usize;
        let progress = ((elapsed % phase_time) as f32 / phase_time as f32).min(1.0 - f32::EPSILON);
        let phase = &self.phases[index];
        Moment {
            pieces: phase.tweens.iter().filter_map(|tween| tween.at(progress)).collect(),
            earned: phase.earned,
            just_begun: index == 0 && progress < 0.5,
        }
    }

    fn phase_time(&self) -> Duration {
        PHASE.min(LONGEST / self.phases.len() as u32)
    }
}

/// Writes the phases while it follows the move on a board of its own.
struct Script {
    board: Board,
    earned: u64,
    phases: Vec<Phase>,
}

impl Script {
    /// A phase in which all but `busy` stand still, between what passes behind and in front.
    fn phase(&mut self, busy: &[Square], behind: Vec<Tween>, in_front: Vec<Tween>) {
        let still = Piece::all_on(&self.board, busy).into_iter().map(Tween::still);
        let tweens = behind.into_iter().chain(still).chain(in_front).collect();
        self.phases.push(Phase { tweens, earned: self.earned });
    }

    fn hold(&mut self, gaps: &[Square], phases: usize) {
        (0..phases).for_each(|_| self.phase(gaps, vec![], vec![]));
    }

    fn lifted(&self, square: Square, hand: Option<Spot>) -> Piece {
        Piece { spot: hand.unwrap_or(spot_of(square)), scale: LIFTED, ..Piece::on(&self.board, square) }
    }

    fn swap(&mut self, a: Square, b: Square, hand: Option<Spot>) {
        let (first, second) = (self.lifted(a, hand), Piece::on(&self.board, b));
        self.board.swap(a, b);
        let crossing =
            vec![Tween::new(second, Piece::on(&self.board, a)), Tween::new(first, Piece::on(&self.board, b))];
        self.phase(&[a, b], vec![], crossing);
    }

    /// The board falls as the card leaves: a card let go outside the window shows no motion itself.
    fn drag_out(&mut self, square: Square, hand: Option<Spot>, turn: &Turn) {
        let from = self.lifted(square, hand);
        let spot = hand.unwrap_or_else(|| nearest_exit(self.board.size(), square));
        let leaving = Tween::new(from, Piece { spot, scale: 0.7, opacity: 0.2, ..from });
        self.earned += turn.drag_points;
        self.fall(&[square], &turn.falls, vec![leaving, floating(turn.drag_points, square)]);
    }

    fn merge(&mut self, merges: &[Merge]) {
        let mut tweens = Vec::new();
        for merge in merges {
            let landing = spot_of(merge.landing);
            for &square in &merge.squares {
                let from = Piece::on(&self.board, square);
                tweens.push(
                    Tween::new(from, Piece { spot: landing, scale: 0.75, ..from }).during(0.0, GATHERING),
                );
            }
            self.board.put(merge.landing, merge.tile.merged().into(), merge.bonus);
            let (spark, made) = (Piece::new(Face::Spark, landing), Piece::on(&self.board, merge.landing));
            let burst =
                Tween::new(Piece { scale: 1.2, ..spark }, Piece { scale: 2.0, opacity: 0.2, ..spark });
            let arrival = Tween::new(Piece { scale: 1.3, ..made }, made);
            tweens.extend([burst, arrival].map(|tween| tween.during(GATHERING, 1.0)));
        }
        let busy: Vec<Square> = merges.iter().flat_map(|merge| merge.squares.iter().copied()).collect();
        self.phase(&busy, vec![], tweens);
        self.earned += merges.iter().map(|merge| merge.points).sum::<u64>();
    }

    /// Cards fall behind the stones that stay.
    fn fall(&mut self, emptied: &[Square], falls: &[Fall], in_front: Vec<Tween>) {
        let mut queued = [0.0; Size::MAX_SIDE];
        let mut falling = Vec::new();
        for &Fall { from, to, cell } in falls {
            let start = match from {
                Some(from) => Piece::on(&self.board, from),
                None => {
                    queued[to.col] += 1.0;
                    waiting_above(cell, (to.col as f32, -queued[to.col]))
                }
            };
            falling.push(Tween::new(start, Piece { spot: spot_of(to), ..start }));
            self.board.put(to, cell, from.map_or(0, |from| self.board.bonus(from)));
        }
        let busy: Vec<Square> = emptied.iter().copied().chain(falls.iter().map(|fall| fall.to)).collect();
        self.phase(&busy, falling, in_front);
    }
}

/// The points just won, rising from `square`.
fn floating(points: u64, square: Square) -> Tween {
    let (col, row) = spot_of(square);
    let label = Piece::new(Face::Points(points), (col, row));
    Tween::new(label, Piece { spot: (col, row - 0.7), opacity: 0.3, ..label })
}

fn waiting_above(cell: Cell, spot: Spot) -> Piece {
    Piece { entering: true, ..Piece::new(Face::Card(cell, 0), spot) }
}

/// The place just off the nearer of the board's two sides.
fn nearest_exit(size: Size, square: Square) -> Spot {
    let col = if 2 * square.col < size.cols() { -1.0 } else { size.cols() as f32 };
    (col, square.row as f32)
}
