//! The effects by name. `docs/practice.md` says what each shows.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Shine,
    Pulse,
    Status,
    Ball,
    Toast,
    Sparks,
    Stall,
    Pointer,
    Keys,
    Compress,
    Glow,
    Frost,
    Bob,
    Popup,
    Ticker,
    Rain,
    Shade,
    Flash,
    Grain,
    Watermark,
    Turn,
    Cut,
    Blackout,
    Dialog,
}

impl Effect {
    /// Those that the reader was designed on.
    pub const DEVELOPED_ON: [Effect; 10] = {
        use Effect::*;
        [Shine, Pulse, Status, Ball, Toast, Sparks, Stall, Pointer, Keys, Compress]
    };
    /// Others, for measuring it. Faults that they showed were mended, so they are no longer unseen.
    pub const HELD_OUT: [Effect; 10] = {
        use Effect::*;
        [Glow, Frost, Bob, Popup, Ticker, Rain, Shade, Flash, Grain, Watermark]
    };
    /// Those that spoil whole frames for a while, after which the game must go on.
    pub const BAD_FRAMES: [Effect; 4] = [Effect::Turn, Effect::Cut, Effect::Blackout, Effect::Dialog];

    pub fn all() -> impl Iterator<Item = Effect> {
        Effect::DEVELOPED_ON.into_iter().chain(Effect::HELD_OUT).chain(Effect::BAD_FRAMES)
    }

    /// As `--effects` spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
