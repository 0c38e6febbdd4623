//! What the compiler is told about an `.i_caf` (`.animsettings`), as JSON or in the older XML.

use crate::formats::xml::{self, Element};
use crate::formats::{FormatError, Result, limits, text};

/// Tells whether the settings ask for an additive clip.
pub fn is_additive(data: &[u8]) -> Result<bool> {
    if xml::recognises(data) {
        let root = Element::parse(data)?;
        let setting = root.child("AdditiveAnimation");
        return Ok(setting.is_some_and(|setting| setting.flag("value")));
    }
    limits::SETTINGS_BYTES.check(data.len())?;
    match serde_json::from_str::<serde_json::Value>(&text::decode(data)) {
        Ok(settings) => Ok(settings.pointer("/build/additive") == Some(&true.into())),
        Err(error) => Err(FormatError::Unsupported(format!(
            "its .animsettings file is damaged: {error}"
        ))),
    }
}
