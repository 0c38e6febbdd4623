//! The stored keys, a row each.

use super::Outcome;
use crate::anim::Take;

const HEADER: [&str; 13] =
    ["clip", "track", "curve", "kind", "segment", "frame", "time", "x", "y", "z", "w", "v4", "v5"];

/// Keeps a spreadsheet from running a name as a formula, or rounding a hash as a number or a date.
fn as_text(name: &str) -> String {
    let is_safe = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !["true", "false"].contains(&name.to_lowercase().as_str());
    if is_safe { name.into() } else { format!("'{name}") }
}

pub struct Table(csv::Writer<Vec<u8>>);

impl Table {
    pub fn new() -> Outcome<Self> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(HEADER)?;
        Ok(Self(writer))
    }

    /// `range` is in seconds.
    pub fn add(&mut self, name: &str, take: &Take, range: Option<[f32; 2]>) -> Outcome<()> {
        let clip = &take.clip;
        for track in &clip.tracks {
            for (index, curve) in track.curves.clone().zip(clip.curves_of(track)) {
                let (owner, role) = take.describe(track, index);
                let labels = [
                    as_text(name),
                    as_text(&owner),
                    role.into(),
                    curve.kind.name().into(),
                    curve.segment.map(|segment| segment.to_string()).unwrap_or_default(),
                ];
                let keys = curve.times.iter().zip(curve.keys());
                for (time, values) in
                    keys.filter(|(time, _)| range.is_none_or(|[start, end]| (start..=end).contains(*time)))
                {
                    let place = [clip.timing.frame_at(*time).to_string(), time.to_string()];
                    let values = (0..6).map(|column| values.get(column).map(f32::to_string).unwrap_or_default());
                    self.0.write_record(labels.iter().cloned().chain(place).chain(values))?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Outcome<Vec<u8>> {
        Ok(self.0.into_inner()?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_text() {
        assert_eq!(
            ["=1+1", "@x", "-2", "1e234567", "\t=x", "walk"].map(super::as_text),
            ["'=1+1", "'@x", "'-2", "'1e234567", "'\t=x", "walk"]
        );
    }
}
