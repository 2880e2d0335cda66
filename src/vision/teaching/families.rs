//! Guessing which tiers belong to one family, from their sprites' colours.

use std::collections::{BTreeMap, BTreeSet};

use super::kind::Kind;
use crate::game::{Cell, Family, Tier, Tile};
use crate::vision::look::Look;
use crate::vision::templates::Templates;

/// The least likeness that links a tile to a family on the board, where most belong.
const LINK: f32 = 0.45;
/// The least that links it to a taught family of which the board shows nothing.
const LINK_OFF_BOARD: f32 = 0.85;

/// The families known so far, with a look of each tier that they have.
pub struct Families {
    looks: BTreeMap<Family, BTreeMap<Tier, Look>>,
    on_board: BTreeSet<Family>,
    unused: Vec<Family>,
}

impl Families {
    pub fn new(templates: &Templates, on_board: impl Iterator<Item = (Tile, Look)>) -> Families {
        let mut families = Families { looks: BTreeMap::new(), on_board: BTreeSet::new(), unused: Vec::new() };
        for (tile, look) in on_board {
            families.join(tile, &look);
        }
        for entry in templates.entries() {
            if let Some(Tile { family, tier }) = entry.cell.tile() {
                families
                    .looks
                    .entry(family)
                    .or_default()
                    .entry(tier)
                    .or_insert_with(|| Look::of(&entry.picture));
            }
        }
        families.unused = Family::all().filter(|family| !families.looks.contains_key(family)).collect();
        families.unused.reverse();
        families
    }

    fn join(&mut self, tile: Tile, look: &Look) {
        self.looks.entry(tile.family).or_default().entry(tile.tier).or_insert_with(|| look.clone());
        self.on_board.insert(tile.family);
    }

    /// Starts a new family with this kind.
    pub fn start(&mut self, tier: Tier, kind: &Kind) -> Cell {
        let tile = self.unused.pop().map(|family| Tile { family, tier });
        tile.into_iter().for_each(|tile| self.join(tile, kind.look()));
        tile.into()
    }

    /// Names the kinds tier by tier, so that each tier is compared with those already linked.
    /// What is no card gets `??`.
    pub fn name_cards(&mut self, kinds: &[Kind]) -> Vec<Cell> {
        let mut names = vec![Cell::Unknown; kinds.len()];
        let tiers: Vec<Option<Tier>> = kinds.iter().map(Kind::tier).collect();
        for tier in Tier::ALL {
            let of_tier: Vec<usize> = (0..kinds.len()).filter(|&index| tiers[index] == Some(tier)).collect();
            let lacking: Vec<Family> = self
                .looks
                .iter()
                .filter(|(_, looks)| !looks.contains_key(&tier))
                .map(|(&family, _)| family)
                .collect();
            let gains = |&index: &usize| {
                lacking.iter().map(|&family| self.gain(family, kinds[index].look())).collect()
            };
            let links = best_links(&of_tier.iter().map(gains).collect::<Vec<Vec<f32>>>());
            for (index, link) in of_tier.into_iter().zip(links) {
                names[index] = match link.map(|link| Tile { family: lacking[link], tier }) {
                    Some(tile) => {
                        self.join(tile, kinds[index].look());
                        Cell::Tile(tile)
                    }
                    None => self.start(tier, &kinds[index]),
                };
            }
        }
        names
    }

    /// By how much `look` is more like `family` than a link needs.
    fn gain(&self, family: Family, look: &Look) -> f32 {
        let looks = &self.looks[&family];
        let likeness = looks.values().map(|other| other.likeness(look)).sum::<f32>() / looks.len() as f32;
        likeness - if self.on_board.contains(&family) { LINK } else { LINK_OFF_BOARD }
    }
}

/// For each row of `gains` a column of its own or none, for a high total: the best pairs first,
/// and then any exchange between two rows that gains.
fn best_links(gains: &[Vec<f32>]) -> Vec<Option<usize>> {
    let gain = |row: usize, link: Option<usize>| link.map_or(0.0, |column| gains[row][column].max(0.0));
    let rows = 0..gains.len();
    let mut pairs: Vec<(usize, usize)> =
        rows.clone().flat_map(|row| (0..gains[row].len()).map(move |column| (row, column))).collect();
    pairs.sort_by(|a, b| gains[b.0][b.1].total_cmp(&gains[a.0][a.1]));
    let mut links = vec![None; gains.len()];
    for (row, column) in pairs {
        if links[row].is_none() && !links.contains(&Some(column)) {
            links[row] = Some(column);
        }
    }
    let two_rows = rows.clone().flat_map(|a| (0..a).map(move |b| (a, b)));
    while let Some((a, b)) = two_rows.clone().find(|&(a, b)| {
        gain(a, links[b]) + gain(b, links[a]) > gain(a, links[a]) + gain(b, links[b]) + f32::EPSILON
    }) {
        links.swap(a, b);
    }
    rows.map(|row| links[row].filter(|&column| gains[row][column] > 0.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_chosen_together_and_none_is_forced() {
        let gains = [vec![0.5, 0.45], vec![0.4, 0.1], vec![-0.1, -0.2]];
        assert_eq!(best_links(&gains), [Some(1), Some(0), None]);
    }
}
