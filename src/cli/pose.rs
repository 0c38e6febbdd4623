use serde::Serialize;

use super::arguments::{Inputs, moment};
use super::session::{Failure, Session, numbers, table};
use crate::anim::{Pose, PoseOptions, RootMode};
use crate::problem::Problem;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("moment").required(true))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// A position in the list, a key in hexadecimal, or a name
    #[arg(long)]
    clip: String,
    /// The frame, which may be fractional
    #[arg(long, group = "moment", value_parser = moment())]
    frame: Option<f32>,
    /// The time in seconds
    #[arg(long, group = "moment", value_parser = moment())]
    time: Option<f32>,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// What to do with root motion
    #[arg(long, value_enum, default_value_t)]
    root: RootMode,
}

#[derive(Serialize)]
struct Bones<'a> {
    bones: Vec<Row<'a>>,
    /// What the clip was played on.
    skeleton: Option<String>,
    rig: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    hash: Option<String>,
    /// A position in this list.
    parent: Option<usize>,
    position: [f32; 3],
    rotation: [f32; 4],
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open(&arguments.inputs.paths);
    let entry = session.find_clip(&arguments.clip)?;
    let resolved = session.library.resolve(&entry)?;
    if let Some(need) = &resolved.need {
        return Err(Problem::error(&entry.source, need).into());
    }
    session
        .problems
        .extend(session.library.flaws(&entry, &resolved.bound.clip));
    session.problems.extend(
        resolved
            .warnings()
            .map(|warning| Problem::warning(&entry.source, warning)),
    );

    let time = arguments.time.unwrap_or_else(|| {
        resolved
            .bound
            .clip
            .timing
            .time_of(arguments.frame.unwrap_or(0.0))
    });
    let pose = Pose::of(
        &*resolved.bound,
        time,
        &PoseOptions {
            root: arguments.root,
            mirror: arguments.mirror,
            ..PoseOptions::default()
        },
    );
    let rows = resolved
        .character
        .figure
        .skeleton
        .bones()
        .iter()
        .enumerate()
        .map(|(index, bone)| Row {
            name: &bone.name,
            hash: bone.hash.map(|hash| format!("{hash:08x}")),
            parent: bone.parent,
            position: pose.shown(index).translation.to_array(),
            rotation: pose.shown(index).rotation.normalize().to_array(),
        });
    let [skeleton, rig] = [&resolved.character.skeleton, &resolved.character.rig]
        .map(|asset_ref| asset_ref.as_ref().map(|asset_ref| asset_ref.name()));
    let bones = Bones {
        bones: rows.collect(),
        skeleton,
        rig,
    };
    session.print(&bones, || {
        table(
            ["bone", ">position", ">rotation"],
            bones.bones.iter().map(|row| {
                [
                    row.name.into(),
                    numbers(&row.position),
                    numbers(&row.rotation),
                ]
            }),
        )
    })
}
