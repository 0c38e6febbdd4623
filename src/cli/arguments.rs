//! Arguments and parsers that several commands share.

use std::path::PathBuf;

use clap::error::ErrorKind;

/// No frame or time that a flag gives may be later than this.
const LATEST_MOMENT: f32 = 1e7;

#[derive(Debug, clap::Args)]
pub struct Inputs {
    /// Archives, clips, rigs, models, packages, dictionaries, notes, Mannequin files, folders, and
    /// installed games
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct ModelFlag {
    /// Play on this model, whatever the fit: a name or a file, as `models` prints them
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
}

/// A parser for a number within bounds. NaN is within none.
pub fn number(low: f32, high: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| match text.parse() {
        Ok(value) if (low..=high).contains(&value) => Ok(value),
        _ => Err(format!("give a number from {low} to {high}")),
    }
}

/// A parser for a frame or a time.
pub fn moment() -> impl Fn(&str) -> Result<f32, String> + Clone {
    number(0.0, LATEST_MOMENT)
}

/// Ends the process with status 2, for a mistake in the flags that clap cannot see.
pub fn exit_for_bad_usage(complaint: &str) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{complaint}\n")).exit()
}
