//! How large a game may be.

/// The most steps that a game may have.
pub(crate) const MAX_STEPS: u32 = 999;
/// The steps of a game that does not say how many it has.
pub(crate) const DEFAULT_STEPS: u32 = 50;
/// The longest drop cycle.
pub(crate) const MAX_CYCLE: usize = 64;
/// The most families on a board being solved, its drops included.
pub(crate) const MAX_FAMILIES: usize = 8;
/// Free drags go on for ever with some drop cycles, so a plan stops at this many moves.
pub(crate) const MAX_PLAN_MOVES: usize = 2000;
/// Some drop cycles cascade for ever, so a move stops after this many waves.
pub(crate) const MAX_WAVES: usize = 1000;
