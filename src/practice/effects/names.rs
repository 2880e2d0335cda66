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
    Lineup,
    Skill,
    Hesitate,
}

impl Effect {
    /// The two sets from which `bench restless` mixes its games.
    pub const FIRST_TEN: [Effect; 10] = {
        use Effect::*;
        [Shine, Pulse, Status, Ball, Toast, Sparks, Stall, Pointer, Keys, Compress]
    };
    pub const SECOND_TEN: [Effect; 10] = {
        use Effect::*;
        [Glow, Frost, Bob, Popup, Ticker, Rain, Shade, Flash, Grain, Watermark]
    };
    /// Those that spoil whole frames for a while, after which the game must go on.
    pub const BAD_FRAMES: [Effect; 4] = [Effect::Turn, Effect::Cut, Effect::Blackout, Effect::Dialog];
    /// Those that happen to the game between two moves, the rarest first.
    pub const SURPRISES: [Effect; 3] = [Effect::Lineup, Effect::Skill, Effect::Hesitate];

    pub fn all() -> impl Iterator<Item = Effect> {
        Effect::FIRST_TEN
            .into_iter()
            .chain(Effect::SECOND_TEN)
            .chain(Effect::BAD_FRAMES)
            .chain(Effect::SURPRISES)
    }

    /// Whether it is a surprise that comes after this many moves.
    pub fn is_due_after(self, moves: usize) -> bool {
        match self {
            Effect::Lineup => moves % 30 == 8,
            Effect::Skill => moves % 5 == 4,
            Effect::Hesitate => moves % 2 == 1,
            _ => false,
        }
    }

    /// As `--effects` spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
