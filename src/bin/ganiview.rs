// A double-click on Windows must not open a console.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    ganiview::run_window()
}
