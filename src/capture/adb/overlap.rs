//! How many screenshots to have under way at once.
//!
//! Where a screenshot's time goes into waiting (for processes to start, for the compositor, for each
//! packet's acknowledgement), several at once give as many times the frames. Where it goes into a full
//! cable or a busy processor, they give no more frames and make each one older. So it is tried.

use std::time::{Duration, Instant};

/// With the 300 ms that users report, this gives a frame every 100 ms: five to the shortest rests,
/// of 0.5 s, in recordings of such games.
const MOST_AT_ONCE: usize = 3;
/// Two that share a bottleneck take twice as long as one, and two that do not take the same: halfway.
const SLOWED: f32 = 1.5;
/// So many in a row must agree before the number changes, since one can be late by chance.
const STREAK: usize = 2;
/// After overlapping has failed to pay, it is not tried for this long: a fifth of a minute's game, in
/// case the cause was a passing load.
const RETRY_AFTER: Duration = Duration::from_secs(12);
/// No device is asked more often than this, which is enough to notice a change in time.
pub const SHORTEST_GAP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Overlap {
    /// Beyond the first.
    extra: usize,
    /// What the last screenshot took that had the device to itself.
    alone: Duration,
    /// How many in a row were slowed, or were not.
    streak: (bool, usize),
    held_until: Option<Instant>,
}

impl Overlap {
    pub fn at_once(&self) -> usize {
        1 + self.extra
    }

    /// The time between starts that spreads the frames evenly.
    pub fn gap(&self) -> Duration {
        (self.alone / self.at_once() as u32).max(SHORTEST_GAP)
    }

    /// Takes note of a screenshot, and of whether another was under way beside it.
    pub fn record(&mut self, took: Duration, overlapped: bool, now: Instant) {
        if !overlapped {
            self.alone = took;
        }
        let slowed = took > self.alone.mul_f32(SLOWED);
        self.streak = (slowed, if self.streak.0 == slowed { self.streak.1 + 1 } else { 1 });
        if self.streak.1 < STREAK {
            return;
        }
        self.streak.1 = 0;
        if slowed {
            self.extra = self.extra.saturating_sub(1);
            self.held_until = Some(now + RETRY_AFTER);
        } else if (overlapped || self.extra == 0) && self.held_until.is_none_or(|until| now >= until) {
            self.extra = (self.extra + 1).min(MOST_AT_ONCE - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each of 200 screenshots, how many were under way, on a device that serves `room` unslowed.
    fn at_once(room: usize) -> Vec<usize> {
        let (mut overlap, mut now) = (Overlap::default(), Instant::now());
        let screenshot = |_| {
            let at_once = overlap.at_once();
            let took = Duration::from_millis(300).mul_f32((at_once as f32 / room as f32).max(1.0));
            now += took / at_once as u32;
            overlap.record(took, at_once > 1, now);
            at_once
        };
        (0..200).map(screenshot).collect()
    }

    #[test]
    fn requests_overlap_where_that_pays_and_are_only_tried_now_and_then_where_it_does_not() {
        assert!(at_once(8)[2 * STREAK..].iter().all(|&count| count == MOST_AT_ONCE));
        let on_a_full_cable = at_once(1);
        let tries = on_a_full_cable.iter().filter(|&&count| count > 1).count();
        assert!((2 * STREAK..=10).contains(&tries) && !on_a_full_cable.contains(&3), "{on_a_full_cable:?}");
    }
}
