//! The characters of a sequence, as actors.

use std::sync::Arc;

use super::actor::Actor;
use super::actors::{ActorIndex, Scene};
use super::meshes::CharacterMeshes;
use super::request::ActorId;
use crate::anim::{BoundClip, Motion, Skeleton, Socket, Transform};
use crate::library::Library;
use crate::problem::Problem;
use crate::sequence::{Attachment, Compiled, SequenceMotion, SetupCharacter};

/// The ids of characters start here, above those of any actors that the user adds.
const FIRST_ID: u32 = 1 << 31;
/// Each character has its own meshes and is posed on every frame. Real sequences have a handful.
const MOST_CHARACTERS: usize = 64;
/// Two characters stand in one place if they start no more than this many metres apart.
const SAME_PLACE: f32 = 0.05;
/// Two bodies are as tall if their heights differ by no more than this share.
const SAME_HEIGHT: f32 = 0.02;

/// One character of a sequence's setup.
#[derive(Debug, Clone)]
pub struct SequenceActor {
    pub id: ActorId,
    pub is_hidden: bool,
    pub motion: Arc<SequenceMotion>,
    pub meshes: Arc<CharacterMeshes>,
    /// What it rides on, unless it stands by itself.
    pub holder: Option<Holder>,
    /// Where its origin is: in the scene, or relative to the socket.
    placement: Transform,
}

/// The socket of another character that an attached one is drawn at.
#[derive(Debug, Clone)]
pub struct Holder {
    pub id: ActorId,
    pub socket: Socket,
}

/// The characters of a sequence. The main actor is the first, and each comes after its holder.
#[derive(Debug, Clone, Default)]
pub struct SequenceActors {
    actors: Vec<SequenceActor>,
}

impl SequenceActor {
    /// The name of its entry in the preview setup.
    pub fn name(&self) -> &str {
        match self.motion.setup_character() {
            Some(character) => &character.name,
            None => "",
        }
    }

    fn skeleton(&self) -> &Skeleton {
        &self.motion.figure().skeleton
    }

    fn placement_in(&self, is_mirrored: bool) -> Transform {
        if is_mirrored {
            self.placement.mirrored()
        } else {
            self.placement
        }
    }

    /// Whether it is a lesser body of `other` that stands in the same place, as a first-person body
    /// is of the third-person one.
    fn is_covered_by(&self, other: &Self) -> bool {
        let both_stand = self.holder.is_none() && other.holder.is_none();
        let gap = self.placement.translation - other.placement.translation;
        let hashes = self.skeleton().bones().iter().filter_map(|bone| bone.hash);
        let shared = hashes.filter(|hash| other.skeleton().find(*hash).is_some());
        both_stand
            && gap.length() <= SAME_PLACE
            && self.motion.is_present(0.0)
            && other.motion.is_present(0.0)
            && 2 * shared.count() > self.skeleton().len()
            && self.is_less_complete_than(other)
    }

    /// Height comes first, as a body with no head may well have the finer mesh.
    fn is_less_complete_than(&self, other: &Self) -> bool {
        let own_height = self.height();
        let other_height = other.height();
        if (own_height - other_height).abs() > SAME_HEIGHT * own_height.max(other_height) {
            return own_height < other_height;
        }
        self.meshes.triangle_count() < other.meshes.triangle_count()
    }

    /// The height of its meshes in the rest pose.
    fn height(&self) -> f32 {
        let at_rest = BoundClip::new(Arc::default(), self.motion.figure().clone());
        let actor = Actor::new(Arc::new(at_rest), self.meshes.clone());
        let bounds = actor.bounds_at_start(Transform::IDENTITY, true);
        bounds.max.y - bounds.min.y
    }
}

impl SequenceActors {
    /// Finds the motion and the place of each character that has something to show, with no meshes.
    ///
    /// There are none if the main character has no model and plays no open clip.
    pub fn new(compiled: &Arc<Compiled>, library: &Library, problems: &mut Vec<Problem>) -> Self {
        let mut found = Self::default();
        let Some(main) = SequenceMotion::new(compiled.clone(), library, problems) else {
            return found;
        };
        found.actors.push(standing(ActorId::MAIN, main));
        for character in compiled.other_characters() {
            if found.actors.len() == MOST_CHARACTERS {
                let name = &compiled.schedule.characters[character].name;
                let message = format!(
                    "it and the characters after it are left out, as a sequence shows at most \
                     {MOST_CHARACTERS}. Disable some in the preview setup"
                );
                problems.push(Problem::warning(name, message));
                break;
            }
            let motion =
                SequenceMotion::of_character(compiled.clone(), character, library, problems);
            if let Some(motion) = motion
                && motion.has_figure()
            {
                found.add(standing(id_of(character), motion), library, problems);
            }
        }
        found
    }

    /// Adds `actor`, at its socket if the setup attaches it. Without that socket it stands.
    fn add(&mut self, mut actor: SequenceActor, library: &Library, problems: &mut Vec<Problem>) {
        let motion = actor.motion.clone();
        if let Some(SetupCharacter {
            attachment: Some(attachment),
            name,
            ..
        }) = motion.setup_character()
        {
            actor.holder = self.holder_of(&motion, attachment, library, problems);
            if actor.holder.is_some() {
                actor.placement = helper_placement(actor.skeleton(), &attachment.helper);
            } else {
                let message = format!(
                    "its holder has no attachment named {}, so it stands by itself",
                    attachment.socket
                );
                problems.push(Problem::warning(name, message));
            }
        }
        self.actors.push(actor);
    }

    fn holder_of(
        &self,
        attached: &SequenceMotion,
        attachment: &Attachment,
        library: &Library,
        problems: &mut Vec<Problem>,
    ) -> Option<Holder> {
        let character = attached.compiled.holder_of(attached.character)?;
        let mut actors = self.actors.iter();
        let holder = actors.find(|actor| actor.motion.character == character)?;
        let mut sockets = library.sockets(&holder.motion.lead, problems).into_iter();
        let socket = sockets.find(|socket| socket.name.eq_ignore_ascii_case(&attachment.socket))?;
        Some(Holder {
            id: holder.id,
            socket,
        })
    }

    /// Gives each actor its meshes. Those of `previous` are used again where they can be.
    pub fn load_meshes(&mut self, library: &Library, previous: &Self, problems: &mut Vec<Problem>) {
        for actor in &mut self.actors {
            let lead = &actor.motion.lead;
            let is_reusable = |old: &&SequenceActor| {
                old.motion.lead.has_same_meshes(lead) && !old.meshes.is_provisional
            };
            if let Some(old) = previous.actors.iter().find(is_reusable) {
                actor.meshes = old.meshes.clone();
            } else {
                let (meshes, unreadable) = CharacterMeshes::load(library, lead);
                problems.extend(unreadable);
                actor.meshes = Arc::new(meshes);
            }
        }
    }

    /// Hides each body that a more complete one covers, with all that it holds. If that is the main
    /// actor, the one that covers it takes its place. The meshes must have been loaded.
    pub fn hide_covered(&mut self) {
        for position in 0..self.actors.len() {
            let actor = &self.actors[position];
            let is_hidden = match &actor.holder {
                Some(holder) => self.get(holder.id).is_some_and(|holder| holder.is_hidden),
                None => self.actors.iter().any(|other| actor.is_covered_by(other)),
            };
            self.actors[position].is_hidden = is_hidden;
        }
        if let Some(main) = self.main() {
            let takes_over = |other: &SequenceActor| !other.is_hidden && main.is_covered_by(other);
            if let Some(position) = self.actors.iter().position(takes_over) {
                self.make_main(position);
            }
        }
    }

    /// Brings the actor at `position`, which must stand by itself, to the front as the main one.
    fn make_main(&mut self, position: usize) {
        let promoted = self.actors[position].id;
        let demoted = id_of(self.actors[0].motion.character);
        let renumber = |id: &mut ActorId| {
            if *id == promoted {
                *id = ActorId::MAIN;
            } else if *id == ActorId::MAIN {
                *id = demoted;
            }
        };
        for actor in &mut self.actors {
            renumber(&mut actor.id);
            if let Some(holder) = &mut actor.holder {
                renumber(&mut holder.id);
            }
        }
        self.actors[..=position].rotate_right(1);
    }

    /// Shows and hides the characters that `previous` has too as they are there.
    pub fn keep_hidden_as(&mut self, previous: &Self) {
        if self.actors.len() != previous.actors.len() {
            return;
        }
        for (actor, old) in self.actors.iter_mut().zip(&previous.actors) {
            if actor.id == old.id && actor.motion.lead.has_same_meshes(&old.motion.lead) {
                actor.is_hidden = old.is_hidden;
            }
        }
    }

    pub fn main(&self) -> Option<&SequenceActor> {
        self.actors.first()
    }

    pub fn all(&self) -> &[SequenceActor] {
        &self.actors
    }

    /// All but the main actor.
    pub fn others(&self) -> &[SequenceActor] {
        self.actors.get(1..).unwrap_or_default()
    }

    pub fn get(&self, id: ActorId) -> Option<&SequenceActor> {
        self.actors.iter().find(|actor| actor.id == id)
    }

    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut SequenceActor> {
        self.actors.iter_mut().find(|actor| actor.id == id)
    }

    /// Makes the scene of `main`, which plays the main actor's motion, and of the others.
    pub(super) fn scene_with(&self, mut main: Actor) -> Scene {
        let is_mirrored = main.options.mirror;
        if let Some(own) = self.main() {
            main.placement = own.placement_in(is_mirrored);
            self.hide_replaced_groups(&mut main);
        }
        let mut scene = Scene::of(main);
        for other in self.others() {
            let main = &scene.actors()[ActorIndex::MAIN];
            let mut actor = Actor::new(other.motion.clone(), other.meshes.clone());
            actor.id = other.id;
            actor.is_hidden = other.is_hidden;
            self.hide_replaced_groups(&mut actor);
            let Some(holder) = &other.holder else {
                actor.placement = other.placement_in(is_mirrored);
                actor.options.root = main.options.root;
                actor.options.laps = main.options.laps;
                actor.options.mirror = is_mirrored;
                scene.add(actor);
                continue;
            };
            actor.placement = other.placement;
            if let Some(index) = scene.index_of(holder.id) {
                scene.add_held(actor, index, &holder.socket).ok();
            }
        }
        scene
    }

    /// Hides what the model of `holder` binds to a socket at which the setup attaches a character.
    fn hide_replaced_groups(&self, holder: &mut Actor) {
        let holders = self.actors.iter().filter_map(|actor| actor.holder.as_ref());
        for taken in holders.filter(|each| each.id == holder.id) {
            for (position, mesh) in holder.meshes.meshes.iter().enumerate() {
                for (number, group) in mesh.groups.iter().enumerate() {
                    if !group.hidden && group.name.eq_ignore_ascii_case(&taken.socket.name) {
                        holder.toggled_groups.insert((position, number));
                    }
                }
            }
        }
    }
}

fn id_of(character: usize) -> ActorId {
    ActorId(FIRST_ID.saturating_add(character as u32))
}

/// An actor that stands at its start transform.
fn standing(id: ActorId, motion: SequenceMotion) -> SequenceActor {
    let placement = match motion.setup_character() {
        Some(character) => character.start,
        None => Transform::IDENTITY,
    };
    SequenceActor {
        id,
        is_hidden: false,
        motion: Arc::new(motion),
        meshes: CharacterMeshes::none(),
        holder: None,
        placement,
    }
}

/// What moves a model so that its node named `helper` lies on the socket.
fn helper_placement(skeleton: &Skeleton, helper: &str) -> Transform {
    let is_helper = |bone: &_| skeleton.name(*bone).eq_ignore_ascii_case(helper);
    match skeleton.indices().find(is_helper) {
        Some(bone) if !helper.is_empty() => skeleton.model_space(bone).inverse(),
        _ => Transform::IDENTITY,
    }
}
