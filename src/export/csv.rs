//! The stored keys, a row each.

use std::io::Write;

use super::exporter::{Exporter, Item};
use super::outcome::Outcome;
use crate::anim::CurveLabel;

const HEADER: [&str; 13] = [
    "clip", "track", "curve", "kind", "segment", "frame", "time", "x", "y", "z", "w", "v4", "v5",
];

/// Writes the keys of any number of clips under one header.
#[derive(Default)]
pub struct Table {
    has_header: bool,
}

impl Exporter for Table {
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()> {
        item.content.require_clip(item.job)?;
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
                let CurveLabel { owner, role } = bound.describe(track, index);
                let segment = match curve.segment {
                    Some(segment) => segment.to_string(),
                    None => String::new(),
                };
                let labels = [
                    as_text(item.name),
                    as_text(owner),
                    role.into(),
                    curve.kind.name().into(),
                    segment,
                ];
                for (time, values) in curve.times.iter().zip(curve.keys()) {
                    if (start..=end).contains(time) {
                        let frame = clip.timing.frame_at(*time);
                        writer.write_record(row(&labels, frame, *time, values))?;
                    }
                }
            }
        }
        Ok(writer.flush()?)
    }
}

/// The cells of one key. A key with fewer values than there are columns leaves the rest empty.
fn row(labels: &[String], frame: f32, time: f32, values: &[f32]) -> Vec<String> {
    let mut cells = Vec::with_capacity(HEADER.len());
    cells.extend_from_slice(labels);
    cells.push(frame.to_string());
    cells.push(time.to_string());
    cells.extend(values.iter().map(f32::to_string));
    cells.resize(HEADER.len(), String::new());
    cells
}

/// Keeps a spreadsheet from running a name as a formula, or rounding a hash as a number or a date.
fn as_text(name: &str) -> String {
    let starts_as_a_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    let is_boolean = matches!(name.to_lowercase().as_str(), "true" | "false");
    if starts_as_a_word && !is_boolean {
        name.into()
    } else {
        format!("'{name}")
    }
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn names_stay_text() {
        for name in ["=1+1", "@x", "-2", "1e234567", "\t=x", "True"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        assert_eq!(as_text("walk"), "walk");
    }
}
