//! `zhaohe report`.

use std::path::PathBuf;

use serde_json::json;

use super::flags::{ReadFlags, SourceFlags};
use super::output::{Failure, print, print_json, warn};
use super::{Context, doctor};
use crate::files::recording::{FRAMES, frame_time};
use crate::files::{Existing, FileError, write_whole};
use crate::lang::{Text, text, tr};
use crate::store::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "FILE.zip", default_value = "zhaohe-report.zip", help = tr("Where the report goes", "报告的保存位置"))]
    out: PathBuf,

    #[arg(long, help = tr("Replace the --out file if it exists", "--out 文件已存在时覆盖它"))]
    force: bool,

    #[command(flatten)]
    source: SourceFlags,

    #[command(flatten)]
    read: ReadFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.source, &args.read])?;
    let (out, existing) = (&args.out, Existing::replace_if(args.force));
    existing.check(out)?;
    // The frames first: a running advisor goes on, and `doctor` may take a while.
    let mut report = Report::gather(&settings);
    report.add_findings("doctor.json", &doctor::findings(&settings));
    write_whole(out, &report.zip().map_err(|cause| FileError::writing(out, cause))?, existing)?;

    let files = report.files();
    let is_frame =
        |name: &str| name.strip_prefix(FRAMES).is_some_and(|rest| frame_time(rest[1..].as_ref()).is_some());
    if !files.iter().any(|(name, _)| is_frame(name)) {
        warn(text!(
            "the advisor has kept no frame yet, so this report cannot be played; run `zhaohe watch` until the fault shows, and report again",
            "助手还没有保留任何画面，这份报告无法回放；请运行 zhaohe watch 直到问题出现，再生成报告"
        ));
    }
    if context.json {
        let files: Vec<_> =
            files.iter().map(|(name, bytes)| json!({"name": name, "bytes": bytes.len()})).collect();
        return print_json(&json!({"file": out.to_string_lossy(), "files": files}));
    }
    let lines = files.iter().map(|(name, bytes)| {
        Text::verbatim(format!("  {:>6} KB  {}", bytes.len().div_ceil(1000), crate::lang::foreign(name)))
    });
    print(text!(
        "{files}\nWrote {out}, which holds the files above. Nothing was sent anywhere; look it over before you send it.",
        "{files}\n已写入 {out}，其中包含以上文件。没有向任何地方发送；发给别人之前可以先打开看看。",
        files = Text::lines(lines),
        out = out
    ))
}
