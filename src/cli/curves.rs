//! `curves`: prints the stored keys of a clip.

use serde::Serialize;

use super::arguments::Inputs;
use super::session::{Failure, Session};
use super::table::{numbers, table};
use crate::analysis;
use crate::anim::{BoundClip, Curve, CurveLabel, Target, Timing, Track, UvTarget};
use crate::families::Depth;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// A position in the list, a key in hexadecimal, a name, a game path, or MtarTool's file name
    /// or number (n:15)
    #[arg(long)]
    clip: String,
}

#[derive(Serialize)]
struct Output<'a> {
    curves: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: String,
    kind: &'static str,
    segment: Option<usize>,
    node: Option<usize>,
    /// The frame of each key, if the clip has a frame rate.
    frames: Option<Vec<u32>>,
    times: &'a [f32],
    values: Vec<&'a [f32]>,
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths, Depth::Clips);
    let entry = session.find_clip(&arguments.clip)?;
    let bound = session.library.resolve(&entry)?.bound;
    let flaws = analysis::flaws(&session.library, &entry, &bound.clip);
    session.problems.extend(flaws);

    let output = Output {
        curves: rows(&bound),
    };
    session.print(&output, || table_of_keys(&output.curves, bound.clip.timing))
}

fn rows(bound: &BoundClip) -> Vec<Row<'_>> {
    let clip = &bound.clip;
    let mut rows = Vec::new();
    for track in &clip.tracks {
        for (index, curve) in track.curves.clone().zip(clip.curves_of(track)) {
            let CurveLabel { owner, role } = bound.describe(track, index);
            rows.push(Row {
                name: format!("{owner} {role}"),
                kind: curve.kind.name(),
                segment: curve.segment,
                node: node_of(track),
                frames: key_frames(curve, clip.timing),
                times: &curve.times,
                values: curve.keys().collect(),
            });
        }
    }
    rows
}

/// The position by which `track` finds what it moves, if that is how it does so.
fn node_of(track: &Track) -> Option<usize> {
    match track.target {
        Target::Node(node) | Target::Uv(UvTarget { node, .. }) => Some(node),
        _ => None,
    }
}

fn key_frames(curve: &Curve, timing: Timing) -> Option<Vec<u32>> {
    if timing.frame_rate.is_some() {
        let times = curve.times.iter();
        Some(times.map(|time| timing.frame_at(*time) as u32).collect())
    } else {
        None
    }
}

fn table_of_keys(curves: &[Row], timing: Timing) -> String {
    let mut lines = Vec::new();
    for curve in curves {
        for (time, values) in curve.times.iter().zip(&curve.values) {
            lines.push([
                curve.name.clone(),
                format!("{:.1}", timing.frame_at(*time)),
                format!("{time:.4}"),
                numbers(values),
            ]);
        }
    }
    table(["curve", ">frame", ">seconds", "values"], lines)
}
