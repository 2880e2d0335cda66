//! `zhaohe convert recording:PATH`: one board for each rest.

use std::path::{Path, PathBuf};

use super::job::{Job, Outcome, Seen};
use super::report::Report;
use crate::advisor::{RecordedRest, Rests};
use crate::capture::recording::Recording;
use crate::cli::Failure;
use crate::lang::{Say, text};

/// The recording that `argument` names, if it names one.
pub fn named_by(argument: &Path) -> Option<PathBuf> {
    let typed = argument.to_str()?;
    let (kind, path) = typed.split_once([':', '：'])?;
    kind.eq_ignore_ascii_case("recording").then(|| path.into())
}

/// With `--out`, the boards go to a folder named for the recording, each named by its time.
pub fn convert(path: &Path, job: &Job, guess: bool, report: &mut Report) -> Result<(), Failure> {
    let recording = match Recording::open(path) {
        Ok(recording) => recording,
        Err(failure) => return report.add(path, Outcome::failed(failure)),
    };
    let outcome = |RecordedRest { at, upright, named }| {
        let folder = Path::new(path.file_stem().unwrap_or_default());
        let outputs =
            job.outputs_named(|out, ending| out.join(folder).join(format!("{:07}{ending}", at.as_millis())));
        let seen = Seen { at: Some(at), ..Seen::new(&upright, named) };
        job.finish(path, &outputs, upright.picture, seen)
    };
    let mut rests = Rests::new(job.reader.clone(), guess);
    for frame in recording.frames {
        match frame.picture {
            Ok(picture) => rests
                .push(frame.time, picture)
                .into_iter()
                .try_for_each(|rest| report.add(path, outcome(rest)))?,
            Err(failure) => report.add(path, Outcome::failed(failure))?,
        }
    }
    match rests.finish() {
        Ok(last) => last.into_iter().try_for_each(|rest| report.add(path, outcome(rest))),
        Err(reason) => {
            let never_still = text!(
                "no board of known tiles comes to rest in it; record a moment in which nothing moves, or add --guess",
                "其中没有静止且可识别的沙盘；请录下沙盘静止的片刻，或加上 --guess"
            );
            report.add(
                path,
                Outcome::failed(reason.map_or(never_still, |error| error.say()).in_file(path, None)),
            )
        }
    }
}
