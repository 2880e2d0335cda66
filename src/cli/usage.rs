//! Parsing the arguments, with help and complaints in the user's language.

use std::ffi::OsString;
use std::path::Path;

use clap::builder::StyledStr;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

use super::args::Cli;
use super::{Failure, print};
use crate::config::{Choices, Settings};
use crate::files::value;
use crate::lang::{Lang, Text, text, tr};

/// The command to run; `None` when help or the version was asked for, and has been printed.
pub fn parse() -> Result<Option<Cli>, Failure> {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    if let Some(lang) = asked_language(&arguments) {
        lang.choose();
    }
    match command().try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => Ok(Some(cli)),
        Err(error) if error.use_stderr() => Err(Failure::Usage(complaint(&error))),
        Err(shown) => print_help(&shown.render()).map(|()| None),
    }
}

pub fn help() -> Result<(), Failure> {
    print_help(&command().render_help())
}

fn print_help(help: &StyledStr) -> Result<(), Failure> {
    let help = help.ansi().to_string();
    // These words of clap's have no setting.
    let words = [("[OPTIONS]", tr("[OPTIONS]", "[选项]")), ("[default: ", tr("[default: ", "[默认："))];
    print(words.iter().fold(help, |help, (clap, ours)| help.replace(clap, ours)).trim_end())
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "zhaohe", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}

/// Help is worded as the parser is built, so the language is needed before there is a parser.
fn asked_language(arguments: &[OsString]) -> Option<Lang> {
    let value_of = |flag: &str| {
        arguments.iter().enumerate().rev().find_map(|(index, argument)| {
            match argument.to_str()?.strip_prefix(flag)? {
                "" => arguments.get(index + 1).cloned(),
                joined => joined.strip_prefix('=').map(OsString::from),
            }
        })
    };
    match value_of("--lang") {
        Some(typed) => value::one_of(typed.to_str()?, Lang::ALL, Lang::name).ok(),
        // A broken config is reported by the command that needs it.
        None => {
            let named = value_of("--config").filter(|path| Path::new(path).is_file());
            Settings::load(named.as_deref().map(Path::new), Choices::default()).ok()?.config.lang
        }
    }
}

fn command() -> clap::Command {
    let switch = |name: &'static str, short, action| {
        Arg::new(name).short(short).long(name).action(action).display_order(99)
    };
    let command = Cli::command()
        .disable_help_flag(true)
        .disable_version_flag(true)
        .arg(switch("help", 'h', ArgAction::Help).global(true).help(tr("Print help", "显示帮助")))
        .arg(switch("version", 'V', ArgAction::Version).help(tr("Print the version", "显示版本")));
    match Lang::current() {
        Lang::En => command,
        Lang::Zh => {
            let mut command = with_chinese_headings(command);
            // Only building it adds `help`.
            command.build();
            with_chinese_help_command(command)
        }
    }
}

fn with_chinese_help_command(command: clap::Command) -> clap::Command {
    command.mut_subcommands(|it| match it.get_name() {
        "help" => it.about("显示某个命令的帮助"),
        _ => with_chinese_help_command(it),
    })
}

/// What stands for each kind of value in Chinese help.
const VALUE_NAMES: &[(&str, &str)] = &[
    ("BOARD", "沙盘文件"),
    ("DIR", "文件夹"),
    ("FACTOR", "倍数"),
    ("FILE", "文件"),
    ("FILE.zip", "文件.zip"),
    ("ID", "编号"),
    ("IMAGE", "截图"),
    ("MOVE", "走法"),
    ("N", "数字"),
    ("NAME", "名称"),
    ("NAME,…", "名称,…"),
    ("PATH", "路径"),
    ("PLAN", "方案文件"),
    ("RxC", "行x列"),
    ("SEED", "种子"),
    ("SHELL", "命令行名称"),
    ("SOURCE", "来源"),
    ("TIME", "时间"),
    ("TWIST,…", "变化,…"),
    ("X,Y,W,H", "左,上,宽,高"),
];

fn with_chinese_headings(command: clap::Command) -> clap::Command {
    command
        .help_template("{about-with-newline}\n用法：{usage}\n\n{all-args}")
        .subcommand_help_heading("命令")
        .subcommand_value_name("命令")
        .mut_args(|arg| {
            let heading = if arg.is_positional() { "参数" } else { "选项" };
            let name = arg.get_value_names().and_then(<[_]>::first);
            match VALUE_NAMES.iter().find(|it| name.is_some_and(|name| name == it.0)) {
                Some((_, name)) => arg.help_heading(heading).value_name(*name),
                None => arg.help_heading(heading),
            }
        })
        .mut_subcommands(with_chinese_headings)
}

fn complaint(error: &clap::Error) -> Text {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, typed) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
    let cause = match error.kind() {
        ErrorKind::UnknownArgument => format!("不认识参数 {argument}"),
        ErrorKind::InvalidSubcommand => format!("没有 {} 这个命令", part(ContextKind::InvalidSubcommand)),
        ErrorKind::MissingRequiredArgument => format!("缺少参数 {argument}"),
        ErrorKind::ArgumentConflict => format!("{argument} 不能与 {} 同时使用", part(ContextKind::PriorArg)),
        ErrorKind::InvalidValue if typed.is_empty() => format!("{argument} 后面需要一个值"),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            let reason = std::error::Error::source(error)
                .map_or_else(|| part(ContextKind::ValidValue), ToString::to_string);
            format!("{argument} 不能是 {typed:?}：{reason}")
        }
        _ => format!("参数有误 {argument}"),
    };
    let suggestion = match part(ContextKind::SuggestedArg) + &part(ContextKind::SuggestedSubcommand) {
        similar if similar.is_empty() => similar,
        similar => format!("；是不是想写 {similar}？"),
    };
    let rendered = error.render().to_string();
    let english = rendered.trim_start_matches("error: ").trim_end();
    text!("{english}", "{cause}{suggestion}\n\n加上 --help 可查看用法。")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_explained(command: &clap::Command) {
        for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
            assert!(arg.get_help().is_some(), "{} {arg} has no help", command.get_name());
        }
        command.get_subcommands().filter(|command| !command.is_hide_set()).for_each(assert_explained);
    }

    #[test]
    fn the_flags_are_consistent_and_each_is_explained() {
        command().debug_assert();
        let mut built = command();
        built.build();
        assert_explained(&built);
    }
}
