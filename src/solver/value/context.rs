//! What the nets are told about a game and the steps left. Changing any of it calls for `bench fit`.

use crate::game::{MAX_FAMILIES, Scoring};
use crate::solver::packed::{Bits, Engine};

pub(super) const CONTEXT: usize = 40;
/// Starts with a constant 1, which carries the plain biases.
pub(super) type Context = [f32; CONTEXT];

/// More steps left than this make no difference to what a board is worth.
pub(super) const HORIZON: u32 = 60;
/// The inputs from here on tell how many more whites are likely to drop.
const FIRST_SUPPLY: usize = 24;
/// Each of those inputs peaks at one of these. An orange takes 81 whites of a family.
const SUPPLIES: [f32; CONTEXT - FIRST_SUPPLY] =
    [0.0, 3.0, 6.0, 10.0, 15.0, 21.0, 28.0, 36.0, 45.0, 56.0, 68.0, 82.0, 100.0, 125.0, 155.0, 200.0];

/// The contexts of one game with some steps left.
#[derive(Clone)]
pub(super) struct Contexts {
    pub board: Context,
    pub families: Vec<Context>,
}

/// `shares` are the families' shares of the drops, and `tempo` the drops that a step should draw.
pub(super) fn contexts<B: Bits>(
    engine: &Engine<B>,
    shares: &[f32; MAX_FAMILIES],
    tempo: f32,
    steps: u32,
) -> Contexts {
    let (rules, steps) = (&engine.rules, steps.min(HORIZON));
    let nearing = |horizon: u32| horizon.saturating_sub(steps) as f32 / (horizon - 1) as f32;
    // How many cells each family has to itself: about 0 on the usual board, and -1 on the most crowded.
    let room = (engine.slots.count() as f32 * likeness(shares)).sqrt().min(5.0) / 1.5 - 2.0;
    let game = [
        1.0,
        nearing(2),
        nearing(3),
        nearing(5),
        nearing(8),
        nearing(13),
        nearing(22),
        nearing(40),
        6.0 * (likeness(shares).min(0.6) - 0.28),
        (engine.families.len() as f32 - 4.0) / 2.0,
        (engine.slots.count() as f32).sqrt() - 5.7,
        (lines(engine) as f32).sqrt() / 2.0 - 3.8,
        f32::from(rules.scoring == Scoring::Excess),
        f32::from(!rules.drag),
        (engine.size.rows() as f32 - engine.size.cols() as f32) / 3.0,
        (1.0 / likeness(shares).max(0.1) - 3.6) / 1.5,
        (tempo.sqrt() - 2.7).min(3.0),
        room,
        (-2.0 * room - 0.5).max(0.0),
        room * nearing(4),
        room * nearing(10),
        room * nearing(25),
    ];
    let with_share = |share: f32| {
        let mut context = [0.0; CONTEXT];
        context[..game.len()].copy_from_slice(&game);
        context[game.len()] = 4.0 * share.min(0.6) - 1.0;
        context[game.len() + 1] = 1.0 - 5.0 * share.min(0.2);
        let supply = (share * tempo * steps as f32).min(SUPPLIES[SUPPLIES.len() - 1]);
        let below = SUPPLIES[1..SUPPLIES.len() - 1].partition_point(|&peak| peak <= supply);
        let beyond = (supply - SUPPLIES[below]) / (SUPPLIES[below + 1] - SUPPLIES[below]);
        context[FIRST_SUPPLY + below..][..2].copy_from_slice(&[1.0 - beyond, beyond]);
        context
    };
    let families = shares[..engine.families.len()].iter().map(|&share| with_share(share)).collect();
    Contexts { board: with_share(0.25), families }
}

/// The drops that a step draws in good play, roughly.
pub(super) fn usual_tempo<B: Bits>(engine: &Engine<B>, shares: &[f32; MAX_FAMILIES], is_known: bool) -> f32 {
    let chances = lines(engine) as f32 * likeness(shares).min(0.6) * likeness(shares).min(0.6);
    if is_known { 1.2 + 1.8 * chances } else { 2.0 + 0.5 * chances }
}

/// The chance that two drops are alike.
fn likeness(shares: &[f32; MAX_FAMILIES]) -> f32 {
    shares.iter().map(|share| share * share).sum()
}

/// How many lines of three slots the board has.
pub(super) fn lines<B: Bits>(engine: &Engine<B>) -> u32 {
    let slots = engine.slots;
    engine.axes.iter().map(|&step| (slots & slots << step & slots >> step).count()).sum()
}
