//! The choices that change how a scene is drawn, and not how it moves.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use glam::Quat;
use serde::{Deserialize, Serialize};

use super::palette::Palette;
use crate::anim::{BoneIndex, ChainIndex, Transform};
use crate::scene::ActorIndex;

/// What is switched on in the viewport. It is stored in the user's settings.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// Whether models are drawn, in place of the stand-in.
    pub mesh: bool,
    /// Whether models have their textures. Without them they look like clay.
    pub textures: bool,
    pub bones: bool,
    /// Whether the targets and poles of IK limbs are marked.
    pub ik: bool,
    /// Whether the root's path and the footfalls are marked.
    pub path: bool,
    /// Whether motion points are marked.
    pub points: bool,
    /// Whether the poses just before and after are drawn see-through.
    pub onion: bool,
    /// Whether the selected bone leaves a trail.
    pub trail: bool,
    /// Whether the scene's z axis is drawn as up.
    #[serde(skip)]
    pub z_up: bool,
}

/// How an actor is told apart from the others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ActorStyle {
    #[default]
    Plain,
    /// It is solid, in the palette's companion colour.
    Tinted,
    /// It is see-through, in the palette's companion colour, and casts no shadow.
    Ghost,
}

/// The actor that guides are drawn for, and the part of it that is picked out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub actor: ActorIndex,
    pub chain: Option<ChainIndex>,
    /// The bone that can leave a trail.
    pub bone: Option<BoneIndex>,
}

/// How to draw one scene. The indices in it must be those of that scene.
#[derive(Debug, Clone, PartialEq)]
pub struct ViewOptions {
    pub look: Look,
    pub palette: Palette,
    pub selection: Selection,
    /// The styles of the actors that are not plain.
    pub styles: HashMap<ActorIndex, ActorStyle>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            mesh: true,
            textures: true,
            bones: false,
            ik: false,
            path: true,
            points: false,
            onion: false,
            trail: false,
            z_up: false,
        }
    }
}

impl Look {
    /// The transform from the scene into world space, where y is up.
    pub(super) fn upright(self) -> Transform {
        if self.z_up {
            Transform::turned(Quat::from_rotation_x(-FRAC_PI_2))
        } else {
            Transform::IDENTITY
        }
    }
}

impl ViewOptions {
    /// Every actor is plain, and the main one is selected.
    pub fn new(look: Look, palette: Palette) -> Self {
        Self {
            look,
            palette,
            selection: Selection::default(),
            styles: HashMap::new(),
        }
    }

    pub(super) fn style_of(&self, actor: ActorIndex) -> ActorStyle {
        self.styles.get(&actor).copied().unwrap_or_default()
    }
}
