//! The stored keys, a row each.

use std::io::Write;

use super::Outcome;
use super::exporter::{Exporter, Item};

const HEADER: [&str; 13] = [
    "clip", "track", "curve", "kind", "segment", "frame", "time", "x", "y", "z", "w", "v4", "v5",
];

/// Keeps a spreadsheet from running a name as a formula, or rounding a hash as a number or a date.
fn as_text(name: &str) -> String {
    let is_safe = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !["true", "false"].contains(&name.to_lowercase().as_str());
    if is_safe {
        name.into()
    } else {
        format!("'{name}")
    }
}

#[derive(Default)]
pub struct Table {
    has_header: bool,
}

impl Exporter for Table {
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()> {
        item.content.stored_clip(item.job.options)?;
        let bound = item.subject()?.resolved.bound;
        let clip = &bound.clip;
        let [start, end] = item.job.options.range.unwrap_or([f32::MIN, f32::MAX]);
        let mut writer = csv::Writer::from_writer(file);
        if !self.has_header {
            writer.write_record(HEADER)?;
            self.has_header = true;
        }
        for track in &clip.tracks {
            for (index, curve) in track.curves.clone().zip(clip.curves_of(track)) {
                let (owner, role) = bound.describe(track, index);
                let segment = curve
                    .segment
                    .map(|segment| segment.to_string())
                    .unwrap_or_default();
                let labels = [
                    as_text(item.name),
                    as_text(&owner),
                    role.into(),
                    curve.kind.name().into(),
                    segment,
                ];
                for (time, values) in curve.times.iter().zip(curve.keys()) {
                    if (start..=end).contains(time) {
                        let moment = [clip.timing.frame_at(*time).to_string(), time.to_string()];
                        let values = (0..6).map(|column| {
                            values.get(column).map(f32::to_string).unwrap_or_default()
                        });
                        writer.write_record(labels.iter().cloned().chain(moment).chain(values))?;
                    }
                }
            }
        }
        Ok(writer.flush()?)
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
