//! How an explanation is printed: a letter for each family, and a guess for each link that is not certain.

use std::collections::{BTreeMap, BTreeSet};

use super::explain::{Explanation, Step};
use super::kind::{Kind, KindSet};
use super::kinds::Kinds;
use super::library::{Library, Named};
use super::links::Links;
use crate::game::{Cell, Family, Tier, Tile};

/// What speaks for a guess, beside the likeness of two sprites' colours, which is at most 1: that the
/// likeliest account of a move has it, and that it is the guess in use.
const BY_A_MOVE: f32 = 10.0;
const IN_USE: f32 = 2.0;

#[derive(Clone, Debug)]
pub struct Names {
    letters: BTreeMap<Kind, Family>,
    /// The kinds whose family is a guess, each with the families that it may be of.
    pub unsure: BTreeMap<Kind, Vec<Family>>,
    /// The kinds that are certain to be of one family with a white.
    pub rooted: KindSet,
}

impl Names {
    pub fn of(agreed: &Explanation, best: &Explanation, kinds: &Kinds, library: &Library) -> Names {
        let (certain, lettered) = (Links::clone(&agreed.links).completed(kinds), kinds.lettered());
        let pictured = kinds.known.kinds().filter(|&kind| kinds.has_picture(kind)).map(Kind::set);
        let decided = best.last.board.iter().chain(&best.drops).copied().filter(|it| it.len() == 1);
        let merged =
            best.steps().flat_map(|step| &step.turns).flat_map(|turn| &turn.merges).map(|it| it.0.set());
        let all =
            pictured.chain(decided).chain(merged).chain([lettered]).collect::<KindSet>() - KindSet::BLOCK;
        let guesser = Guesser {
            kinds,
            library,
            likely: best.steps().filter_map(weighed).chain([(&*best.links, 1.0)]).collect(),
        };
        let parts = certain.families_of(all, kinds);
        let families = guesser.join(&parts, &certain);
        let letters = guesser.letter(&families);

        let is_rooted = |part: KindSet| part.meets(KindSet::of_tier(Tier::White));
        let in_play: Vec<KindSet> = certain.families_of(kinds.seen, kinds);
        let mut unsure = BTreeMap::new();
        for &part in parts.iter().filter(|&&part| !is_rooted(part)) {
            let homes: Vec<KindSet> =
                in_play.iter().copied().filter(|&it| certain.may_join(part, it, lettered)).collect();
            let rooted = homes.iter().filter(|&&home| is_rooted(home));
            let options: BTreeSet<Family> =
                rooted.filter_map(|home| letters.get(&home.first()?).copied()).collect();
            unsure.extend(
                part.kinds()
                    .filter(|_| !homes.is_empty())
                    .map(|kind| (kind, Vec::from_iter(options.clone()))),
            );
        }
        let has_guessed_letter =
            |part: KindSet| families.iter().any(|&it| it.meets(part) && (it - part).meets(lettered));
        let rooted = parts.into_iter().filter(|&part| is_rooted(part) && !has_guessed_letter(part)).collect();
        Names { letters, unsure, rooted }
    }

    /// `??` unless `kinds` is one kind.
    pub fn cell(&self, kinds: KindSet) -> Cell {
        match kinds.only() {
            Some(Kind::BLOCK) => Cell::Stone,
            kind => kind.and_then(|kind| self.tile(kind)).into(),
        }
    }

    pub fn tile(&self, kind: Kind) -> Option<Tile> {
        Some(Tile { family: *self.letters.get(&kind)?, tier: kind.tier()? })
    }
}

/// A long cascade can be told in many ways, so a single merge outweighs several of them.
fn weighed(step: &Step) -> Option<(&Links, f32)> {
    let merges = step.turns.iter().map(|turn| turn.merges.len()).sum::<usize>().max(1) as f32;
    Some((step.likely_links.as_deref()?, 1.0 + (3.0 / merges).powi(2)))
}

struct Guesser<'a> {
    kinds: &'a Kinds,
    library: &'a Library,
    /// The links of each move's likeliest account, with how far that is trusted.
    likely: Vec<(&'a Links, f32)>,
}

impl Guesser<'_> {
    /// Gives every part of a family a home, from the lowest tier up, and the likeliest pair first.
    fn join(&self, parts: &[KindSet], certain: &Links) -> Vec<KindSet> {
        let lettered = self.kinds.lettered();
        let (mut families, mut loose): (Vec<KindSet>, Vec<KindSet>) =
            parts.iter().partition(|it| it.meets(lettered));
        for tier in Tier::ALL {
            let mut waiting: Vec<KindSet> =
                loose.extract_if(.., |it| it.meets(KindSet::of_tier(tier))).collect();
            loop {
                let pairs =
                    (0..waiting.len()).flat_map(|part| (0..families.len()).map(move |home| (part, home)));
                let pairs =
                    pairs.filter(|&(part, home)| certain.may_join(waiting[part], families[home], lettered));
                let scored =
                    pairs.map(|(part, home)| (self.affinity(waiting[part], families[home]), part, home));
                // A guess whose white is not in play keeps its letter, or one correction would rename other tiles.
                let has_a_place = |part: KindSet| {
                    self.called(part)
                        .is_some_and(|it| families.iter().all(|&home| self.called(home) != Some(it)))
                };
                let scored = scored.filter(|&(affinity, part, home)| {
                    affinity >= BY_A_MOVE
                        || !has_a_place(waiting[part])
                        || self.called(families[home]).is_none()
                });
                let Some((_, part, home)) = scored.min_by(|a, b| b.0.total_cmp(&a.0)) else { break };
                families[home] = families[home] | waiting.remove(part);
            }
            families.extend(waiting);
        }
        families
    }

    fn affinity(&self, part: KindSet, home: KindSet) -> f32 {
        let is_linked =
            |(links, _): &&(&Links, f32)| part.kinds().any(|kind| links.family(kind, self.kinds).meets(home));
        let pairs =
            || self.pictures(part).flat_map(|ours| self.pictures(home).map(move |theirs| (ours, theirs)));
        let likeness =
            pairs().map(|(ours, theirs)| ours.likeness(theirs)).sum::<f32>() / pairs().count().max(1) as f32;
        let is_in_use = self.called(part).is_some() && self.called(part) == self.called(home);
        BY_A_MOVE * self.likely.iter().filter(is_linked).map(|(_, trust)| trust).sum::<f32>()
            + IN_USE * f32::from(is_in_use)
            + likeness
    }

    fn pictures(&self, kinds: KindSet) -> impl Iterator<Item = &Named> {
        let shown = self.kinds.pictures.iter().filter(move |(_, it)| kinds.has(it.kind) && it.is_a_kind());
        shown.filter_map(|(&id, _)| self.library.get(id))
    }

    /// The letter that the lowest of these kinds has at present.
    fn called(&self, kinds: KindSet) -> Option<Family> {
        let confirmed = kinds.kinds().find_map(|kind| self.kinds.letters.get(&kind).copied());
        confirmed.or_else(|| kinds.kinds().find_map(|kind| self.pictures(kind.set()).find_map(Named::family)))
    }

    /// A family keeps its letter unless an earlier one has that. New ones get the first that is free.
    fn letter(&self, families: &[KindSet]) -> BTreeMap<Kind, Family> {
        let (mut given, mut taken) = (Vec::new(), BTreeSet::new());
        for &family in families {
            // A white that nothing has named must not take the letter of a stored family by way of a guess.
            let white = family & KindSet::of_tier(Tier::White);
            let called = self.called(if white.is_empty() || family.meets(self.kinds.lettered()) {
                family
            } else {
                white
            });
            given.push(called.filter(|&letter| taken.insert(letter)));
        }
        let mut free = Family::all().filter(|it| !taken.contains(it) && !self.library.has_stored(*it));
        let letters = families
            .iter()
            .zip(given)
            .filter_map(|(family, letter)| Some((family, letter.or_else(|| free.next())?)));
        letters.flat_map(|(family, letter)| family.kinds().map(move |kind| (kind, letter))).collect()
    }
}
