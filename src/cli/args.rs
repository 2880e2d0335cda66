//! The commands.

use std::path::PathBuf;

use clap::{ArgAction, Parser, Subcommand};

use super::*;
use crate::lang::{Lang, tr};

#[derive(Parser)]
#[command(name = "zhaohe", version, about = tr(
    "Reads the board of 召唤与合成 off your screen and shows the best move. With no command, starts the advisor and opens its page.",
    "识别《召唤与合成》的沙盘，告诉你最佳走法。不带命令运行时，启动助手并打开网页。",
))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[arg(long, global = true, display_order = 90, value_name = "FILE", help = tr(
        "Settings file; by default config.yaml here, else the one in your user folder",
        "设置文件；默认使用当前文件夹的 config.yaml，其次是用户文件夹中的",
    ))]
    pub config: Option<PathBuf>,

    #[arg(long, global = true, display_order = 91, value_name = "en|zh", value_parser = flags::one_of(Lang::ALL, Lang::name),
        help = tr("Language; by default the system's", "语言；默认跟随系统"))]
    pub lang: Option<Lang>,

    #[arg(long, global = true, display_order = 92, help = tr("Print JSON, one object a line", "输出 JSON，每行一个对象"))]
    pub json: bool,

    #[arg(short, long, global = true, display_order = 93, action = ArgAction::Count,
        help = tr("Log more; twice for much more", "输出更多日志；写两次则更详细"))]
    pub verbose: u8,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(about = tr("Follow the game on screen, with a hint for each position", "跟踪屏幕上的对局，每一步都给出提示"))]
    Watch(watch::Args),

    #[command(about = tr("Read a screenshot and print the best move", "识别一张截图，给出最佳走法"))]
    Hint(hint::Args),

    #[command(about = tr("Plan a whole game from a board file", "为沙盘文件规划整局走法"))]
    Solve(solve::Args),

    #[command(about = tr("List, show, import and export the best plan kept for each game", "列出、查看、导入和导出每局已保存的最佳方案"))]
    Plans(plans::Args),

    #[command(about = tr("Advise a whole practice game, with no display or emulator", "演示：指导一整局练习赛，无需显示器或模拟器"))]
    Demo(demo::Args),

    #[command(about = tr("Turn screenshots, or folders of them, into board files", "把截图（或整个文件夹的截图）转换为沙盘文件"))]
    Convert(convert::Args),

    #[command(about = tr("Learn a screenshot's tiles into the templates folder", "学习截图中的棋子，存入模板文件夹"))]
    Teach(teach::Args),

    #[command(about = tr("Play a plan, a file of moves or a saved game, and show each wave", "回放方案、走法文件或对局记录，显示每一轮合成"))]
    Replay(replay::Args),

    #[command(about = tr("Play a board with the mouse, in a window", "在窗口里用鼠标练习"))]
    Practice(practice::Args),

    #[command(about = tr("Check what can be captured here, how fast, and what to mend", "检查能否截图、速度如何，以及该怎样解决问题"))]
    Doctor(doctor::Args),

    #[command(about = tr("Pack what is needed to reproduce a fault into one file", "把重现问题所需的内容打包成一个文件"))]
    Report(report::Args),

    #[command(about = tr("Measure speed and score beside the baselines", "测量速度和得分，并与基准对比"))]
    Bench(bench::Args),

    #[command(about = tr("Print a shell's completion script", "输出命令行自动补全脚本"))]
    Completions {
        #[arg(value_enum, hide_possible_values = true, help = "bash, elvish, fish, powershell, zsh")]
        shell: clap_complete::Shell,
    },
}
