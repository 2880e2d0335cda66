//! The screenshots under some paths, each with a name of its own for what is made of it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use glob::MatchOptions;
use walkdir::{DirEntry, WalkDir};

use super::{FileError, has_picture_extension, has_video_extension, holds_picture};

/// How the name of an annotated copy ends. Such a file in a folder is no screenshot.
pub const ANNOTATED: &str = ".seen.png";

#[derive(Debug, PartialEq, Eq)]
pub struct Screenshot {
    pub path: PathBuf,
    /// Its path below the folder that holds all the inputs, without its extension where that is
    /// enough to tell it from the others.
    stem: PathBuf,
}

impl Screenshot {
    /// Its place in a mirror of the inputs under `folder`.
    pub fn mirrored(&self, folder: &Path, ending: &str) -> PathBuf {
        let mut path = folder.join(&self.stem).into_os_string();
        path.push(ending);
        path.into()
    }
}

/// The paths, with `*` and `?` expanded where the shell has left them, as those of Windows do. A file
/// that really has such a name is itself, and a pattern that matches nothing stays, to be reported.
pub fn expand_wildcards(paths: &[PathBuf]) -> Vec<PathBuf> {
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let matches = |path: &PathBuf| {
        let typed = path.to_str().filter(|typed| typed.contains(['*', '?']) && !path.exists())?;
        // Brackets are common in names, and mean nothing to a Windows shell.
        let found: Vec<_> = glob::glob_with(&typed.replace('[', "[[]"), options).ok()?.flatten().collect();
        (!found.is_empty()).then_some(found)
    };
    paths.iter().flat_map(|path| matches(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

/// Each file that is named, and each picture under a folder that is named, once and in order; and
/// the folders that could not be listed. Hidden files and the folders in `avoid` are passed over.
pub fn screenshots(paths: &[PathBuf], avoid: &[&Path]) -> (Vec<Screenshot>, Vec<FileError>) {
    files(paths, avoid, is_screenshot)
}

/// The videos under those of `paths` that are folders.
pub fn videos_under(paths: &[PathBuf]) -> Vec<PathBuf> {
    let folders: Vec<PathBuf> = expand_wildcards(paths).into_iter().filter(|path| path.is_dir()).collect();
    let is_video = |entry: &DirEntry| entry.file_type().is_file() && has_video_extension(entry.path());
    files(&folders, &[], is_video).0.into_iter().map(|video| video.path).collect()
}

/// Orders paths as people number them: `IMG_99` before `IMG_100`, and `a.png` before `a (2).png`.
pub fn natural_key(path: &Path) -> impl Ord + use<> {
    let name = path.with_extension("").to_string_lossy().to_lowercase();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (Some(digits.len()), digits.to_vec())
        }
        false => (None, run.to_vec()),
    };
    runs.map(key).collect::<Vec<_>>()
}

fn files(
    paths: &[PathBuf],
    avoid: &[&Path],
    is_taken: fn(&DirEntry) -> bool,
) -> (Vec<Screenshot>, Vec<FileError>) {
    let avoid: Vec<PathBuf> = avoid.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let is_wanted = |entry: &DirEntry| {
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let avoided =
            entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(|path| avoid.contains(&path));
        entry.depth() == 0 || !(hidden || avoided)
    };
    // Each screenshot's path as given, and in full.
    let mut found: Vec<(PathBuf, PathBuf)> = Vec::new();
    let (mut homes, mut failures) = (Vec::new(), Vec::new());
    for path in &expand_wildcards(paths) {
        if !path.is_dir() {
            let home = in_full(path.parent().unwrap_or(path));
            found.push((path.clone(), home.join(path.file_name().unwrap_or_default())));
            // A mistyped path must not move where the others are mirrored to.
            homes.extend(path.exists().then_some(home));
            continue;
        }
        let home = in_full(path);
        for entry in
            WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            match entry {
                Ok(entry) if is_taken(&entry) => {
                    let below = entry.path().strip_prefix(path).unwrap_or(entry.path());
                    found.push((entry.path().to_owned(), home.join(below)));
                }
                Ok(_) => {}
                // A link back up the tree leads only to what is listed anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let path = error.path().unwrap_or(path).to_owned();
                    failures.push(FileError::reading(
                        &path,
                        error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                    ));
                }
            }
        }
        homes.push(home);
    }
    let mut seen = HashSet::new();
    found.retain(|(_, full)| seen.insert(full.clone()));
    (with_stems(found, shared_depth(&homes)), failures)
}

fn is_screenshot(entry: &DirEntry) -> bool {
    entry.file_type().is_file()
        && !entry.file_name().as_encoded_bytes().ends_with(ANNOTATED.as_bytes())
        && (has_picture_extension(entry.path()) || holds_picture(entry.path()))
}

fn in_full(folder: &Path) -> PathBuf {
    Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// How many components all the folders start with alike.
fn shared_depth(folders: &[PathBuf]) -> usize {
    let shared = |folder: &PathBuf| {
        folder.components().zip(folders[0].components()).take_while(|(a, b)| a == b).count()
    };
    folders.iter().map(shared).min().unwrap_or(0)
}

fn with_stems(found: Vec<(PathBuf, PathBuf)>, depth: usize) -> Vec<Screenshot> {
    let below = |full: &Path| -> PathBuf {
        full.components().skip(depth).filter(|part| matches!(part, Component::Normal(_))).collect()
    };
    // Windows and macOS take names that differ only in case for one.
    let key = |stem: &Path| stem.as_os_str().to_ascii_lowercase();
    let mut uses: HashMap<OsString, usize> = HashMap::new();
    for (_, full) in &found {
        *uses.entry(key(&below(full).with_extension(""))).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let name = |(path, full): (PathBuf, PathBuf)| {
        let short = below(&full).with_extension("");
        let mut stem = if uses[&key(&short)] == 1 { short } else { below(&full) };
        while !taken.insert(key(&stem)) {
            stem.as_mut_os_string().push("_");
        }
        Screenshot { path, stem }
    };
    found.into_iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{Existing, write_whole};

    fn mirrors(files: &[&str], given: &[&str]) -> Vec<PathBuf> {
        let root = tempfile::tempdir().unwrap();
        for file in files {
            let bytes: &[u8] = if file.ends_with(".txt") { b"words" } else { b"\x89PNG\r\n\x1a\n" };
            write_whole(&root.path().join(file), bytes, Existing::Keep).unwrap();
        }
        let given: Vec<PathBuf> = given.iter().map(|path| root.path().join(path)).collect();
        let (found, failures) = screenshots(&given, &[&root.path().join("in/out")]);
        assert!(failures.is_empty());
        found.iter().map(|screenshot| screenshot.mirrored(Path::new(""), ".yaml")).collect()
    }

    #[test]
    fn a_folder_is_mirrored_without_what_is_no_screenshot() {
        let files =
            ["in/a.1.png", "in/b/截图.dat", "in/.a.png", "in/a.seen.png", "in/notes.txt", "in/out/c.png"];
        assert_eq!(mirrors(&files, &["in"]), ["a.1.yaml", "b/截图.yaml"].map(PathBuf::from));
    }

    #[test]
    fn wildcards_are_expanded_and_brackets_are_not() {
        let files = ["图[1]/a1.png", "图[1]/a2.png", "图[1]/.a3.png", "图[1]/b.jpg", "图1/a4.png"];
        assert_eq!(mirrors(&files, &["图[1]/*.png"]), ["a1.yaml", "a2.yaml"].map(PathBuf::from));
        assert_eq!(mirrors(&files, &["图?/a?.png"]), ["a4.yaml"].map(PathBuf::from));
        let nothing = [PathBuf::from("no such folder/*.png")];
        assert_eq!(expand_wildcards(&nothing), nothing);
    }

    #[test]
    fn equal_names_never_collide_and_a_file_given_twice_counts_once() {
        let files = ["x/a.png", "y/a.jpg", "y/a.png"];
        assert_eq!(
            mirrors(&files, &["x/a.png", "y", "y/../x/a.png"]),
            ["x/a.yaml", "y/a.jpg.yaml", "y/a.png.yaml"].map(PathBuf::from)
        );
    }
}
