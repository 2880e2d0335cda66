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

    #[arg(long, help = tr(
        "Add all that the source shows right now, private or not, for when no board is found",
        "附上画面来源此刻的完整画面（可能含隐私内容），用于反馈找不到沙盘的问题",
    ))]
    whole_frame: bool,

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
    let (findings, frame) = doctor::findings(&settings);
    report.add_findings("doctor.json", &findings);
    if args.whole_frame {
        let frame = frame.ok_or_else(|| {
            text!(
                "no frame could be captured for --whole-frame; `zhaohe doctor` says why",
                "--whole-frame 没能截到画面；可用 zhaohe doctor 查看原因"
            )
        })?;
        report.add_whole_frame(&frame.image);
    }
    write_whole(out, &report.zip().map_err(|cause| FileError::writing(out, cause))?, existing)?;

    let files = report.files();
    let is_frame =
        |name: &str| name.strip_prefix(FRAMES).is_some_and(|rest| frame_time(rest[1..].as_ref()).is_some());
    if !args.whole_frame && !files.iter().any(|(name, _)| is_frame(name)) {
        warn(text!(
            "no board was read in the advisor's last half minute, so this report cannot be played; report just after the fault, or add --whole-frame if no board is found",
            "助手最近半分钟内没有识别到沙盘，这份报告无法回放；请在问题出现后立即生成报告；若是找不到沙盘，请加上 --whole-frame"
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
