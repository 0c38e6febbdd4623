use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::{Inputs, moment, number};
use super::session::{Failure, Session, with_progress};
use crate::anim::{Image, PoseOptions, RootMode};
use crate::export::atomic::{self, WriteError};
use crate::export::{Subject, picture};
use crate::library::query::Query;
use crate::library::{Cast, ClipEntry, Library, Problem};
use crate::render::{Bounds, Camera, Costume, Look, Palette, Performer, Renderer, Shot, headless};

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// A position in the list, a key in hexadecimal, or a name
    #[arg(long, group = "what")]
    clip: Option<String>,
    /// The Mannequin sequence among the files
    #[arg(long, group = "what")]
    sequence: bool,
    /// A labelled picture of every clip, in one PNG
    #[arg(long, group = "what")]
    sheet: bool,
    /// With --sheet: only the clips that match, as in `list`
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true, conflicts_with_all = ["clip", "sequence"])]
    filter: Option<Query>,
    /// A .png, or a .gif of the whole clip
    #[arg(long, value_name = "PATH", value_parser = picture_path)]
    out: PathBuf,
    /// The frame to draw [default: the middle one]
    #[arg(long, conflicts_with = "time", value_parser = moment())]
    frame: Option<f32>,
    /// The time to draw, in seconds
    #[arg(long, value_parser = moment())]
    time: Option<f32>,
    /// In pixels [default: 800x600; 480x480 for a GIF; 220x240 for each tile of a sheet]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Where the camera stands, in degrees round from the front
    #[arg(long, value_name = "DEGREES", default_value_t = 40.0, allow_hyphen_values = true, value_parser = number(-360.0, 360.0))]
    angle: f32,
    /// What to do with root motion; the camera follows
    #[arg(long, value_enum, default_value_t)]
    root: RootMode,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// Draw the bones over the figure
    #[arg(long)]
    bones: bool,
    /// Take z as up, as GTA models do
    #[arg(long)]
    z_up: bool,
    /// Use the light theme
    #[arg(long)]
    light: bool,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
}

fn is_gif(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    Some(PathBuf::from(text)).filter(|path| is_png(path) || is_gif(path)).ok_or("the name must end in .png or .gif")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=4096).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("give a size such as 800x600, each side from 16 to 4096")
}

impl Arguments {
    fn palette(&self) -> Palette {
        if self.light { Palette::LIGHT } else { Palette::DARK }
    }

    /// A picture for each of `times`, from a camera that follows the root and takes them all in.
    fn shoot(&self, renderer: &mut Renderer, performer: &Performer, times: &[f32], size: [u32; 2]) -> Vec<Image> {
        let options = PoseOptions { root: self.root, mirror: self.mirror, ..PoseOptions::default() };
        let look = Look {
            bones: self.bones,
            z_up: self.z_up,
            path: self.sheet || self.root != RootMode::InPlace,
            ..Look::default()
        };
        let shots = times.iter().map(|time| Shot::new(performer, *time, &options, look, self.palette()));
        let about_root = |shot: Shot| Some(shot.stage()).map(|stage| shot.interest(&stage).shifted(-stage.root));
        let mut camera =
            Camera { yaw: self.angle.to_radians(), aspect: size[0] as f32 / size[1] as f32, ..Camera::default() };
        camera.frame(shots.clone().filter_map(about_root).reduce(Bounds::union).unwrap_or(Bounds::HUMAN));
        shots
            .map(|shot| shot.stage())
            .map(|stage| renderer.picture(&stage, &Camera { anchor: stage.root, ..camera }, size, 1.0))
            .collect()
    }

    fn moment(&self, performer: &Performer) -> f32 {
        let timing = performer.motion.timing();
        self.time.or(self.frame.map(|frame| timing.time_of(frame))).unwrap_or(timing.duration / 2.0)
    }
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    if arguments.sheet && is_gif(&arguments.out) {
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, "a sheet is a .png\n").exit();
    }
    if arguments.out.exists() && !arguments.force {
        return Err(format!("{}. Use --force to replace it", WriteError::Exists(arguments.out.clone())).into());
    }
    session.open(&arguments.inputs.paths);
    let bytes = if arguments.sheet { sheet(session, arguments)? } else { single(session, arguments)? };
    atomic::write(&arguments.out, &bytes, arguments.force)?;
    session.print(&serde_json::json!({ "written": [arguments.out.display().to_string()] }), || {
        format!("wrote {}\n", arguments.out.display())
    })
}

fn single(session: &mut Session, arguments: &Arguments) -> Result<Vec<u8>, Failure> {
    let Subject { name, motion, bound } = match &arguments.clip {
        Some(wanted) => {
            let entry = session.find_clip(wanted)?;
            let bound = session.library.bound(&entry)?;
            Subject { name: entry.source.to_string(), motion: bound.take.clone(), bound }
        }
        None => super::sequence::subject(session)?,
    };
    if let Some(need) = &bound.need {
        return Err(Problem::error(name, need).into());
    }
    let (costume, problems) = Costume::new(&session.library, &bound);
    session.problems.extend(problems);
    let (timing, performer) = (motion.timing(), Performer { motion, costume: Arc::new(costume) });
    let (times, size) = if is_gif(&arguments.out) {
        (picture::gif_times(timing, [0.0, timing.duration]), [480, 480])
    } else {
        (vec![arguments.moment(&performer)], [800, 600])
    };
    let frames = headless::with_renderer(|renderer| {
        arguments.shoot(renderer, &performer, &times, arguments.size.unwrap_or(size))
    })?;
    match frames.as_slice() {
        [frame] if !is_gif(&arguments.out) => picture::png(frame),
        frames => with_progress("Encoding", |progress| picture::gif(frames, progress)),
    }
}

fn sheet(session: &mut Session, arguments: &Arguments) -> Result<Vec<u8>, Failure> {
    let (library, size) = (&session.library, arguments.size.unwrap_or([220, 240]));
    let entries =
        with_progress("Searching", |progress| library.search(&arguments.filter.clone().unwrap_or_default(), progress));
    if entries.is_empty() {
        return Err("there is no clip to draw".into());
    }
    let (mut sheet, mut worn, mut problems) =
        (picture::Sheet::new(entries.len(), size, &arguments.palette())?, None, Vec::new());
    with_progress("Drawing", |progress| {
        progress.start(entries.len());
        headless::with_renderer(|renderer| {
            entries.iter().enumerate().try_for_each(|(place, entry)| {
                progress.advance();
                let performer = performer(library, entry, &mut worn, &mut problems);
                let tile = performer.and_then(|performer| {
                    arguments.shoot(renderer, &performer, &[arguments.moment(&performer)], size).pop()
                });
                sheet.place(
                    place,
                    &tile.unwrap_or(Image { width: 1, height: 0, pixels: Vec::new() }),
                    &format!("{} {}", entry.index, library.name(entry)),
                )
            })
        })
    })??;
    problems.dedup();
    session.problems.extend(problems);
    picture::png(&sheet.image)
}

/// `worn` is the costume used last, which the next clip nearly always shares.
fn performer(
    library: &Library,
    entry: &Arc<ClipEntry>,
    worn: &mut Option<(Arc<Cast>, Arc<Costume>)>,
    problems: &mut Vec<Problem>,
) -> Option<Performer> {
    let bound = library.bound(entry).map_err(|problem| problems.push(problem)).ok()?;
    problems.extend(bound.need.iter().map(|need| Problem::warning(&entry.source, need)));
    let reusable = worn.take().filter(|(cast, _)| Arc::ptr_eq(cast, &bound.cast) && bound.take.clip.uv.is_none());
    let (_, costume) = worn.insert(reusable.unwrap_or_else(|| {
        let (costume, found) = Costume::new(library, &bound);
        problems.extend(found);
        (bound.cast.clone(), Arc::new(costume))
    }));
    Some(Performer { motion: bound.take, costume: costume.clone() })
}
