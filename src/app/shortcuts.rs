//! Turns key presses into commands.

use egui::{Event, Key, Popup};

use super::commands::{self, Command};

/// The keys that work a widget which was reached with Tab.
const WIDGET_KEYS: [Key; 5] = [
    Key::Space,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::ArrowLeft,
    Key::ArrowRight,
];

/// Takes this frame's shortcuts out of the input.
///
/// While a dialog, a menu or a text field has the keyboard, only Quit fires. On macOS its shortcut
/// is the usual way out of a program, and nothing else answers to it.
pub fn take_pressed(context: &egui::Context, is_dialog_open: bool) -> Vec<Command> {
    let mut pressed = Vec::new();
    if is_dialog_open || Popup::is_any_open(context) || context.text_edit_focused() {
        if take(context, Command::Quit) {
            pressed.push(Command::Quit);
        }
        return pressed;
    }

    let widget_has_keys = context.memory(|memory| memory.focused().is_some());
    context.input_mut(|input| {
        for event in std::mem::take(&mut input.events) {
            match command_for(&event, widget_has_keys) {
                Some(command) => pressed.push(command),
                None => input.events.push(event),
            }
        }
    });
    pressed
}

/// Takes the shortcut of `command` out of this frame's input, whatever has the keyboard, and
/// returns whether it was there.
pub fn take(context: &egui::Context, command: Command) -> bool {
    match command.shortcut() {
        Some(shortcut) => context.input_mut(|input| input.consume_shortcut(&shortcut)),
        None => false,
    }
}

fn command_for(event: &Event, widget_has_keys: bool) -> Option<Command> {
    // The system's keys for the clipboard do not arrive as keys.
    match event {
        Event::Copy => return Some(Command::CopyClip),
        Event::Paste(_) => return Some(Command::PasteClip),
        _ => {}
    }
    let Event::Key {
        key,
        modifiers,
        pressed: true,
        ..
    } = event
    else {
        return None;
    };
    if widget_has_keys && WIDGET_KEYS.contains(key) {
        return None;
    }
    for entry in commands::entries() {
        if let Some(shortcut) = entry.shortcut
            && shortcut.logical_key == *key
            && modifiers.matches_exact(shortcut.modifiers)
        {
            return Some(entry.command);
        }
    }
    None
}
