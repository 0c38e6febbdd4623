fn main() -> std::process::ExitCode {
    ganiview::run_command_line()
}
