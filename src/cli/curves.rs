use serde::Serialize;

use super::arguments::Inputs;
use super::session::{Failure, Session, numbers, table};
use crate::anim::Target;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// A position in the list, a key in hexadecimal, or a name
    #[arg(long)]
    clip: String,
}

#[derive(Serialize)]
struct Curves<'a> {
    curves: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: String,
    kind: &'static str,
    segment: Option<usize>,
    node: Option<usize>,
    /// Null for a clip that has no frame rate.
    frames: Option<Vec<u32>>,
    times: &'a [f32],
    values: Vec<&'a [f32]>,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths);
    let entry = session.find_clip(&arguments.clip)?;
    let bound = session.library.resolve(&entry)?.bound;
    let clip = &bound.clip;
    session.problems.extend(session.library.flaws(&entry, clip));
    let curves = clip.tracks.iter().flat_map(|track| {
        track
            .curves
            .clone()
            .zip(clip.curves_of(track))
            .map(move |(index, curve)| (track, index, curve))
    });
    let rows = curves.map(|(track, index, curve)| {
        let (owner, role) = bound.describe(track, index);
        Row {
            name: format!("{owner} {role}"),
            kind: curve.kind.name(),
            segment: curve.segment,
            node: if let Target::Node(node) | Target::Uv(node, _) = track.target {
                Some(node)
            } else {
                None
            },
            frames: clip.timing.frame_rate.map(|_| {
                curve
                    .times
                    .iter()
                    .map(|time| clip.timing.frame_at(*time) as u32)
                    .collect()
            }),
            times: &curve.times,
            values: curve.keys().collect(),
        }
    });
    let curves = Curves {
        curves: rows.collect(),
    };
    session.print(&curves, || {
        let keys = curves.curves.iter().flat_map(|row| {
            row.times
                .iter()
                .zip(&row.values)
                .map(move |(time, values)| (row, time, values))
        });
        let cells = keys.map(|(row, time, values)| {
            [
                row.name.clone(),
                format!("{:.1}", clip.timing.frame_at(*time)),
                format!("{time:.4}"),
                numbers(values),
            ]
        });
        table(["curve", ">frame", ">seconds", "values"], cells)
    })
}
