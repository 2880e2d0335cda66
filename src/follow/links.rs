//! Which kinds are of one family, as far as one explanation has had to say.

use super::kind::{Kind, KindSet};
use super::kinds::Kinds;
use crate::game::Tier;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Links {
    /// The families that merges have put together, in order. Each has what confirmed names add to it.
    families: Vec<KindSet>,
    /// The kinds that have left the line-up.
    pub retired: KindSet,
}

impl Links {
    pub fn family(&self, kind: Kind, kinds: &Kinds) -> KindSet {
        self.families.iter().copied().find(|family| family.has(kind)).unwrap_or_else(|| kinds.namesakes(kind))
    }

    /// Every family, or part of one, that has one of `members`.
    pub fn families_of(&self, members: KindSet, kinds: &Kinds) -> Vec<KindSet> {
        let mut families: Vec<KindSet> = members.kinds().map(|kind| self.family(kind, kinds)).collect();
        families.sort();
        families.dedup();
        families
    }

    /// The kinds that are known, and those that merges must have made unseen.
    pub fn in_use(&self, kinds: &Kinds) -> KindSet {
        self.families.iter().copied().collect::<KindSet>() | kinds.known
    }

    /// The whites that can drop in.
    pub fn whites(&self, kinds: &Kinds) -> KindSet {
        (kinds.seen & KindSet::of_tier(Tier::White)) - self.retired
    }

    /// A family has one kind in each tier, and one letter.
    pub fn may_join(&self, a: KindSet, b: KindSet, lettered: KindSet) -> bool {
        !(a.whole_tiers().meets(b) || (a.meets(lettered) && b.meets(lettered)))
            && a.meets(self.retired) == b.meets(self.retired)
    }

    pub fn join(&mut self, a: KindSet, b: KindSet) {
        self.families.retain(|family| !family.meets(a | b));
        self.families.push(a | b);
        self.families.sort();
    }

    /// What a merge of each kind may make, from the highest tier down. One kind not seen yet stands for all.
    pub fn products(&self, kinds: &Kinds) -> Vec<(Kind, KindSet)> {
        let (in_use, lettered) = (self.in_use(kinds), kinds.lettered());
        let unseen = Tier::ALL[1..].iter().filter_map(|&tier| (KindSet::of_tier(tier) - in_use).first());
        let all = in_use | unseen.map(Kind::set).collect();
        let families: Vec<(Kind, KindSet)> =
            all.kinds().map(|kind| (kind, self.family(kind, kinds))).collect();
        let products = |&(kind, family): &(Kind, KindSet)| {
            let above = kind.tier().and_then(Tier::next).map_or(KindSet::NONE, KindSet::of_tier);
            let is_free =
                |(other, its): &&(Kind, KindSet)| above.has(*other) && self.may_join(family, *its, lettered);
            match family.meets(above) {
                true => (kind, family & above),
                false => (kind, families.iter().filter(is_free).map(|(other, _)| other.set()).collect()),
            }
        };
        families.iter().rev().map(products).collect()
    }

    /// What the two agree on.
    pub fn shared_with(&self, other: &Links) -> Links {
        let parts =
            self.families.iter().flat_map(|&ours| other.families.iter().map(move |&theirs| ours & theirs));
        let mut families: Vec<KindSet> = parts.filter(|part| part.len() > 1).collect();
        families.sort();
        Links { families, retired: self.retired & other.retired }
    }

    /// With the links that are left when all others are taken. That holds only if every family has shown
    /// its white, so it is not done where a tier has more kinds than there are whites.
    pub fn completed(mut self, kinds: &Kinds) -> Links {
        let (in_play, whites, lettered) = (kinds.seen - self.retired, self.whites(kinds), kinds.lettered());
        if Tier::ALL.iter().any(|&tier| (in_play & KindSet::of_tier(tier)).len() > whites.len()) {
            return self;
        }
        loop {
            let (rooted, loose): (Vec<_>, Vec<_>) =
                self.families_of(in_play, kinds).into_iter().partition(|family| family.meets(whites));
            let forced = |&part: &KindSet| {
                let mut homes = rooted.iter().filter(|&&home| self.may_join(part, home, lettered));
                homes.next().filter(|_| homes.next().is_none()).map(|&home| (part, home))
            };
            let Some((part, home)) = loose.iter().find_map(forced) else { return self };
            self.join(part, home);
        }
    }
}
