//! The one table of commands. Menus, shortcuts, tooltips and the help sheet all come from it.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Menu {
    File,
    Clips,
    Sequence,
    View,
    Playback,
    Help,
    /// Only on the help sheet.
    Camera,
}

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub command: Command,
    pub menu: Menu,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    /// Whether a rule goes above it in its menu.
    pub starts_group: bool,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($menu:ident { $($([$first:ident])? $command:ident $label:literal $($modifiers:ident + $key:ident)?,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Command { $($($command,)*)* }

        /// In the order of `Command`.
        pub const TABLE: &[Entry] = &[$($(Entry {
            command: Command::$command,
            menu: Menu::$menu,
            label: $label,
            shortcut: commands!(@shortcut $($modifiers $key)?),
            starts_group: !stringify!($($first)?).is_empty(),
        },)*)*];
    };
    (@shortcut) => { None };
    (@shortcut $modifiers:ident $key:ident) => { Some(KeyboardShortcut::new($modifiers, Key::$key)) };
}

commands! {
    File {
        Open "Open files…" CTRL + O,
        OpenFolder "Open a folder…" CTRL_SHIFT + O,
        BrowseDisk "Browse the disk" CTRL + D,
        [group] Export "Export…" CTRL + E,
        SavePicture "Save the view as PNG…" CTRL + P,
        SaveGif "Save the view as a looping GIF…" CTRL + G,
        [group] CompareArchives "Compare two archives…" CTRL + K,
        [group] CloseAll "Close everything" CTRL + W,
        Quit "Quit" CTRL + Q,
    }
    Clips {
        Search "Search" CTRL + F,
        FindSimilar "Find similar motion" PLAIN + S,
        [group] PreviousClip "Previous clip" PLAIN + ArrowUp,
        NextClip "Next clip" PLAIN + ArrowDown,
        SelectUpwards "Select upwards" SHIFT + ArrowUp,
        SelectDownwards "Select downwards" SHIFT + ArrowDown,
        SelectAll "Select all listed" CTRL + A,
        [group] Mirror "Mirror" PLAIN + M,
        Pin "Pin this clip to compare" PLAIN + P,
        Ghost "Show the pinned clip as a ghost" PLAIN + G,
        LayerPinned "Layer the pinned clip over this one" SHIFT + P,
        [group] PreviousChain "Previous chain" PLAIN + PageUp,
        NextChain "Next chain" PLAIN + PageDown,
        MuteChain "Mute the chain" SHIFT + M,
    }
    Sequence {
        ShowSequence "Show the sequence" PLAIN + Q,
        [group] Append "Add the selected clips" PLAIN + A,
        ChainSiblings "Chain start, loop and stop" PLAIN + C,
        [group] PreviousItem "Previous item" PLAIN + J,
        NextItem "Next item" PLAIN + K,
        DeleteItem "Delete the item" PLAIN + Delete,
        Undo "Undo" CTRL + Z,
        Redo "Redo" CTRL_SHIFT + Z,
        [group] NewSequence "New sequence" CTRL + N,
        SaveSequence "Save the sequence" CTRL + S,
        SaveSequenceAs "Save the sequence as…" CTRL_SHIFT + S,
    }
    View {
        Frame "Frame the figure" PLAIN + F,
        Follow "Camera follows the root" SHIFT + F,
        NextRootMode "Next root motion mode" PLAIN + R,
        ZUp "Z is up" PLAIN + Z,
        [group] Mesh "Mesh" PLAIN + Num1,
        Bones "Bones, seen through" PLAIN + Num2,
        Ik "IK targets and poles" PLAIN + Num3,
        Path "Root path and foot contacts" PLAIN + Num4,
        Points "Motion points" PLAIN + Num5,
        Onion "Onion skin" PLAIN + Num6,
        Trail "Trail of the selected bone" PLAIN + Num7,
        [group] Euler "Rotations as Euler angles" PLAIN + E,
        CentreCurves "Centre each curve on its middle value" SHIFT + E,
        Seconds "Time in seconds" PLAIN + T,
        [group] BrowserPanel "Clip list" PLAIN + F2,
        InspectorPanel "Inspector" PLAIN + F3,
        PlotPanel "Curves" PLAIN + F4,
        LightTheme "Light theme",
    }
    Playback {
        Play "Play or pause" PLAIN + Space,
        Loop "Loop" PLAIN + L,
        Slower "Slower" PLAIN + Comma,
        Faster "Faster" PLAIN + Period,
        [group] StepBack "Back one frame" PLAIN + ArrowLeft,
        StepOn "On one frame" PLAIN + ArrowRight,
        LeapBack "Back ten frames" SHIFT + ArrowLeft,
        LeapOn "On ten frames" SHIFT + ArrowRight,
        ToStart "To the start" PLAIN + Home,
        ToEnd "To the end" PLAIN + End,
        [group] RangeStart "Start the loop range here" PLAIN + I,
        RangeEnd "End the loop range here" PLAIN + O,
        ClearRange "Clear the loop range" PLAIN + X,
        [group] ZoomTimeIn "Zoom into time" CTRL + ArrowRight,
        ZoomTimeOut "Zoom out of time" CTRL + ArrowLeft,
    }
    Help {
        Help "Keys and search terms" PLAIN + F1,
        Problems "Warnings and errors" PLAIN + F8,
        Demo "Open the demo",
    }
    Camera {
        OrbitLeft "Orbit left" ALT + ArrowLeft,
        OrbitRight "Orbit right" ALT + ArrowRight,
        OrbitUp "Orbit up" ALT + ArrowUp,
        OrbitDown "Orbit down" ALT + ArrowDown,
        Closer "Move closer" ALT + PageUp,
        Farther "Move away" ALT + PageDown,
    }
}

impl Command {
    fn entry(self) -> Option<&'static Entry> {
        TABLE.get(self as usize)
    }

    pub fn label(self) -> &'static str {
        self.entry().map_or("", |entry| entry.label)
    }

    pub fn keys(self, context: &egui::Context) -> String {
        self.entry()
            .and_then(|entry| entry.shortcut)
            .map(|shortcut| context.format_shortcut(&shortcut))
            .unwrap_or_default()
    }

    /// Takes its shortcut out of this frame's input, even while a text field has the keyboard.
    pub fn is_pressed(self, context: &egui::Context) -> bool {
        let shortcut = self.entry().and_then(|entry| entry.shortcut);
        shortcut
            .is_some_and(|shortcut| context.input_mut(|input| input.consume_shortcut(&shortcut)))
    }

    pub fn tooltip(self, context: &egui::Context) -> String {
        match self.keys(context) {
            keys if keys.is_empty() => self.label().into(),
            keys => format!("{}  ({keys})", self.label().trim_end_matches('…')),
        }
    }
}

/// Takes this frame's shortcuts out of the input. Only Quit fires while a text field has the keyboard, and a widget
/// that was reached with Tab keeps the keys that work it.
pub fn pressed(context: &egui::Context) -> Vec<Command> {
    if context.text_edit_focused() {
        // On macOS this shortcut is the usual way out, and nothing else answers to it.
        return if Command::Quit.is_pressed(context) {
            vec![Command::Quit]
        } else {
            Vec::new()
        };
    }
    let is_navigating =
        context.memory(|memory| memory.focused().is_some()) || context.any_popup_open();
    let mut commands = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            let egui::Event::Key {
                key,
                modifiers,
                pressed: true,
                ..
            } = event
            else {
                return true;
            };
            let works_widget = is_navigating
                && matches!(
                    key,
                    Key::Space | Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight
                );
            let is_match = |entry: &&Entry| {
                !works_widget
                    && entry.shortcut.is_some_and(|shortcut| {
                        shortcut.logical_key == *key && modifiers.matches_exact(shortcut.modifiers)
                    })
            };
            TABLE
                .iter()
                .find(is_match)
                .map(|entry| commands.push(entry.command))
                .is_none()
        });
    });
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_shortcut() {
        for (index, entry) in TABLE
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.shortcut.is_some())
        {
            assert!(
                TABLE[..index]
                    .iter()
                    .all(|other| other.shortcut != entry.shortcut),
                "{}",
                entry.label
            );
        }
    }
}
