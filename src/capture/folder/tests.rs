use image::RgbImage;

use super::*;
use crate::files::encode_png;

/// A watched folder on a clock of the test's own. Pictures are told apart by their widths.
struct Rig {
    _scratch: tempfile::TempDir,
    path: PathBuf,
    folder: Folder,
    now: Instant,
}

fn png(width: u32) -> Vec<u8> {
    encode_png(&RgbImage::new(width, 20))
}

impl Rig {
    fn new() -> Rig {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join("截图");
        fs::create_dir(&path).unwrap();
        Rig { _scratch: scratch, folder: Folder::new(&path), path, now: Instant::now() }
    }

    fn save(&self, name: &str, width: u32, day: u64) {
        let path = self.path.join(name);
        fs::write(&path, png(width)).unwrap();
        let date = SystemTime::UNIX_EPOCH + Duration::from_secs((10_000 + day) * 86_400);
        fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
    }

    /// The frames of the next stretch of time, and the error at its end.
    fn run(&mut self, time: Duration) -> (Vec<u32>, Option<CaptureError>) {
        let (mut widths, mut error) = (Vec::new(), None);
        for _ in 0..time.as_millis() / PACE.as_millis() {
            self.now += PACE;
            let grabbed = self.folder.grab_at(self.now);
            error = grabbed.as_ref().err().cloned();
            widths.extend(grabbed.ok().flatten().map(|frame| frame.image.width()));
        }
        (widths, error)
    }

    fn settle(&mut self) -> (Vec<u32>, Option<CaptureError>) {
        self.run(RELIST + GIVE_UP * 2)
    }
}

#[test]
fn the_newest_picture_comes_first_and_then_each_new_one_once() {
    let mut rig = Rig::new();
    rig.save("a.png", 21, 2);
    rig.save("b.png", 22, 1);
    fs::write(rig.path.join("notes.txt"), "no picture").unwrap();
    assert_eq!(rig.settle(), (vec![21], None));
    for (name, width) in [("z.PNG", 23), ("y.jpg", 24), ("x.png", 25)] {
        rig.save(name, width, width.into());
    }
    let (mut widths, error) = rig.settle();
    widths.sort_unstable();
    assert_eq!((widths, error), (vec![23, 24, 25], None));
    rig.save("a.png", 26, 30);
    assert_eq!(rig.settle(), (vec![26], None), "a replaced picture is new");
    fs::rename(rig.path.join("b.png"), rig.path.join("kept.png")).unwrap();
    assert_eq!(rig.settle(), (vec![], None), "a renamed one is not");
}

#[test]
fn notifications_order_the_arrivals_and_dates_do_where_there_are_none() {
    for (touched, expected) in [(&["new.png", "old.png"][..], [22, 21]), (&[], [21, 22])] {
        let mut rig = Rig::new();
        rig.settle();
        rig.save("new.png", 22, 9);
        rig.save("old.png", 21, 1);
        rig.folder.refresh(&touched.iter().map(OsString::from).collect::<Vec<_>>(), rig.now);
        assert_eq!(rig.settle().0, expected);
    }
}

#[test]
fn a_notification_brings_a_picture_before_any_listing_is_due() {
    let mut rig = Rig::new();
    rig.settle();
    rig.save("a.png", 21, 1);
    let deadline = Instant::now() + Duration::from_secs(60);
    while rig.folder.queue.is_empty() {
        assert!(Instant::now() < deadline, "no notification came");
        std::thread::sleep(PACE);
        rig.folder.grab_at(rig.now).ok();
    }
    assert_eq!(rig.run(SETTLE * 2).0, [21]);
}

#[test]
fn a_half_written_picture_keeps_its_turn() {
    let mut rig = Rig::new();
    rig.save("first.png", 20, 1);
    rig.settle();
    fs::write(rig.path.join("slow.png"), &png(21)[..40]).unwrap();
    assert_eq!(rig.run(RELIST), (vec![], None));
    rig.save("quick.png", 22, 2);
    assert_eq!(rig.run(RETRY), (vec![], None));
    rig.save("slow.png", 21, 3);
    assert_eq!(rig.settle(), (vec![21, 22], None));
}

#[test]
fn a_broken_picture_is_reported_and_read_if_it_is_ever_finished() {
    let mut rig = Rig::new();
    fs::write(rig.path.join("a.png"), &png(21)[..40]).unwrap();
    let (widths, error) = rig.settle();
    assert!(widths.is_empty());
    assert!(matches!(&error, Some(CaptureError::BadPicture(bad)) if bad.file.ends_with("a.png")));
    assert_eq!(rig.settle().1, error, "the cause stays the same, so it is said once");
    rig.save("a.png", 21, 1);
    assert_eq!(rig.settle(), (vec![21], None));
}

#[test]
fn a_hidden_picture_counts_once_it_is_renamed() {
    let mut rig = Rig::new();
    rig.save(".pending-a.png", 21, 1);
    assert_eq!(rig.settle(), (vec![], Some(CaptureError::EmptyFolder(rig.path.clone()))));
    fs::rename(rig.path.join(".pending-a.png"), rig.path.join("a.png")).unwrap();
    assert_eq!(rig.settle(), (vec![21], None));
}

#[test]
fn a_folder_that_is_removed_and_made_again_is_followed() {
    let mut rig = Rig::new();
    rig.save("a.png", 21, 1);
    rig.settle();
    fs::remove_dir_all(&rig.path).unwrap();
    assert_eq!(rig.settle(), (vec![], Some(CaptureError::NoFolder(rig.path.clone()))));
    fs::create_dir(&rig.path).unwrap();
    assert_eq!(rig.settle(), (vec![], Some(CaptureError::EmptyFolder(rig.path.clone()))));
    rig.save("a.png", 22, 2);
    assert_eq!(rig.settle(), (vec![22], None));
}

#[test]
fn an_unsupported_format_is_reported_at_once_unless_a_png_of_it_lies_beside() {
    let mut rig = Rig::new();
    rig.save("a.png", 21, 1);
    fs::write(rig.path.join("a.jxr"), b"II\xbc\x01").unwrap();
    assert_eq!(rig.settle(), (vec![21], None));
    fs::write(rig.path.join("b.HEIC"), b"\0\0\0\x10ftypheic\0\0\0\0").unwrap();
    let (_, error) = rig.run(RELIST + RETRY);
    assert!(matches!(error, Some(CaptureError::BadPicture(bad)) if bad.file.ends_with("b.HEIC")));
}
