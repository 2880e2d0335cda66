//! Using the player's thinking time when drops are hidden: advice on the boards likeliest to come next.

use crate::advisor::effect::{Effects, Purpose, Search, SearchId};
use crate::advisor::hint::Hint;
use crate::follow::Facts;
use crate::game::{Drops, Move, Position, Setup, Tile};
use crate::solver::{Advice, Options, drop_chances};

/// More boards than this take longer than a player thinks.
const MOST_BOARDS: usize = 32;
/// Four drops of four families are just likelier than this.
const LEAST_CHANCE: f64 = 0.003;

/// The searches made while one hint is on show.
pub struct Foresight {
    /// The positions yet to be searched, the likeliest last.
    waiting: Vec<Position>,
    searching: Option<(SearchId, Position)>,
    advised: Vec<(Position, Advice)>,
    options: Options,
    odds: Vec<(Tile, u32)>,
}

impl Foresight {
    /// Asks for the first search. Each is made with `options`.
    pub fn begin(hint: &Hint, facts: &Facts, options: Options, effects: &mut Effects) -> Foresight {
        let (odds, previewed) = (facts.odds.clone(), facts.preview.len());
        let mut waiting = likely_positions(&hint.position, hint.advice.moves[0], previewed, &odds);
        waiting.reverse();
        let mut foresight = Foresight { waiting, searching: None, advised: Vec::new(), options, odds };
        foresight.search_next(effects);
        foresight
    }

    pub fn search_under_way(&self) -> Option<SearchId> {
        self.searching.as_ref().map(|&(id, _)| id)
    }

    /// Keeps the answer if it is to the search under way, and asks for the next.
    pub fn answer(&mut self, answered: SearchId, advice: Option<Advice>, effects: &mut Effects) {
        if let Some((_, position)) = self.searching.take_if(|(id, _)| *id == answered) {
            self.advised.extend(advice.map(|advice| (position, advice)));
            self.search_next(effects);
        }
    }

    pub fn advice_on(&self, position: &Position) -> Option<&Advice> {
        self.advised.iter().find(|(foreseen, _)| foreseen.plays_as(position)).map(|(_, advice)| advice)
    }

    fn search_next(&mut self, effects: &mut Effects) {
        self.searching = self.waiting.pop().map(|position| {
            let id = effects.search(|id| Search {
                id,
                purpose: Purpose::Ponder,
                position: position.clone(),
                options: self.options.clone(),
                odds: self.odds.clone(),
                start_from: Vec::new(),
            });
            (id, position)
        });
    }
}

/// What `played` may make of `position`, the likeliest first, each with `previewed` drops in view.
fn likely_positions(
    position: &Position,
    played: Move,
    previewed: usize,
    odds: &[(Tile, u32)],
) -> Vec<Position> {
    let chances = drop_chances(position, odds);
    // Each guess at the drops grows by one drop at a time, until it tells all that the screen would show.
    let mut guesses: Vec<(f64, Drops)> = vec![(1.0, position.drops().clone())];
    let mut positions: Vec<Position> = Vec::new();
    while positions.len() < MOST_BOARDS
        && let Some(likeliest) = (0..guesses.len()).max_by(|&a, &b| guesses[a].0.total_cmp(&guesses[b].0))
    {
        let (chance, drops) = guesses.swap_remove(likeliest);
        let mut next = position.clone().with_drops(drops.clone());
        if next.play(played).is_err() || next.steps() == 0 {
            break;
        }
        let seen = next.dropped() - position.dropped() + previewed;
        match (0..seen).find(|&ahead| drops.peek(ahead).is_none()) {
            None => {
                positions.extend(Position::new(Setup { unsure: Default::default(), ..next.setup().clone() }))
            }
            Some(unknown) => guesses.extend(chances.iter().filter_map(|&(tile, share)| {
                let listed: Vec<_> = std::iter::repeat_n(None, unknown).chain([Some(tile)]).collect();
                Some((chance * share, drops.knowing(&listed)?)).filter(|&(chance, _)| chance >= LEAST_CHANCE)
            })),
        }
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advisor::tests::rig::settings;
    use crate::advisor::{Effect, Planner};
    use crate::bench::simulated_game::SimulatedGame;
    use crate::game::{Deal, Family, Preset, Setup};
    use crate::solver::{Strategy, solve};

    fn white(name: &str) -> Tile {
        Tile::white(Family::named(name).unwrap())
    }

    /// The drag draws one drop, which matches nothing.
    fn after_a_drag(drops: Drops, previewed: usize, odds: &[(Tile, u32)]) -> Vec<Position> {
        let board = "A1 B2 C2\nB2 C2 A2\nA2 B1 C1".parse().unwrap();
        let position = Position::new(Setup { drops, ..Setup::new(board) }).unwrap();
        likely_positions(&position, "drag r1c1".parse().unwrap(), previewed, odds)
    }

    #[test]
    fn the_drop_seen_most_often_gives_the_first_board() {
        let positions = after_a_drag(Drops::default(), 0, &[(white("B"), 9), (white("C"), 4)]);
        let corners: Vec<_> = positions.iter().map(|next| next.board().to_string()[..2].to_owned()).collect();
        assert_eq!(corners, ["B1", "C1", "A1"]);
    }

    #[test]
    fn with_a_preview_the_drop_that_comes_into_view_is_guessed() {
        let positions = after_a_drag(Drops::once([Some(white("A")), Some(white("C"))]), 2, &[]);
        let mut previews: Vec<_> = positions.iter().map(|next| next.drops().tokens().join(" ")).collect();
        previews.sort();
        assert_eq!(previews, ["C1 A1", "C1 B1", "C1 C1"]);
    }

    #[test]
    fn a_foreseen_board_is_advised_at_once_and_the_hint_on_show_stays() {
        let (mut settings, mut foreseen) = (settings(), 0);
        settings.search.width = None;
        let truth = Deal { families: 3, cycle: 0, ..Deal::new(Preset::Boss.rules()) }.position(0);
        let mut game = SimulatedGame::new(truth, Preset::Boss, 0);
        let (mut planner, mut effects) = (Planner::default(), Effects::default());
        game.play_out(|facts| {
            planner.advise(facts, None, &settings, &mut effects);
            foreseen += usize::from(planner.hint().is_some());
            let mut shown = planner.hint().cloned();
            while let Some(Effect::Search(search)) = effects.take().pop() {
                assert_eq!(search.purpose == Purpose::Ponder, shown.is_some());
                let outcome = solve(
                    &search.position,
                    &Options { strategy: Strategy::Greedy, ..search.options.clone() },
                    &search.aids(),
                );
                planner.answer(search.id, outcome, facts, &settings, &mut effects);
                let hint = planner.hint().unwrap();
                assert!(std::sync::Arc::ptr_eq(shown.get_or_insert_with(|| hint.clone()), hint));
            }
            assert!(shown.unwrap().position.plays_as(&facts.position().unwrap()));
            planner.plan().to_vec()
        });
        assert_eq!(game.truth.steps(), 0);
        assert!(foreseen >= 5, "{foreseen} of {} boards were foreseen", game.moves);
    }
}
