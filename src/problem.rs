//! The errors and warnings that reach the user.

use std::fmt;

/// Something to tell the user: which file, which clip, why, and where possible what to do.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Problem {
    /// The path of the file, or the name of whatever else is at fault.
    pub source: String,
    /// The name of the clip, if the problem is with only one.
    pub clip: Option<String>,
    pub message: String,
    /// Whether the input is bad. If not, the message is only advice.
    #[serde(rename = "damage")]
    pub is_error: bool,
}

impl Problem {
    /// Reports bad input, which makes the command line exit with status 1.
    pub fn error(source: impl fmt::Display, message: impl ToString) -> Self {
        Self {
            source: source.to_string(),
            clip: None,
            message: message.to_string(),
            is_error: true,
        }
    }

    /// Reports something that leaves the exit status as it is.
    pub fn warning(source: impl fmt::Display, message: impl ToString) -> Self {
        Self::error(source, message).into_warning()
    }

    pub fn into_warning(self) -> Self {
        Self {
            is_error: false,
            ..self
        }
    }

    /// Words the problem without the folders of its file, for where space is short.
    pub fn brief(&self) -> String {
        let mut brief = self.clone();
        if let Some((_, file_name)) = self.source.rsplit_once(['/', '\\']) {
            brief.source = file_name.into();
        }
        brief.to_string()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.clip {
            Some(clip) => write!(formatter, "{}: clip {clip}: {}", self.source, self.message),
            None => write!(formatter, "{}: {}", self.source, self.message),
        }
    }
}

impl std::error::Error for Problem {}
