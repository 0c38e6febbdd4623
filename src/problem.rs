use std::fmt;

/// Something to tell the user: which file, which clip, why, and where possible what to do.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Problem {
    pub source: String,
    pub clip: Option<String>,
    pub message: String,
    /// Bad input, as opposed to advice.
    #[serde(rename = "damage")]
    pub is_error: bool,
}

impl Problem {
    pub fn error(source: impl fmt::Display, message: impl ToString) -> Self {
        Self {
            source: source.to_string(),
            clip: None,
            message: message.to_string(),
            is_error: true,
        }
    }

    pub fn warning(source: impl fmt::Display, message: impl ToString) -> Self {
        Self::error(source, message).into_warning()
    }

    pub fn into_warning(self) -> Self {
        Self {
            is_error: false,
            ..self
        }
    }

    /// Without the folders, for where space is short.
    pub fn brief(&self) -> String {
        Self {
            source: self
                .source
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default()
                .into(),
            ..self.clone()
        }
        .to_string()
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
