//! How wide each layer of a pass may be.

use std::time::Duration;

use crate::solver::clock::Clock;

pub(in crate::solver) struct Pace {
    limit: Limit,
    widest: usize,
}

enum Limit {
    Width(usize),
    Time(Timed),
}

struct Timed {
    /// When the pass should end, on the search's clock.
    end: Duration,
    /// Seconds spent and states expanded, the latest layers counting most.
    seconds: f64,
    states: f64,
    /// When the last layer began, and how many states it had.
    last: Option<(Duration, usize)>,
}

impl Pace {
    pub fn fixed(width: usize) -> Pace {
        Pace { limit: Limit::Width(width), widest: usize::MAX }
    }

    /// Fits a pass to end at `end`. `cells` hints at what a state costs until that is measured.
    pub fn until(end: Duration, cells: usize) -> Pace {
        /// Moves grow with the square of the cells, and a 6×6 state takes about 5 µs (`bench speed`).
        const SECONDS_PER_CELL_SQUARED: f64 = 4e-9;
        let seconds = SECONDS_PER_CELL_SQUARED * (cells * cells) as f64;
        let timed = Timed { end, seconds, states: 1.0, last: None };
        Pace { limit: Limit::Time(timed), widest: usize::MAX }
    }

    pub(super) fn is_timed(&self) -> bool {
        matches!(self.limit, Limit::Time(_))
    }

    pub fn at_most(self, widest: usize) -> Pace {
        Pace { widest: widest.min(self.widest), ..self }
    }

    /// The width to keep next, given a layer of `states` with `steps` left.
    pub(super) fn width(&mut self, clock: &Clock, steps: u32, states: usize) -> usize {
        let width = match &mut self.limit {
            Limit::Width(width) => *width,
            Limit::Time(timed) => timed.width(clock.elapsed(), steps, states),
        };
        width.clamp(1, self.widest)
    }
}

impl Timed {
    /// What each layer keeps of the timings before it, so that about the last three count.
    const DECAY: f64 = 0.7;
    /// The last step's drags cost about this many layers more.
    const CLOSING_LAYERS: f64 = 1.0;

    fn width(&mut self, now: Duration, steps: u32, states: usize) -> usize {
        if let Some((began, states)) = self.last.replace((now, states)) {
            self.seconds = Self::DECAY * self.seconds + (now - began).as_secs_f64();
            self.states = Self::DECAY * self.states + states as f64;
        }
        let affordable = self.end.saturating_sub(now).as_secs_f64() * self.states / self.seconds;
        (affordable / (f64::from(steps) + Self::CLOSING_LAYERS)) as usize
    }
}
