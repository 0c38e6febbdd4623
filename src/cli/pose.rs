//! `pose`: prints every bone at one moment.

use serde::Serialize;

use super::actor_flags::ActorFlags;
use super::arguments::{Inputs, ModelFlag, moment};
use super::session::{Failure, Session};
use super::table::{numbers, table};
use crate::analysis;
use crate::anim::{Pose, PoseOptions, RootMode, Skeleton};
use crate::catalog::ClipEntry;
use crate::export::Subject;
use crate::problem::Problem;
use crate::scene::{Actor, ActorIndex, AddedActors, CharacterMeshes, Lead, Scene, ScenePose};

const HEADER: [&str; 3] = ["bone", ">position", ">rotation"];

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("moment").required(true))]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    model: ModelFlag,
    #[command(flatten)]
    actors: ActorFlags,
    /// A position in the list, a key in hexadecimal, a name, a game path, or MtarTool's file name
    /// or number (n:15)
    #[arg(long, group = "subject")]
    clip: Option<String>,
    /// The Mannequin sequence among the files
    #[arg(long, group = "subject")]
    sequence: bool,
    /// A character of the sequence, by its name in the preview setup [default: the main one]
    #[arg(long, value_name = "NAME", conflicts_with = "clip")]
    character: Option<String>,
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
struct Output<'a> {
    bones: Vec<Row<'a>>,
    /// The name of the skeleton that the clip was played on.
    skeleton: Option<String>,
    rig: Option<String>,
    props: Vec<Prop>,
}

/// Where a held model has its origin, in the space of the bones.
#[derive(Serialize)]
struct Prop {
    name: String,
    position: [f32; 3],
    rotation: [f32; 4],
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    hash: Option<String>,
    /// The position of the bone's parent in this list.
    parent: Option<usize>,
    position: [f32; 3],
    rotation: [f32; 4],
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.open_to_play(&arguments.inputs.paths, &arguments.model)?;
    let wanted = arguments.clip.as_deref();
    let entry = wanted.map(|name| session.find_clip(name)).transpose()?;
    let Subject {
        name,
        resolved,
        motion,
    } = match &entry {
        Some(entry) => clip_subject(session, entry)?,
        None => super::sequence::character(session, arguments.character.as_deref())?,
    };
    if let Some(need) = &resolved.need {
        return Err(Problem::error(&name, need).into());
    }
    for warning in resolved.warnings() {
        session.problems.push(Problem::warning(&name, warning));
    }

    let time = match arguments.frame {
        Some(frame) => motion.timing().time_of(frame),
        None => arguments.time.unwrap_or(0.0),
    };
    let lead = Lead {
        entry: entry.as_deref(),
        resolved: &resolved,
    };
    let added = arguments.actors.load(session, lead, false)?;
    let mut main = Actor::new(motion, CharacterMeshes::none());
    main.options = PoseOptions {
        root: arguments.root,
        mirror: arguments.mirror,
        ..PoseOptions::default()
    };
    let scene = added.scene_with(main, false);
    let poses = ScenePose::of(&scene, time);
    let character = &resolved.character;
    let output = Output {
        bones: rows(&character.figure.skeleton, &poses[ActorIndex::MAIN].pose),
        props: props(&added, &scene, &poses),
        skeleton: character.skeleton.as_ref().map(|skeleton| skeleton.name()),
        rig: character.rig.as_ref().map(|rig| rig.name()),
    };
    session.print(&output, || {
        let bones = output.bones.iter().map(cells);
        table(HEADER, bones.chain(output.props.iter().map(prop_cells)))
    })
}

/// Binds a clip, and reports its flaws if it has something to play on.
fn clip_subject(session: &mut Session, entry: &ClipEntry) -> Result<Subject, Failure> {
    let resolved = session.library.resolve(entry)?;
    let subject = Subject {
        name: entry.source.to_string(),
        motion: resolved.bound.clone(),
        resolved,
    };
    if subject.resolved.need.is_none() {
        let flaws = analysis::flaws(&session.library, entry, &subject.resolved.bound.clip);
        session.problems.extend(flaws);
    }
    Ok(subject)
}

fn props(added: &AddedActors, scene: &Scene, poses: &ScenePose) -> Vec<Prop> {
    let mut props = Vec::new();
    for request in &added.requests {
        if request.role.holder().is_some()
            && let Some(actor) = added.get(request.id)
            && let Some(index) = scene.index_of(request.id)
        {
            let model = actor.resolved.character.models.first();
            let placed = poses[index].root();
            props.push(Prop {
                name: model
                    .map_or(&*actor.name, |model| model.source.stem())
                    .into(),
                position: placed.translation.to_array(),
                rotation: placed.rotation.normalize().to_array(),
            });
        }
    }
    props
}

fn prop_cells(prop: &Prop) -> [String; 3] {
    [
        format!("{} (held)", prop.name),
        numbers(&prop.position),
        numbers(&prop.rotation),
    ]
}

fn rows<'a>(skeleton: &'a Skeleton, pose: &Pose) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for (index, bone) in skeleton.bones().iter_enumerated() {
        let placed = pose.shown(index);
        rows.push(Row {
            name: &bone.name,
            hash: bone.hash.map(|hash| format!("{hash:08x}")),
            parent: bone.parent.map(usize::from),
            position: placed.translation.to_array(),
            rotation: placed.rotation.normalize().to_array(),
        });
    }
    rows
}

fn cells(row: &Row) -> [String; 3] {
    [
        row.name.into(),
        numbers(&row.position),
        numbers(&row.rotation),
    ]
}
