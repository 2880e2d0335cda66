//! Which games are played: their modes, skins, effects and twists.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::game::{Cell, Deal, Position, Preset, Tier, Tile};
use crate::lang::{Text, text};
use crate::practice::{Effect, Effects, Holes, Skin, Table};

pub const WINDOW: (u32, u32) = (960, 450);
/// Skins come round again after this many games, so that stored tiles meet their own game again.
const SKINS: u64 = 14;

/// What makes a game hard, beside its effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    HardSkin,
    /// The first board has blues and purples, whose families no merge has shown.
    HighTiers,
    Holes,
    NoPreview,
    Surprise(Effect),
}

impl Twist {
    pub const ALL: [Twist; 7] = {
        use Twist::*;
        [
            HardSkin,
            HighTiers,
            Holes,
            NoPreview,
            Surprise(Effect::Skill),
            Surprise(Effect::Lineup),
            Surprise(Effect::Hesitate),
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Twist::HardSkin => "hard-skin",
            Twist::HighTiers => "high-tiers",
            Twist::Holes => "holes",
            Twist::NoPreview => "no-preview",
            Twist::Surprise(Effect::Skill) => "skill",
            Twist::Surprise(Effect::Lineup) => "lineup",
            Twist::Surprise(_) => "hesitate",
        }
    }

    /// The periods differ so that the twists meet in many ways, and each comes in the first four games.
    fn has_its_turn(self, index: usize) -> bool {
        match self {
            Twist::HardSkin => matches!(index % 7, 0 | 2 | 4 | 6),
            Twist::HighTiers => index % 4 != 1,
            Twist::Holes => index % 3 == 1,
            Twist::NoPreview => index % 8 < 3,
            Twist::Surprise(Effect::Skill) => index % 3 == 2,
            Twist::Surprise(Effect::Lineup) => index % 9 == 3,
            Twist::Surprise(_) => matches!(index % 6, 1 | 2),
        }
    }
}

pub struct Games {
    /// From 1.
    pub numbers: RangeInclusive<usize>,
    pub steps: u32,
    /// Each game has up to `mixed` of these.
    pub effects: Vec<Effect>,
    pub mixed: usize,
    /// The twists of every game, and those that only some games have.
    pub always: Vec<Twist>,
    pub in_turn: Vec<Twist>,
    /// Whether each game starts with no templates, and not with those that the games before it left.
    pub fresh: bool,
    pub seed: u64,
}

pub struct Game {
    pub label: Text,
    pub table: Table,
    pub skin: Skin,
    pub twists: Vec<Twist>,
    /// Whether the player follows the hints.
    pub obeys: bool,
    /// For the player's own moves, and the surprises.
    pub rng: Rng,
}

impl Games {
    /// The deal depends on the seed and `number` alone, so that a fault can be narrowed down.
    pub fn game(&self, number: usize) -> Game {
        let index = number - 1;
        let has =
            |it: &Twist| self.always.contains(it) || self.in_turn.contains(it) && it.has_its_turn(index);
        let twists: Vec<Twist> = Twist::ALL.into_iter().filter(has).collect();
        let mut rng = Rng::with_seed(Rng::with_seed(self.seed).u64(..).wrapping_add(index as u64));

        let preset = [Preset::King, Preset::Boss, Preset::King, Preset::King, Preset::Sequel][index % 5];
        let stones = if preset == Preset::King { rng.usize(2..=4) } else { 0 };
        let deal =
            Deal { families: rng.usize(3..=5), stones, steps: self.steps, ..Deal::new(preset.rules()) };
        let (mut position, mut tiers, holes) =
            (deal.position(rng.u64(..)), rng.fork(), Holes::ALL[rng.usize(..2)]);
        if has(&Twist::HighTiers) {
            position = with_high_tiers(position, &mut tiers);
        }
        if has(&Twist::Holes) {
            position = holes.cut(&position);
        }

        let skin_seed = 1 + (self.seed % SKINS + index as u64) % SKINS;
        let skin = if has(&Twist::HardSkin) { Skin::hard(skin_seed) } else { Skin::from_seed(skin_seed) };
        let mut table = Table::new(position, skin, WINDOW.0, WINDOW.1);
        if has(&Twist::NoPreview) {
            table.show_preview(false);
        }
        let effects = rng.fork().choose_multiple(self.effects.iter().copied(), self.mixed);
        table.set_effects(Effects::new(&effects, rng.u64(..)));

        let obeys = index.is_multiple_of(2);
        let names = twists.iter().map(|twist| twist.name().into()).chain(effects.iter().map(|it| it.name()));
        let label = text!(
            "{mode}, skin {skin_seed}, {player}: {names}",
            "{mode}，皮肤 {skin_seed}，{player}：{names}",
            mode = Text::verbatim(preset.name()),
            player = if obeys { text!("follows", "照提示") } else { text!("disobeys", "不照提示") },
            names = Text::verbatim(names.collect::<Vec<String>>().join(","))
        );
        Game { label, table, skin, twists, obeys, rng }
    }
}

/// Lifts about two tiles in five, each unless that makes a run.
fn with_high_tiers(mut position: Position, rng: &mut Rng) -> Position {
    const LIFTED_TO: [Tier; 6] =
        [Tier::Green, Tier::Green, Tier::Green, Tier::Blue, Tier::Blue, Tier::Purple];
    for (square, tile) in position.board().clone().tiles() {
        let Some(&tier) = LIFTED_TO.get(rng.usize(..15)) else { continue };
        let mut setup = position.setup().clone();
        setup.board.put(square, Cell::Tile(Tile { tier, ..tile }), 0);
        position = Position::new(setup).unwrap_or(position);
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(always: &[Twist], in_turn: &[Twist], mixed: usize) -> Games {
        let (always, in_turn, effects) = (always.to_vec(), in_turn.to_vec(), Effect::FIRST_TEN.to_vec());
        Games { numbers: 1..=4, steps: 9, effects, mixed, always, in_turn, fresh: false, seed: 0 }
    }

    #[test]
    fn each_twist_is_in_some_of_the_first_four_games_and_not_in_all() {
        let twists: Vec<_> =
            (1..=4).flat_map(|number| games(&[], &Twist::ALL, 0).game(number).twists).collect();
        for twist in Twist::ALL {
            assert!((1..4).contains(&twists.iter().filter(|&&it| it == twist).count()), "{twist:?}");
        }
    }

    #[test]
    fn twists_and_effects_leave_the_deal_as_it_is() {
        let [plain, twisted] = [games(&[], &[], 0), games(&Twist::ALL, &[], 3)].map(|it| it.game(3).table);
        let (plain, twisted) = (plain.position(), twisted.position());
        assert_eq!(plain.drops(), twisted.drops());
        let family = |square| plain.board()[square].tile().map(|tile| tile.family);
        assert!(twisted.board().tiles().all(|(square, tile)| family(square) == Some(tile.family)));
        assert!(twisted.board().tiles().any(|(_, tile)| tile.tier > Tier::Green));
        assert!(twisted.board().cells().any(|(_, cell)| cell == Cell::Hole));
    }
}
