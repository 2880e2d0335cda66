//! Whole boards under tints, filters, stretching and slants, taught and untaught.

mod art;
mod change;
mod trial;

use fastrand::Rng;
use rayon::prelude::*;

pub use self::art::Art;
pub use self::change::{Change, first_set, second_set};
pub use self::trial::{Outcome, Taught, Trial};
use super::screens::Report;
use super::{Figure, Progress, Table};
use crate::lang::text;

/// Makes each change to `each` boards of every art.
pub fn measure(arts: &[Art], changes: &[Change], each: usize, seed: u64, progress: Progress) -> Report {
    let columns = [
        ("change", text!("change", "改动")),
        ("boards", text!("boards", "沙盘")),
        ("untaught", text!("whole: untaught", "完整：未学习")),
        ("taught", text!("taught", "已学习")),
        ("one_untaught", text!("one kind untaught", "一种未学习")),
        ("wrong", text!("read wrongly", "识别错误")),
    ];
    let title = text!(
        "Dealt boards with stones and holes, changed, at 70–120% scale, as JPEG 60–95",
        "带石块和空洞的随机沙盘，经过改动（缩放 70–120%、JPEG 60–95）"
    );
    let mut table = Table::new("changes", title, columns);
    let (mut rng, mut all) = (Rng::with_seed(seed), Vec::new());
    for (done, change) in changes.iter().enumerate() {
        let dealt: Vec<_> =
            arts.iter().cycle().take(each * arts.len()).map(|art| (art, rng.u64(..))).collect();
        let read = |(art, seed): (&Art, u64)| {
            let _span =
                tracing::debug_span!("board", change = change.name.en, art = art.name.en, seed).entered();
            let trial = Trial::new(art, change, &mut Rng::with_seed(seed));
            Taught::ALL.map(|taught| trial.outcome(taught))
        };
        let outcomes: Vec<[Outcome; 3]> = dealt.into_par_iter().map(read).collect();
        let whole = [0, 1, 2].map(|taught| outcomes.iter().filter(|it| it[taught] == Outcome::Whole).count());
        let wrong = outcomes.as_flattened().iter().filter(|&&it| it == Outcome::Wrong).count();
        let counts = [outcomes.len(), whole[0], whole[1], whole[2], wrong].map(|it| Figure::Count(it as u64));
        table.push([&[Figure::Label(change.name.clone())][..], &counts].concat());
        all.extend(outcomes.into_flattened());
        progress(done + 1, changes.len());
    }
    let mut report = Report::default();
    report.add(table);
    let count = |outcome: Outcome| all.iter().filter(|&&it| it == outcome).count();
    report.at_least(95.0, text!("boards read whole", "完整识别的沙盘"), count(Outcome::Whole), all.len());
    report.at_most(0.0, text!("boards read wrongly", "识别错误的沙盘"), count(Outcome::Wrong), all.len());
    report
}
