//! What `convert` prints, board by board and at the end.

use std::path::Path;

use super::job::{Job, Outcome};
use crate::cli::{Failure, note, output, print, print_json};
use crate::lang::{Say, Text, text};
use crate::show::advice;
use crate::show::reading::ReadingJson;

pub struct Report<'a> {
    job: &'a Job<'a>,
    json: bool,
    is_batch: bool,
    whole: usize,
    in_part: usize,
    failed: usize,
    any_guessed: bool,
}

impl<'a> Report<'a> {
    pub fn new(job: &'a Job, json: bool, is_batch: bool) -> Report<'a> {
        Report { job, json, is_batch, whole: 0, in_part: 0, failed: 0, any_guessed: false }
    }

    pub fn add(&mut self, path: &Path, Outcome { seen, failure }: Outcome) -> Result<(), Failure> {
        let seen = seen.as_ref();
        let (guessed, at) = (seen.is_some_and(|seen| seen.guessed), seen.and_then(|seen| seen.at));
        self.any_guessed |= guessed;
        if self.json {
            let json = ReadingJson::of(path, seen.map(|seen| &seen.reading), failure.as_ref());
            let mut json = json.turned_from(seen.and_then(|seen| seen.turned_from));
            (json.guessed, json.at_ms) = (guessed, at.map(|at| at.as_millis() as u64));
            json.unsure = Some(seen.iter().flat_map(|seen| &seen.unsure).map(ToString::to_string).collect());
            print_json(&json)?;
        } else if let (Some(seen), None) = (seen, self.job.out) {
            // Several boards are a stream of YAML documents.
            let separator = if self.whole + self.in_part > 0 { "---\n" } else { "" };
            print(format!("{separator}{}", self.job.board_file(path, seen).trim_end()))?;
        }
        if let Some(failure) = failure {
            self.failed += 1;
            output::error(failure);
        } else if let Some(unread) = seen.and_then(|seen| seen.reading.unread()) {
            self.in_part += 1;
            let cause = match at.map(|at| at.as_millis()) {
                Some(ms) => text!("at {ms} ms, {cause}", "第 {ms} 毫秒：{cause}", cause = unread.say()),
                None => unread.say(),
            };
            output::error(cause.in_file(path, None));
        } else {
            self.whole += 1;
        }
        Ok(())
    }

    pub fn close(self) -> Result<(), Failure> {
        let Report { whole, in_part, failed, .. } = self;
        if self.any_guessed {
            note(advice::guessed());
        }
        let written = match self.job.out {
            Some(out) if whole + in_part > 0 => {
                text!("; board files are in {out}", "；沙盘文件在 {out}", out = out)
            }
            _ => Text::default(),
        };
        if self.is_batch || self.job.out.is_some() {
            note(text!(
                "{whole} read whole, {in_part} with unread cells, {failed} failed{written}",
                "完整识别 {whole} 张，部分识别 {in_part} 张，失败 {failed} 张{written}",
                written = written
            ));
        }
        if in_part + failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
