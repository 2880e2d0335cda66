//! How wide each layer of a pass may be.

use std::time::Duration;

use crate::solver::Schedule;
use crate::solver::clock::Clock;

/// With the next, this keeps a search under the memory cap: it bounds the layers in hand.
const MAX_WIDTH: usize = 1 << 18;
/// Bounds the trail, which has a move or two for each state of each layer.
const MAX_STATES: usize = 1 << 23;

pub(in crate::solver) struct Pace {
    goal: Goal,
    widest: usize,
}

enum Goal {
    Width(usize),
    Time(Timed),
}

struct Timed {
    /// When the pass should end, on the search's clock.
    end: Duration,
    schedule: Schedule,
    total_steps: u32,
    /// Seconds spent and states expanded, the latest layers counting most.
    seconds: f64,
    states: f64,
    /// When the last layer began, and how many states it had.
    last: Option<(Duration, usize)>,
}

impl Pace {
    pub fn fixed(width: usize) -> Pace {
        Pace { goal: Goal::Width(width), widest: MAX_WIDTH }
    }

    /// Fits a pass over `steps` to end at `end`. `cells` hints at what a state costs until that is measured.
    pub fn until(end: Duration, steps: u32, cells: usize, schedule: Schedule) -> Pace {
        const SECONDS_PER_CELL_SQUARED: f64 = 1e-8;
        let seconds = SECONDS_PER_CELL_SQUARED * (cells * cells) as f64;
        let timed = Timed { end, schedule, total_steps: steps, seconds, states: 1.0, last: None };
        Pace { goal: Goal::Time(timed), widest: MAX_WIDTH }
    }

    /// The width to keep next, given a layer of `states` with `steps` left.
    pub(super) fn width(&mut self, clock: &Clock, steps: u32, states: usize) -> usize {
        self.widest = self.widest.min(MAX_STATES / steps as usize);
        let width = match &mut self.goal {
            Goal::Width(width) => *width,
            Goal::Time(timed) => timed.width(clock.elapsed(), steps, states),
        };
        width.clamp(1, self.widest)
    }
}

impl Timed {
    /// How much of the past each layer forgets.
    const DECAY: f64 = 0.7;
    /// The last step's drags cost about this many layers more.
    const CLOSING_LAYERS: f64 = 1.0;

    fn width(&mut self, now: Duration, steps: u32, states: usize) -> usize {
        if let Some((began, states)) = self.last.replace((now, states)) {
            self.seconds = Self::DECAY * self.seconds + (now - began).as_secs_f64();
            self.states = Self::DECAY * self.states + states as f64;
        }
        let affordable = self.end.saturating_sub(now).as_secs_f64() * self.states / self.seconds;
        let weight = |steps: u32| match self.schedule {
            Schedule::WideOpening if self.total_steps - steps < 10 => 3.0,
            _ => 1.0,
        };
        let layers: f64 = (1..=steps).map(weight).sum();
        (affordable * weight(steps) / (layers + Self::CLOSING_LAYERS)) as usize
    }
}
