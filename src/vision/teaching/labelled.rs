//! Learning a board whose cells a person has named, and noticing where that person slipped.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use image::RgbImage;

use super::kind::{Kind, NEAR_ENOUGH};
use crate::game::{Board, Cell, Family, Square, Tier};
use crate::vision::matching::Leeway;
use crate::vision::{Lattice, Look, Templates};

/// If more than this share of the cells are labelled unlike their equals, the labels are another board's.
const MISFITS: f32 = 0.25;
/// Cards' colours are held against the labels only if they agree with this share of them.
const CARDS_AGREE: f32 = 0.67;
/// Two looks under one name are worth a warning if they differ more than this.
const UNLIKE: f32 = 0.8;

/// A label that the pictures speak against.
#[derive(Clone, Debug, PartialEq)]
pub struct Contradiction {
    pub square: Square,
    pub label: Cell,
    pub cause: Against,
    /// Whether the label was taught all the same.
    pub taught: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Against {
    /// This cell looks the same and has another label.
    Twin(Square, Cell),
    /// This confirmed template shows it under another name.
    Template(OsString),
    /// The templates have another letter for the label's family.
    Lettering(Family),
    CardColour(Tier),
    /// This cell has the same label and looks nothing like it.
    Stranger(Square),
}

#[derive(Debug)]
pub enum LabelsError {
    /// So many cells are labelled unlike their equals.
    AnotherBoard(usize),
}

/// What to do about a label that contradicts a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Pictures,
    Labels,
}

/// Stores what the templates lack to read `labels`, which must be of the lattice's size, and
/// corrects their guesses. Cells labelled `??` are passed over.
pub fn teach_labels(
    screenshot: &RgbImage,
    lattice: &Lattice,
    labels: &Board,
    templates: &mut Templates,
    trust: Trust,
) -> Result<Vec<Contradiction>, LabelsError> {
    let labelled = labels.cells().filter(|&(_, label)| label != Cell::Unknown);
    let cells: Vec<_> =
        lattice.size.squares().map(|square| (lattice.cell(square), Leeway::AT_REST)).collect();
    let (_, filter) = templates.match_board(screenshot, &cells);
    let look = |square| Look::without(&filter, screenshot, lattice.cell(square));
    let kinds = Kind::group(labelled.map(|(square, _)| (square, look(square))));
    let mut check = Check { labels, trust, kinds, contradictions: Vec::new() };
    check.check_twins(templates)?;
    check.check_templates(templates);
    check.check_cards();
    check.check_strangers();
    check.store(templates);
    check.contradictions.sort_by_key(|contradiction| contradiction.square);
    Ok(check.contradictions)
}

struct Check<'a> {
    labels: &'a Board,
    trust: Trust,
    /// What is still to be taught. After `check_twins`, each has one label.
    kinds: Vec<Kind>,
    contradictions: Vec<Contradiction>,
}

impl Check<'_> {
    fn label(&self, kind: &Kind) -> Cell {
        self.labels[kind.square()]
    }

    /// Splits each kind by its labels, and keeps the label with the most support.
    fn check_twins(&mut self, templates: &Templates) -> Result<(), LabelsError> {
        let mut misfits = 0;
        for kind in std::mem::take(&mut self.kinds) {
            let known =
                templates.nearest(kind.look()).filter(|entry| entry.confirmed).map(|entry| entry.cell);
            let mut by_label: BTreeMap<Cell, Vec<(Square, Look)>> = BTreeMap::new();
            for (square, look) in kind.0 {
                by_label.entry(self.labels[square]).or_default().push((square, look));
            }
            let mut parts: Vec<Kind> = by_label.into_values().map(Kind).collect();
            let support = |part: &Kind| (part.0.len(), Some(self.labels[part.square()]) == known);
            parts.sort_by_key(|part| std::cmp::Reverse(support(part)));
            let tied = parts.get(1).is_some_and(|second| support(second) == support(&parts[0]));
            let firsts: Vec<Square> = parts.iter().map(Kind::square).collect();
            for (rank, part) in parts.into_iter().enumerate() {
                let in_doubt = rank > 0 || tied;
                let taught = !in_doubt || self.trust == Trust::Labels;
                misfits += if rank > 0 { part.0.len() } else { 0 };
                for square in part.squares().filter(|_| in_doubt) {
                    let twin = firsts[usize::from(rank == 0)];
                    let cause = Against::Twin(twin, self.labels[twin]);
                    self.contradictions.push(Contradiction {
                        square,
                        label: self.labels[square],
                        cause,
                        taught,
                    });
                }
                self.kinds.extend(taught.then_some(part));
            }
        }
        let too_many = misfits as f32 > MISFITS * self.labels.size().area() as f32;
        if too_many && self.trust == Trust::Pictures {
            Err(LabelsError::AnotherBoard(misfits))
        } else {
            Ok(())
        }
    }

    fn check_templates(&mut self, templates: &Templates) {
        let mut letters: BTreeMap<Family, BTreeSet<Family>> = BTreeMap::new();
        self.check(|check, kind| {
            let entry = templates.nearest(kind.look()).filter(|entry| entry.confirmed)?;
            if let (Some(label), Some(known)) = (check.label(kind).tile(), entry.cell.tile()) {
                letters.entry(label.family).or_default().insert(known.family);
            }
            (entry.cell != check.label(kind)).then(|| (Against::Template(entry.file.clone()), false))
        });
        // Where the labels' `A` is the folder's `C`, their `A4` must not become the folder's.
        self.check(|check, kind| {
            let family = check.label(kind).tile()?.family;
            let known = letters.get(&family).filter(|known| !known.contains(&family))?.first()?;
            (check.trust == Trust::Pictures).then_some((Against::Lettering(*known), false))
        });
    }

    fn check_cards(&mut self) {
        let agrees = |check: &Check, kind: &Kind| {
            check.label(kind).tile().is_some_and(|tile| kind.tier() == Some(tile.tier))
        };
        let cells =
            |kinds: &mut dyn Iterator<Item = &Kind>| kinds.map(|kind| kind.0.len()).sum::<usize>() as f32;
        let agreeing = cells(&mut self.kinds.iter().filter(|kind| agrees(self, kind)));
        if agreeing
            < CARDS_AGREE * cells(&mut self.kinds.iter().filter(|kind| self.label(kind).tile().is_some()))
        {
            return;
        }
        self.check(|check, kind| {
            let (label, colour) = (check.label(kind), kind.tier()?);
            // A colour may be misjudged, so the label falls only if another card bears it out better.
            let has_better =
                check.kinds.iter().any(|other| check.label(other) == label && agrees(check, other));
            (label.tile()?.tier != colour).then_some((Against::CardColour(colour), !has_better))
        });
    }

    fn check_strangers(&mut self) {
        self.check(|check, kind| {
            let label = check.label(kind).tile().map(Cell::Tile)?;
            let usual = check
                .kinds
                .iter()
                .filter(|other| check.label(other) == label)
                .max_by_key(|other| other.0.len())?;
            (usual.look().difference(kind.look()) > UNLIKE).then(|| (Against::Stranger(usual.square()), true))
        });
    }

    /// Records each kind's contradiction, if `against` finds one, and drops the kind unless
    /// `against` says to teach it anyway or the labels are trusted.
    fn check(&mut self, mut against: impl FnMut(&Check, &Kind) -> Option<(Against, bool)>) {
        let verdicts: Vec<_> = self.kinds.iter().map(|kind| against(self, kind)).collect();
        for (kind, verdict) in std::mem::take(&mut self.kinds).into_iter().zip(verdicts) {
            let taught = verdict.as_ref().is_none_or(|(_, anyway)| *anyway) || self.trust == Trust::Labels;
            if let Some((cause, _)) = verdict {
                self.contradictions.push(Contradiction {
                    square: kind.square(),
                    label: self.label(&kind),
                    cause,
                    taught,
                });
            }
            self.kinds.extend(taught.then_some(kind));
        }
    }

    fn store(&mut self, templates: &mut Templates) {
        self.kinds.sort_by_key(|kind| std::cmp::Reverse(kind.0.len()));
        // Every wrong name goes before any right one comes, so that the plain file names are free.
        for kind in &self.kinds {
            for (_, look) in &kind.0 {
                while let Some(entry) = templates.nearest(look).filter(|entry| {
                    entry.cell != self.label(kind) && (!entry.confirmed || self.trust == Trust::Labels)
                }) {
                    templates.remove(entry.file);
                }
            }
        }
        for kind in &self.kinds {
            let label = self.label(kind);
            for (_, look) in &kind.0 {
                match templates.claims(look).into_iter().next() {
                    Some((entry, difference)) if entry.cell == label && difference <= NEAR_ENOUGH => {
                        templates.confirm_file(&entry.file);
                    }
                    _ => templates.add(label, look, true),
                }
            }
        }
    }
}
