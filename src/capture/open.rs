//! From the name of a source to the source.

use std::path::Path;

use super::cancel::Cancel;
use super::folder::Folder;
use super::recording::Playback;
use super::source::Source;
use super::spec::SourceSpec;
use super::ways::Route;
use super::{adb, desktop, mumu};

/// Never fails: the first [`Source::grab`] says what is wrong. `adb` is the program that the user named.
pub fn open(spec: &SourceSpec, adb: Option<&Path>) -> Box<dyn Source> {
    match spec {
        SourceSpec::MuMu(index) => mumu::open(*index, &Cancel::default()),
        SourceSpec::Window(title) => desktop::window_titled(title),
        SourceSpec::Monitor(number) => desktop::monitor(*number),
        SourceSpec::Adb(serial) => adb::open(serial.clone(), adb.map(Path::to_owned), &Cancel::default()),
        SourceSpec::Folder(path) => Box::new(Folder::new(path)),
        SourceSpec::Recording(path) => Box::new(Playback::open(path)),
    }
}

/// As [`open`]. Setting `cancel` cuts short a grab that waits for another program.
pub fn open_route(route: &Route, adb: Option<&Path>, cancel: &Cancel) -> Box<dyn Source> {
    match route {
        Route::MuMu(index) => mumu::open(Some(*index), cancel),
        Route::Window(id) => desktop::window_with_id(*id, cancel),
        Route::Adb(serial) => adb::open(Some(serial.clone()), adb.map(Path::to_owned), cancel),
    }
}
