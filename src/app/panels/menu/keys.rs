//! Opens the menus from the keyboard, and goes from one to the next. Within a menu, egui moves the
//! focus.

use egui::containers::menu::MenuState;
use egui::{Event, FocusDirection, Key, Modifiers, Popup, Response, Ui};

use crate::app::commands::{MENUS, Menu};
use crate::app::theme;

/// What the keyboard has asked of the menu bar.
#[derive(Clone, Default)]
pub struct MenuKeys {
    /// Whether a key has opened a menu, whose first item is yet to get the focus.
    is_entering: bool,
    /// The Left or Right that the open menu had no use for in this frame.
    sideways: Option<FocusDirection>,
    /// Whether a menu was open in this frame, even if it has just closed.
    was_open: bool,
}

impl MenuKeys {
    /// Call this in the open menu, after its items.
    pub fn in_menu(&mut self, ui: &Ui) {
        self.was_open = true;
        // A menu is measured before it is first shown, and nothing in it takes the focus then.
        if ui.is_sizing_pass() {
            return;
        }
        if let Some(direction) = sideways(ui) {
            self.sideways = Some(direction);
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        } else if self.is_entering {
            self.is_entering = false;
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::Down));
        }
    }

    /// Call this after the bar, with the button of each of `MENUS`. It leaves no key of an open
    /// menu for the panels that are drawn later.
    pub fn after_bar(&mut self, ui: &Ui, titles: &[Response]) {
        let open = titles
            .iter()
            .position(|title| Popup::is_id_open(ui.ctx(), Popup::default_response_id(title)));
        let is_toggled = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F10));
        let count = titles.len();
        let wanted = match (open, self.sideways.take()) {
            (Some(open), Some(FocusDirection::Left)) => Some((open + count - 1) % count),
            (Some(open), Some(_)) => Some((open + 1) % count),
            (None, _) if is_toggled => Some(0),
            _ => MENUS.iter().position(|menu| is_asked_for(ui, menu)),
        };
        if let Some(index) = wanted {
            self.open(ui, &titles[index]);
        } else if is_toggled {
            Popup::close_all(ui.ctx());
            ui.request_repaint();
        }
        if std::mem::take(&mut self.was_open) || wanted.is_some() {
            ui.input_mut(|input| input.events.retain(|event| !is_typing(event)));
        }
        if ui.input(|input| input.modifiers.matches_exact(Modifiers::ALT)) {
            for (menu, title) in MENUS.iter().zip(titles) {
                underline_initial(ui, menu, title);
            }
        }
    }

    fn open(&mut self, ui: &Ui, title: &Response) {
        Popup::open_id(ui.ctx(), Popup::default_response_id(title));
        ui.memory_mut(|memory| memory.stop_text_input());
        self.is_entering = true;
        ui.request_repaint();
    }
}

/// The Left or Right of this frame, unless it enters or leaves a submenu of the menu in `ui`.
fn sideways(ui: &Ui) -> Option<FocusDirection> {
    let is_pressed = |key| ui.input(|input| input.key_pressed(key));
    let focused = ui.memory(|memory| memory.focused());
    let is_in_submenu = match focused.and_then(|id| ui.read_response(id)) {
        Some(item) => item.layer_id != ui.layer_id() && item.layer_id.order == ui.layer_id().order,
        None => false,
    };
    if is_pressed(Key::ArrowLeft) && !is_in_submenu {
        Some(FocusDirection::Left)
    } else if is_pressed(Key::ArrowRight)
        && MenuState::is_deepest_open_sub_menu(ui.ctx(), ui.layer_id().id)
    {
        Some(FocusDirection::Right)
    } else {
        None
    }
}

/// The first letter of the menu's title, which opens it with Alt.
fn initial(menu: &Menu) -> &'static str {
    &menu.title[..1]
}

fn is_asked_for(ui: &Ui, menu: &Menu) -> bool {
    // On macOS, Option and a letter type an accent or a symbol.
    if cfg!(target_os = "macos") && ui.text_edit_focused() {
        return false;
    }
    let Some(key) = Key::from_name(initial(menu)) else {
        return false;
    };
    ui.input_mut(|input| input.consume_key(Modifiers::ALT, key))
}

fn is_typing(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { .. } | Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_)
    )
}

fn underline_initial(ui: &Ui, menu: &Menu, title: &Response) {
    let colour = ui.visuals().text_color();
    let painter = ui.painter();
    let letter = painter.layout_no_wrap(initial(menu).into(), theme::body(), colour);
    let left = title.rect.left() + ui.spacing().button_padding.x;
    let bottom = title.rect.center().y + letter.size().y / 2.0;
    painter.hline(left..=left + letter.size().x, bottom, (1.0, colour));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_menu_has_a_letter_of_its_own() {
        assert_eq!(MENUS.map(initial), ["F", "E", "C", "S", "V", "P", "H"]);
    }
}
