use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::{Inputs, moment, number};
use super::progress_bar::with_progress;
use super::session::{Failure, Session};
use crate::analysis::{Query, search};
use crate::anim::{Image, PoseOptions, RootMode};
use crate::catalog::ClipEntry;
use crate::export::{Subject, picture};
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;
use crate::render::{Camera, DrawList, Look, Palette, Renderer, ViewOptions, headless};
use crate::scene::{Actor, Bounds, CharacterMeshes, Scene};
use crate::storage::atomic::{Draft, WriteError};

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
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    };
    Some(PathBuf::from(text))
        .filter(|path| is_png(path) || is_gif(path))
        .ok_or("the name must end in .png or .gif")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=4096).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("give a size such as 800x600, each side from 16 to 4096")
}

impl Arguments {
    fn palette(&self) -> Palette {
        if self.light {
            Palette::LIGHT
        } else {
            Palette::DARK
        }
    }

    /// The stage at `time`, and the part of it that the camera should take in.
    fn draw_list_at(&self, actor: &Actor, time: f32) -> (DrawList, Bounds) {
        let options = PoseOptions {
            root: self.root,
            mirror: self.mirror,
            ..PoseOptions::default()
        };
        let look = Look {
            bones: self.bones,
            z_up: self.z_up,
            path: self.sheet || self.root != RootMode::InPlace,
            ..Look::default()
        };
        let scene = Scene::of(Actor {
            options,
            ..actor.clone()
        });
        let draw_list = DrawList::new(&scene, time, &ViewOptions::new(look, self.palette()));
        let interest = draw_list.interest;
        (draw_list, interest)
    }

    /// A camera that takes in the figure at all of `times`, if it follows the root.
    fn camera(&self, actor: &Actor, times: &[f32], [width, height]: [u32; 2]) -> Camera {
        let stages = times.iter().map(|time| self.draw_list_at(actor, *time));
        let bounds = stages
            .map(|(draw_list, interest)| interest.shifted(-draw_list.root))
            .reduce(Bounds::union);
        let mut camera = Camera {
            yaw: self.angle.to_radians(),
            aspect: width as f32 / height as f32,
            ..Camera::default()
        };
        camera.frame(bounds.unwrap_or(Bounds::HUMAN));
        camera
    }

    fn still(&self, renderer: &mut Renderer, actor: &Actor, size: [u32; 2]) -> Image {
        let time = self.moment(actor);
        let (draw_list, _) = self.draw_list_at(actor, time);
        renderer.picture(
            &draw_list,
            &Camera {
                anchor: draw_list.root,
                ..self.camera(actor, &[time], size)
            },
            size,
            1.0,
        )
    }

    fn write_gif(
        &self,
        renderer: &mut Renderer,
        actor: &Actor,
        file: &mut Draft,
    ) -> Result<(), Failure> {
        let size = self.size.unwrap_or([480, 480]);
        let times = picture::gif_times(actor.motion.timing(), [0.0, actor.motion.end()]);
        let camera = self.camera(actor, &times, size);
        let mut draw = |times: &[f32]| -> Vec<Image> {
            let stages = times.iter().map(|time| self.draw_list_at(actor, *time).0);
            stages
                .map(|draw_list| {
                    renderer.picture(
                        &draw_list,
                        &Camera {
                            anchor: draw_list.root,
                            ..camera
                        },
                        size,
                        1.0,
                    )
                })
                .collect()
        };
        let mut writer = picture::GifWriter::new(file, &draw(&picture::palette_samples(&times)))?;
        with_progress("Drawing", |progress| {
            let batches = times.chunks(picture::GIF_FRAMES_AT_A_TIME);
            progress.start(batches.len());
            for batch in batches {
                writer.add(&draw(batch))?;
                progress.advance();
            }
            writer.finish().map(drop)
        })
    }

    fn moment(&self, actor: &Actor) -> f32 {
        let timing = actor.motion.timing();
        self.time
            .or(self.frame.map(|frame| timing.time_of(frame)))
            .unwrap_or(timing.duration / 2.0)
    }
}

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    if arguments.sheet && is_gif(&arguments.out) {
        clap::Error::raw(
            clap::error::ErrorKind::ArgumentConflict,
            "a sheet is a .png\n",
        )
        .exit();
    }
    let mut file = Draft::new(&arguments.out, arguments.force).map_err(|error| match error {
        WriteError::Exists(_) => format!("{error}. Use --force to replace it"),
        WriteError::Failed { .. } => error.to_string(),
    })?;
    session.open(&arguments.inputs.paths);
    if arguments.sheet {
        file.write_all(&sheet(session, arguments)?)?;
    } else {
        single(session, arguments, &mut file)?;
    }
    file.commit()?;
    session.print(
        &serde_json::json!({ "written": [arguments.out.display().to_string()] }),
        || format!("wrote {}\n", arguments.out.display()),
    )
}

fn single(session: &mut Session, arguments: &Arguments, file: &mut Draft) -> Result<(), Failure> {
    let Subject {
        name,
        motion,
        resolved,
    } = match &arguments.clip {
        Some(wanted) => {
            let entry = session.find_clip(wanted)?;
            let resolved = session.library.resolve(&entry)?;
            Subject {
                name: entry.source.to_string(),
                motion: resolved.bound.clone(),
                resolved,
            }
        }
        None => super::sequence::subject(session)?,
    };
    if let Some(need) = &resolved.need {
        return Err(Problem::error(name, need).into());
    }
    session.problems.extend(
        resolved
            .warnings()
            .map(|warning| Problem::warning(&name, warning)),
    );
    let (meshes, problems) = CharacterMeshes::load(&session.library, &resolved);
    session.problems.extend(problems);
    let actor = Actor::new(motion, Arc::new(meshes));
    headless::with_renderer(|renderer| {
        if is_gif(&arguments.out) {
            return arguments.write_gif(renderer, &actor, file);
        }
        let image = arguments.still(renderer, &actor, arguments.size.unwrap_or([800, 600]));
        Ok(file.write_all(&picture::png(&image)?)?)
    })?
}

fn sheet(session: &mut Session, arguments: &Arguments) -> Result<Vec<u8>, Failure> {
    let (library, size) = (&session.library, arguments.size.unwrap_or([220, 240]));
    let entries = with_progress("Searching", |progress| {
        search(
            library,
            &arguments.filter.clone().unwrap_or_default(),
            progress,
        )
    });
    if entries.is_empty() {
        return Err("there is no clip to draw".into());
    }
    let (mut sheet, mut previous, mut problems) = (
        picture::Sheet::new(entries.len(), size, &arguments.palette())?,
        None,
        Vec::new(),
    );
    with_progress("Drawing", |progress| {
        progress.start(entries.len());
        headless::with_renderer(|renderer| {
            entries.iter().enumerate().try_for_each(|(place, entry)| {
                progress.advance();
                let actor = actor(library, entry, &mut previous, &mut problems);
                let tile = actor.map(|actor| arguments.still(renderer, &actor, size));
                sheet.place(
                    place,
                    &tile.unwrap_or(Image {
                        width: 1,
                        height: 0,
                        pixels: Vec::new(),
                    }),
                    &format!("{} {}", entry.index, library.name(entry)),
                )
            })
        })
    })??;
    problems.dedup();
    session.problems.extend(problems);
    picture::png(&sheet.image)
}

/// `previous` is the clip drawn last, whose costume the next one nearly always shares.
fn actor(
    library: &Library,
    entry: &Arc<ClipEntry>,
    previous: &mut Option<(ResolvedClip, Arc<CharacterMeshes>)>,
    problems: &mut Vec<Problem>,
) -> Option<Actor> {
    let resolved = library
        .resolve(entry)
        .map_err(|problem| problems.push(problem))
        .ok()?;
    problems.extend(
        resolved
            .need
            .iter()
            .chain(resolved.warnings())
            .map(|message| Problem::warning(&entry.source, message)),
    );
    let meshes = match previous.take() {
        Some((other, meshes)) if other.has_same_meshes(&resolved) => meshes,
        _ => {
            let (meshes, found) = CharacterMeshes::load(library, &resolved);
            problems.extend(found);
            Arc::new(meshes)
        }
    };
    *previous = Some((resolved.clone(), meshes.clone()));
    Some(Actor::new(resolved.bound, meshes))
}
