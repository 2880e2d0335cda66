//! Which file depends on which. A name is followed through re-exports to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{RustPath, Source};

/// A crate's files, by their module paths.
pub struct Crate(BTreeMap<RustPath, Source>);

/// A file's use of a name that another file defines. Files are named as modules: `vision/reader`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub from: String,
    pub to: String,
    pub name: String,
}

/// Where a path leads.
enum Target {
    Module(RustPath),
    Item(RustPath, String),
    /// Its full path, in `std` or another crate.
    Outside(RustPath),
}

impl Crate {
    /// From each file's path under `src/`, and its code.
    pub fn of(files: impl IntoIterator<Item = (String, String)>) -> Crate {
        let module = |file: &str| {
            let parts = file.trim_end_matches(".rs").split(['/', '\\']);
            parts.filter(|part| !["mod", "lib"].contains(part)).map(str::to_owned).collect()
        };
        let mut sources: BTreeMap<RustPath, Source> =
            files.into_iter().map(|(file, code)| (module(&file), Source::parse(&code))).collect();
        let tests: Vec<RustPath> = (sources.iter())
            .flat_map(|(module, source)| source.test_modules.iter().map(|name| child(module, name)))
            .collect();
        sources.retain(|module, _| !tests.iter().any(|test| module.starts_with(test)));
        Crate(sources)
    }

    pub fn imports(&self) -> BTreeSet<Import> {
        let import = |(from, target): (&RustPath, Target)| match target {
            Target::Item(to, name) if to != *from => {
                Some(Import { from: from.join("/"), to: to.join("/"), name })
            }
            _ => None,
        };
        self.targets().filter_map(import).collect()
    }

    /// Each file, with each path outside the crate that it mentions.
    pub fn outside_paths(&self) -> BTreeSet<(String, String)> {
        let outside = |(from, target): (&RustPath, Target)| match target {
            Target::Outside(path) => Some((from.join("/"), path.join("::"))),
            _ => None,
        };
        self.targets().filter_map(outside).collect()
    }

    fn targets(&self) -> impl Iterator<Item = (&RustPath, Target)> {
        self.0.iter().flat_map(move |(module, source)| {
            source.mentioned.iter().map(move |path| (module, self.resolve(module, path)))
        })
    }

    /// `path` as the file of `module` writes it.
    fn resolve(&self, module: &[String], path: &[String]) -> Target {
        let in_globs = || {
            let globs = self.0[module].globs.iter();
            globs.filter_map(|glob| self.find(module, glob)).find_map(|glob| match glob {
                Target::Module(module) => self.find(&module, path),
                _ => None,
            })
        };
        self.find(module, path).or_else(in_globs).unwrap_or_else(|| Target::Outside(path.to_vec()))
    }

    fn find(&self, module: &[String], path: &[String]) -> Option<Target> {
        let Some((name, rest)) = path.split_first() else { return Some(Target::Module(module.to_vec())) };
        let source = self.0.get(module)?;
        // A name that no `use` or keyword accounts for was made by a macro, in the module that is named.
        let inside = |module: &[String]| {
            self.find(module, rest).or_else(|| Some(Target::Item(module.to_vec(), rest.first()?.clone())))
        };
        let submodule = Some(child(module, name)).filter(|submodule| self.0.contains_key(submodule));
        // `use text;` only gives the file's own macro a path.
        let binding = source.bound.get(name).filter(|bound| bound.len() > 1);
        match (name.as_str(), submodule, binding) {
            ("crate", ..) => inside(&[]),
            ("self", ..) => inside(module),
            ("super", ..) => inside(module.split_last()?.1),
            // A function may share its module's name: `pub use fit::fit`.
            (_, Some(submodule), binding) if !rest.is_empty() || binding.is_none() => inside(&submodule),
            (_, _, Some(bound)) if bound[0] != *name || rest.is_empty() => {
                match self.find(module, bound).unwrap_or_else(|| Target::Outside(bound.clone())) {
                    Target::Module(module) => inside(&module),
                    Target::Outside(start) => Some(Target::Outside([&start, rest].concat())),
                    item => Some(item),
                }
            }
            _ => source.defined.contains(name).then(|| Target::Item(module.to_vec(), name.clone())),
        }
    }
}

fn child(module: &[String], name: &str) -> RustPath {
    module.iter().cloned().chain([name.to_owned()]).collect()
}

/// The groups of nodes that each reach the others along `edges`.
pub fn circles<'a>(edges: &BTreeSet<(&'a str, &'a str)>) -> BTreeSet<BTreeSet<&'a str>> {
    let reached_from = |start: &'a str| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(node) = pending.pop() {
            let next = edges.range((node, "")..).take_while(|(from, _)| *from == node);
            pending.extend(next.map(|&(_, to)| to).filter(|&to| reached.insert(to)));
        }
        reached
    };
    let starts: BTreeSet<&str> = edges.iter().map(|&(from, _)| from).collect();
    let reach: BTreeMap<&str, BTreeSet<&str>> =
        starts.into_iter().map(|node| (node, reached_from(node))).collect();
    let leads_to = |from: &str, to: &str| reach.get(from).is_some_and(|reached| reached.contains(to));
    (reach.iter())
        .map(|(node, reached)| reached.iter().copied().filter(|other| leads_to(other, node)).collect())
        .filter(|group: &BTreeSet<&str>| group.len() > 1)
        .collect()
}
