//! The one table of commands. Menus, shortcuts, tooltips and the help sheet all come from it.

use egui::{Key, KeyboardShortcut, Modifiers};

/// Something that the user can ask for by name, from a menu or with a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Open,
    OpenFolder,
    BrowseDisk,
    Export,
    SavePicture,
    SaveGif,
    ExportNotes,
    CompareArchives,
    CloseAll,
    Quit,

    Undo,
    Redo,
    CopyClip,
    PasteClip,
    ReplaceWithFile,
    ReplaceWithSequence,
    ReshapeClip,
    AddClip,
    RemoveClips,
    RevertClip,
    SaveArchives,

    Search,
    FindSimilar,
    Star,
    EditNote,
    PreviousClip,
    NextClip,
    SelectUpwards,
    SelectDownwards,
    SelectAll,
    Mirror,
    Pin,
    Ghost,
    LayerPinned,
    PreviousChain,
    NextChain,
    MuteChain,

    ShowSequence,
    Append,
    ChainSiblings,
    PreviousItem,
    NextItem,
    DeleteItem,
    DeleteItemWithGap,
    CloseGap,
    NewSequence,
    SaveSequence,
    SaveSequenceAs,

    ShowViewport,
    ShowGallery,
    ShowGraph,
    ShowDatabase,
    MoveAllTiles,
    ModelsOnTiles,

    Frame,
    FrontView,
    SideView,
    TopView,
    UsualView,
    Follow,
    NextRootMode,
    ZUp,
    Mesh,
    Textures,
    Bones,
    Ik,
    Path,
    Points,
    Onion,
    Trail,
    Euler,
    CentreCurves,
    Seconds,
    BrowserPanel,
    InspectorPanel,
    PlotPanel,
    LightTheme,

    Play,
    Loop,
    Slower,
    Faster,
    StepBack,
    StepOn,
    LeapBack,
    LeapOn,
    ToStart,
    ToEnd,
    RangeStart,
    RangeEnd,
    ClearRange,
    ZoomTimeIn,
    ZoomTimeOut,

    Help,
    Problems,
    Demo,

    OrbitLeft,
    OrbitRight,
    OrbitUp,
    OrbitDown,
    Closer,
    Farther,
}

/// The commands that edit an archive with the clip that plays.
pub const CLIP_EDITS: [Command; 8] = [
    Command::CopyClip,
    Command::PasteClip,
    Command::ReplaceWithFile,
    Command::ReplaceWithSequence,
    Command::ReshapeClip,
    Command::AddClip,
    Command::RemoveClips,
    Command::RevertClip,
];

/// A menu of the menu bar, or a section of the help sheet.
pub struct Menu {
    pub title: &'static str,
    /// The entries, in groups that are drawn with a rule between them.
    pub groups: &'static [&'static [Entry]],
    /// These follow the groups, and have no submenus of their own. They keep a menu short enough
    /// for the smallest window.
    pub submenus: &'static [Menu],
}

/// How a command is presented.
pub struct Entry {
    pub command: Command,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

const fn entry(command: Command, label: &'static str, modifiers: Modifiers, key: Key) -> Entry {
    Entry {
        command,
        label,
        shortcut: Some(KeyboardShortcut::new(modifiers, key)),
    }
}

const fn without_key(command: Command, label: &'static str) -> Entry {
    Entry {
        command,
        label,
        shortcut: None,
    }
}

/// The menus of the menu bar, from left to right.
pub const MENUS: [&Menu; 7] = [&FILE, &EDIT, &CLIPS, &SEQUENCE, &VIEW, &PLAYBACK, &HELP];

#[rustfmt::skip]
pub const FILE: Menu = Menu {
    title: "File",
    groups: &[
        &[
            entry(Command::Open, "Open files…", CTRL, Key::O),
            entry(Command::OpenFolder, "Open a game or a folder…", CTRL_SHIFT, Key::O),
            entry(Command::BrowseDisk, "Browse the disk", CTRL, Key::D),
        ],
        &[
            entry(Command::Export, "Export…", CTRL, Key::E),
            entry(Command::SavePicture, "Save the view as PNG…", CTRL, Key::P),
            entry(Command::SaveGif, "Save the view as a looping GIF…", CTRL, Key::G),
            without_key(Command::ExportNotes, "Export the archive's notes…"),
        ],
        &[
            entry(Command::CompareArchives, "Compare two archives…", CTRL, Key::K),
        ],
        &[
            entry(Command::CloseAll, "Close everything", CTRL, Key::W),
            entry(Command::Quit, "Quit", CTRL, Key::Q),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
pub const EDIT: Menu = Menu {
    title: "Edit",
    groups: &[
        &[
            entry(Command::Undo, "Undo", CTRL, Key::Z),
            entry(Command::Redo, "Redo", CTRL_SHIFT, Key::Z),
        ],
        &[
            entry(Command::CopyClip, "Copy the clip", CTRL, Key::C),
            entry(Command::PasteClip, "Replace with the copied clip", CTRL, Key::V),
            entry(Command::ReplaceWithFile, "Replace with a file…", CTRL, Key::R),
            without_key(Command::ReplaceWithSequence, "Replace with the sequence"),
        ],
        &[
            entry(Command::ReshapeClip, "Mirror, reverse, trim, retime…", CTRL, Key::T),
            entry(Command::AddClip, "Add under a new path…", CTRL_SHIFT, Key::A),
            entry(Command::RemoveClips, "Remove from the archive", CTRL, Key::Delete),
            without_key(Command::RevertClip, "Revert the clip"),
        ],
        &[
            entry(Command::SaveArchives, "Save the changed archives…", CTRL, Key::M),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
pub const CLIPS: Menu = Menu {
    title: "Clips",
    groups: &[
        &[
            entry(Command::Search, "Search", CTRL, Key::F),
            entry(Command::FindSimilar, "Find similar motion", PLAIN, Key::S),
        ],
        &[
            entry(Command::Star, "Star or unstar", PLAIN, Key::B),
            entry(Command::EditNote, "Write a note", PLAIN, Key::N),
        ],
        &[
            entry(Command::PreviousClip, "Previous clip", PLAIN, Key::ArrowUp),
            entry(Command::NextClip, "Next clip", PLAIN, Key::ArrowDown),
            entry(Command::SelectUpwards, "Select upwards", SHIFT, Key::ArrowUp),
            entry(Command::SelectDownwards, "Select downwards", SHIFT, Key::ArrowDown),
            entry(Command::SelectAll, "Select all listed", CTRL, Key::A),
        ],
        &[
            entry(Command::Mirror, "Mirror", PLAIN, Key::M),
            entry(Command::Pin, "Pin this clip to compare", PLAIN, Key::P),
            entry(Command::Ghost, "Show the pinned clip as a ghost", PLAIN, Key::G),
            entry(Command::LayerPinned, "Layer the pinned clip over this one", SHIFT, Key::P),
        ],
        &[
            entry(Command::PreviousChain, "Previous chain", PLAIN, Key::PageUp),
            entry(Command::NextChain, "Next chain", PLAIN, Key::PageDown),
            entry(Command::MuteChain, "Mute the chain", SHIFT, Key::M),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
pub const SEQUENCE: Menu = Menu {
    title: "Sequence",
    groups: &[
        &[
            entry(Command::ShowSequence, "Show the sequence", PLAIN, Key::Q),
        ],
        &[
            entry(Command::Append, "Add the selected clips", PLAIN, Key::A),
            entry(Command::ChainSiblings, "Chain start, loop and stop", PLAIN, Key::C),
        ],
        &[
            entry(Command::PreviousItem, "Previous item", PLAIN, Key::J),
            entry(Command::NextItem, "Next item", PLAIN, Key::K),
            entry(Command::DeleteItem, "Delete the item", PLAIN, Key::Delete),
            entry(Command::DeleteItemWithGap, "Delete it and close the gap", PLAIN, Key::Backspace),
            entry(Command::CloseGap, "Close the gap before it", SHIFT, Key::Backspace),
        ],
        &[
            entry(Command::NewSequence, "New sequence", CTRL, Key::N),
            entry(Command::SaveSequence, "Save the sequence", CTRL, Key::S),
            entry(Command::SaveSequenceAs, "Save the sequence as…", CTRL_SHIFT, Key::S),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
pub const VIEW: Menu = Menu {
    title: "View",
    groups: &[
        &[
            entry(Command::ShowViewport, "Viewport", CTRL, Key::Num1),
            entry(Command::ShowGallery, "Gallery", CTRL, Key::Num2),
            entry(Command::ShowGraph, "Motion graph", CTRL, Key::Num3),
            entry(Command::ShowDatabase, "Mannequin database", CTRL, Key::Num4),
        ],
        &[
            entry(Command::BrowserPanel, "Browser", PLAIN, Key::F2),
            entry(Command::InspectorPanel, "Inspector", PLAIN, Key::F3),
            entry(Command::PlotPanel, "Curves", PLAIN, Key::F4),
        ],
        &[
            entry(Command::Seconds, "Time in seconds", PLAIN, Key::T),
            without_key(Command::LightTheme, "Light theme"),
        ],
    ],
    submenus: &[POINT_OF_VIEW, SHOW, CURVES],
};

#[rustfmt::skip]
const POINT_OF_VIEW: Menu = Menu {
    title: "Point of view",
    groups: &[
        &[
            entry(Command::FrontView, "From the front, then the back", PLAIN, Key::Num8),
            entry(Command::SideView, "From the left, then the right", PLAIN, Key::Num9),
            entry(Command::TopView, "From above, then below", PLAIN, Key::Num0),
            entry(Command::UsualView, "From the usual angle", PLAIN, Key::V),
        ],
        &[
            entry(Command::Frame, "Frame the figure", PLAIN, Key::F),
            entry(Command::Follow, "Camera follows the root", SHIFT, Key::F),
            entry(Command::NextRootMode, "Next root motion mode", PLAIN, Key::R),
            entry(Command::ZUp, "Z is up", PLAIN, Key::Z),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
const SHOW: Menu = Menu {
    title: "Show",
    groups: &[
        &[
            entry(Command::Mesh, "Mesh", PLAIN, Key::Num1),
            entry(Command::Textures, "Textures", SHIFT, Key::T),
            entry(Command::Bones, "Bones, seen through", PLAIN, Key::Num2),
            entry(Command::Ik, "IK targets and poles", PLAIN, Key::Num3),
            entry(Command::Path, "Root path and foot contacts", PLAIN, Key::Num4),
            entry(Command::Points, "Motion points", PLAIN, Key::Num5),
            entry(Command::Onion, "Onion skin", PLAIN, Key::Num6),
            entry(Command::Trail, "Trail of the selected bone", PLAIN, Key::Num7),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
const CURVES: Menu = Menu {
    title: "In the curves",
    groups: &[
        &[
            entry(Command::Euler, "Rotations as Euler angles", PLAIN, Key::E),
            entry(Command::CentreCurves, "Centre each curve on its middle value", SHIFT, Key::E),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
pub const PLAYBACK: Menu = Menu {
    title: "Playback",
    groups: &[
        &[
            entry(Command::Play, "Play or pause", PLAIN, Key::Space),
            entry(Command::Loop, "Loop", PLAIN, Key::L),
            entry(Command::Slower, "Slower", PLAIN, Key::Comma),
            entry(Command::Faster, "Faster", PLAIN, Key::Period),
        ],
        &[
            entry(Command::StepBack, "Back one frame", PLAIN, Key::ArrowLeft),
            entry(Command::StepOn, "Forward one frame", PLAIN, Key::ArrowRight),
            entry(Command::LeapBack, "Back ten frames", SHIFT, Key::ArrowLeft),
            entry(Command::LeapOn, "Forward ten frames", SHIFT, Key::ArrowRight),
            entry(Command::ToStart, "To the start", PLAIN, Key::Home),
            entry(Command::ToEnd, "To the end", PLAIN, Key::End),
        ],
        &[
            entry(Command::RangeStart, "Start the loop range here", PLAIN, Key::I),
            entry(Command::RangeEnd, "End the loop range here", PLAIN, Key::O),
            entry(Command::ClearRange, "Clear the loop range", PLAIN, Key::X),
        ],
        &[
            entry(Command::ZoomTimeIn, "Zoom into time", CTRL, Key::ArrowRight),
            entry(Command::ZoomTimeOut, "Zoom out of time", CTRL, Key::ArrowLeft),
        ],
    ],
    submenus: &[],
};

#[rustfmt::skip]
pub const HELP: Menu = Menu {
    title: "Help",
    groups: &[
        &[
            entry(Command::Help, "Keys and search terms", PLAIN, Key::F1),
            entry(Command::Problems, "Warnings and errors", PLAIN, Key::F8),
            without_key(Command::Demo, "Open the demo"),
        ],
    ],
    submenus: &[],
};

/// These commands are on the help sheet, but not in the menu bar.
#[rustfmt::skip]
pub const CAMERA: Menu = Menu {
    title: "Camera",
    groups: &[
        &[
            entry(Command::OrbitLeft, "Orbit left", ALT, Key::ArrowLeft),
            entry(Command::OrbitRight, "Orbit right", ALT, Key::ArrowRight),
            entry(Command::OrbitUp, "Orbit up", ALT, Key::ArrowUp),
            entry(Command::OrbitDown, "Orbit down", ALT, Key::ArrowDown),
            entry(Command::Closer, "Move closer", ALT, Key::PageUp),
            entry(Command::Farther, "Move away", ALT, Key::PageDown),
        ],
    ],
    submenus: &[],
};

/// These commands are on the help sheet, and in the gallery's toolbar.
#[rustfmt::skip]
pub const GALLERY: Menu = Menu {
    title: "Gallery",
    groups: &[
        &[
            entry(Command::MoveAllTiles, "Move all tiles at once", SHIFT, Key::G),
            entry(Command::ModelsOnTiles, "Show people as their models", SHIFT, Key::V),
        ],
    ],
    submenus: &[],
};

impl Menu {
    /// Its own entries, and then those of its submenus.
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> + use<> {
        let inner_groups = self.submenus.iter().flat_map(|submenu| submenu.groups);
        self.groups.iter().chain(inner_groups).copied().flatten()
    }
}

/// Every entry of the table.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS
        .into_iter()
        .chain([&CAMERA, &GALLERY])
        .flat_map(Menu::entries)
}

impl Command {
    fn entry(self) -> Option<&'static Entry> {
        entries().find(|entry| entry.command == self)
    }

    pub fn label(self) -> &'static str {
        self.entry().map_or("", |entry| entry.label)
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.entry()?.shortcut
    }

    /// The shortcut as this system writes it, or nothing if the command has none.
    pub fn keys(self, context: &egui::Context) -> String {
        match self.shortcut() {
            Some(shortcut) => context.format_shortcut(&shortcut),
            None => String::new(),
        }
    }

    pub fn tooltip(self, context: &egui::Context) -> String {
        if self.shortcut().is_none() {
            return self.label().into();
        }
        let label = self.label().trim_end_matches('…');
        format!("{label}  ({})", self.keys(context))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_shortcut() {
        let mut taken = Vec::new();
        for entry in entries() {
            if let Some(shortcut) = entry.shortcut {
                assert!(!taken.contains(&shortcut), "{}", entry.label);
                taken.push(shortcut);
            }
        }
    }
}
