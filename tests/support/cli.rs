//! Runs the real `ganiview-cli`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A command line being put together.
pub struct Cli(Command);

/// What came of a run with `--json`.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    /// Standard output, or null if it is no JSON.
    pub json: Value,
    /// Standard error.
    pub errors: String,
}

/// Starts a command line: `command`, then the files to open.
pub fn cli(command: &str, inputs: &[impl AsRef<Path>]) -> Cli {
    let mut process = Command::new(env!("CARGO_BIN_EXE_ganiview-cli"));
    process.arg(command).args(inputs.iter().map(AsRef::as_ref));
    Cli(process)
}

/// Runs `export` with `flags`, which have spaces between them.
pub fn export(inputs: &[impl AsRef<Path>], flags: &str, out: impl AsRef<Path>) -> Run {
    cli("export", inputs).flags(flags).out(out).run()
}

impl Cli {
    /// Adds `flags`, which have spaces between them.
    pub fn flags(mut self, flags: &str) -> Self {
        self.0.args(flags.split_whitespace());
        self
    }

    pub fn out(mut self, path: impl AsRef<Path>) -> Self {
        self.0.arg("--out").arg(path.as_ref());
        self
    }

    /// Has the index of a game kept under `folder`, and not among the user's own files.
    pub fn with_cache_in(mut self, folder: impl AsRef<Path>) -> Self {
        self.0.env("XDG_CACHE_HOME", folder.as_ref());
        self
    }

    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.0.current_dir(folder);
        self
    }

    /// Runs the command with `--json`.
    pub fn run(mut self) -> Run {
        let output = self.0.arg("--json").output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            json: serde_json::from_slice(&output.stdout).unwrap_or_default(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs a command that must succeed, and returns what it prints for people.
    pub fn text(mut self) -> String {
        let output = self.0.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Run {
    /// Requires exit status 0.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.errors);
        self
    }

    /// Requires exit status 0 and no warning.
    #[track_caller]
    pub fn succeeded_quietly(self) -> Self {
        assert_eq!(self.errors, "");
        self.succeeded()
    }

    /// The array in `field` of the JSON.
    #[track_caller]
    pub fn list(&self, field: &str) -> &[Value] {
        items(&self.json[field])
    }

    pub fn written(&self) -> Vec<PathBuf> {
        let paths = self.list("written").iter();
        paths.map(|path| path.as_str().unwrap().into()).collect()
    }

    /// Why an export skipped the first clip that it did.
    #[track_caller]
    pub fn first_reason(&self) -> &str {
        self.list("skipped")[0]["reason"].as_str().unwrap()
    }
}

/// The items of a value that must be an array.
#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// A value that must be a number.
#[track_caller]
pub fn float(number: &Value) -> f32 {
    number.as_f64().unwrap() as f32
}
