use crate::support::Scratch;

#[test]
fn wrong_usage_exits_with_2_in_either_language() {
    let scratch = Scratch::new();
    scratch.run(&["replay", "b.yaml", "--steps", "1000"]).fails(2, &["--steps", "0 to 999"]);
    scratch
        .run(&["replay", "b.yaml", "--step", "1", "--lang", "zh"])
        .fails(2, &["不认识参数 --step", "--steps"]);
}

#[test]
fn help_speaks_chinese() {
    let help = Scratch::new().run(&["replay", "--help", "--lang", "zh"]);
    assert_eq!(help.code, 0);
    assert!(help.stdout.contains("用法：") && help.stdout.contains("剩余步数"), "{}", help.stdout);
    for command in
        ["", "convert", "solve", "watch", "plans", "plans export", "report", "bench", "completions"]
    {
        let args: Vec<&str> = command.split_whitespace().chain(["--help", "--lang", "zh"]).collect();
        let help = Scratch::new().run(&args).stdout;
        for english in ["Options", "OPTIONS", "COMMAND", "Print", "default", "FILE", "<N>", "SHELL", "king"] {
            assert!(!help.contains(english), "{english} in {help}");
        }
    }
}

#[test]
fn completions_know_the_flags() {
    assert!(Scratch::new().run(&["completions", "bash"]).stdout.contains("--moves"));
}
