//! The direction of imports in `src/`. Tests may import anything, and are left out.

mod imports;
mod source;

use std::collections::BTreeSet;
use std::path::Path;

use imports::{Crate, Import, circles};

/// Each folder, and the others whose names it may use. Every folder may use `lang`.
const KNOWS: &[(&str, &str)] = &[
    ("lang", ""),
    ("game", ""),
    ("solver", "game"),
    ("vision", "game"),
    ("follow", "game"),
    ("advisor", "game solver vision follow"),
    ("files", "game"),
    ("capture", "files"),
    ("config", "files game solver vision follow capture"),
    ("store", "files game solver vision follow advisor config"),
    ("daemon", "game solver vision follow advisor files capture config store"),
    ("draw", ""),
    ("practice", "game vision draw"),
    ("show", "game solver vision follow advisor capture store daemon draw practice"),
    ("page", "game solver vision follow advisor files capture config store daemon show"),
    ("bench", "game solver vision follow advisor files capture config store daemon draw practice"),
    (
        "cli",
        "game solver vision follow advisor files capture config store daemon draw practice show page bench",
    ),
];

fn zhaohe() -> Crate {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
    Crate::of(files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")).map(|file| {
        (file.strip_prefix(&src).unwrap().display().to_string(), std::fs::read_to_string(&file).unwrap())
    }))
}

fn folder(file: &str) -> &str {
    file.split_once('/').map_or(file, |(folder, _)| folder)
}

fn listed<'a>(imports: impl Iterator<Item = &'a Import>) -> String {
    imports.map(|Import { from, to, name }| format!("  {from} uses {name} of {to}\n")).collect()
}

fn against_the_direction(code: &Crate) -> String {
    let is_allowed = |from: &str, to: &str| {
        let known = KNOWS.iter().find(|(folder, _)| *folder == from);
        known.is_some_and(|(_, known)| known.split(' ').chain([from, "lang"]).any(|known| known == to))
    };
    listed(code.imports().iter().filter(|import| !is_allowed(folder(&import.from), folder(&import.to))))
}

/// The two files, each widened to the largest subfolder that does not hold the other. So a circle
/// between folders counts even if it goes through different files in them.
fn sides(import: &Import) -> (&str, &str) {
    let shared = import.from.split('/').zip(import.to.split('/')).take_while(|(from, to)| from == to).count();
    let [from, to] = [&import.from, &import.to]
        .map(|file| file.match_indices('/').nth(shared).map_or(&file[..], |(end, _)| &file[..end]));
    (from, to)
}

fn in_circles(code: &Crate) -> String {
    let imports = code.imports();
    // A folder's own file is one node among its children, and the folder another among its siblings.
    let level = |(from, to): (&str, &str)| from.split('/').count().max(to.split('/').count());
    let mut found = String::new();
    for depth in imports.iter().map(sides).map(level).collect::<BTreeSet<_>>() {
        let here = || imports.iter().filter(|import| level(sides(import)) == depth);
        for circle in circles(&here().map(sides).collect()) {
            let inside =
                |import: &&Import| <[&str; 2]>::from(sides(import)).iter().all(|side| circle.contains(side));
            found += &format!("a circle of {circle:?}:\n{}", listed(here().filter(inside)));
        }
    }
    found
}

#[test]
fn folders_know_only_those_below_them() {
    let edges = KNOWS.iter().flat_map(|&(folder, known)| known.split(' ').map(move |known| (folder, known)));
    assert_eq!(circles(&edges.collect()), BTreeSet::new(), "the table itself has a circle");
    let wrong = against_the_direction(&zhaohe());
    assert!(wrong.is_empty(), "these go against the table:\n{wrong}");
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    let found = in_circles(&zhaohe());
    assert!(found.is_empty(), "move what the files share to a file of its own\n{found}");
}

#[test]
fn the_page_opens_no_source_and_runs_no_search() {
    let imports = zhaohe().imports();
    let is_function = |import: &&Import| import.name.starts_with(char::is_lowercase);
    let is_work = |import: &&Import| {
        folder(&import.from) == "page" && ["capture", "solver"].contains(&folder(&import.to))
    };
    assert_eq!(listed(imports.iter().filter(is_function).filter(is_work)), "");
}

#[test]
fn the_advisor_has_no_file_thread_channel_or_clock() {
    const IMPURE: [&str; 8] = [
        "std::fs",
        "std::io",
        "std::net",
        "std::process",
        "std::thread",
        "std::sync::mpsc",
        "std::time::Instant::now",
        "std::time::SystemTime::now",
    ];
    let mut paths = zhaohe().outside_paths();
    paths.retain(|(_, path)| IMPURE.iter().any(|impure| path.starts_with(impure)));
    assert!(paths.iter().any(|(file, _)| folder(file) == "files"), "the search finds nothing at all");
    paths.retain(|(file, _)| folder(file) == "advisor");
    assert_eq!(paths, BTreeSet::new());
}

fn crate_of(files: &[(&str, &str)]) -> Crate {
    Crate::of(files.iter().map(|&(file, code)| (file.to_owned(), code.to_owned())))
}

#[test]
fn a_circle_is_found_through_different_files_of_a_subfolder() {
    let code = crate_of(&[
        ("vision/mod.rs", ""),
        ("vision/card.rs", "use super::matching::Patch; pub struct Card;"),
        ("vision/matching/mod.rs", "pub use patch::Patch; use super::card::Card;"),
        ("vision/matching/patch.rs", "pub struct Patch;"),
    ]);
    assert!(in_circles(&code).starts_with(r#"a circle of {"vision/card", "vision/matching"}"#));
}

#[test]
fn an_import_is_found_however_it_is_written() {
    let with = |board: &str| {
        let files = [
            ("lib.rs", "mod game; mod solver;"),
            ("game/mod.rs", "mod board; pub use board::Board; pub use crate::solver::Plan as Hidden;"),
            ("game/board.rs", board),
            ("solver/mod.rs", "mod plan; pub use plan::{Plan, plan};"),
            ("solver/plan.rs", "use crate::game::Board; pub struct Plan; pub fn plan() {}"),
        ];
        let code = crate_of(&files);
        (against_the_direction(&code).contains("game/board uses"), !in_circles(&code).is_empty())
    };
    for importing in [
        "use crate::solver::Plan;",
        "use crate::{game, solver::{plan as think}};",
        "use crate::solver::{self}; fn f() { solver::plan() }",
        "use crate::solver::*; fn f(_: Plan) {}",
        "use super::*; fn f(_: Hidden) {}",
        "fn f() { println!(\"{}\", super::super::solver::Plan::NAME) }",
    ] {
        assert_eq!(with(importing), (true, true), "{importing}");
    }
    for innocent in ["// use crate::solver::Plan;", "#[cfg(test)] mod tests { use crate::solver::Plan; }"] {
        assert_eq!(with(innocent), (false, false), "{innocent}");
    }
}
