fn main() -> std::process::ExitCode {
    zhaohe::run()
}
