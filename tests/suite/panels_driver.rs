//! Working the panels' rows by their names, as a user would.

use drape::scene::{Contour, Object};
use egui::{Key, Modifiers, PointerButton, Rect, Role};
use egui_kittest::kittest::Queryable;

use crate::window_harness::{Window, changed_share};

impl Window {
    pub fn tab(&mut self, name: &str) {
        self.click_role(Role::Tab, name);
    }

    /// Scrolls to a widget, and says where it is then.
    pub fn reach(&mut self, role: Role, name: &str) -> Rect {
        self.harness.get_by_role_and_label(role, name).scroll_to_me();
        self.settle();
        self.harness.get_by_role_and_label(role, name).rect()
    }

    pub fn activate(&mut self, role: Role, name: &str) {
        let middle = self.reach(role, name).center();
        self.click_at(middle, 1);
        self.scene().check().unwrap();
    }

    pub fn tick(&mut self, name: &str) {
        self.activate(Role::CheckBox, name);
    }

    pub fn push(&mut self, name: &str) {
        self.activate(Role::Button, name);
    }

    /// Drags a slider to `share` of its length.
    pub fn slide(&mut self, name: &str, share: f32) {
        let rail = self.reach(Role::Slider, name);
        self.drag(PointerButton::Primary, rail.center(), rail.lerp_inside([share, 0.5]));
    }

    fn overtype(&mut self, role: Role, name: &str, text: &str) {
        self.activate(role, name);
        self.press(Modifiers::COMMAND, Key::A);
        self.enter(text);
        self.scene().check().unwrap();
    }

    pub fn type_number(&mut self, name: &str, text: &str) {
        self.overtype(Role::SpinButton, name, text);
    }

    pub fn type_text(&mut self, name: &str, text: &str) {
        self.overtype(Role::TextInput, name, text);
    }

    /// Chooses from a row's buttons or its menu, whichever it has.
    pub fn pick(&mut self, row: &str, option: &str) {
        let button = format!("{row}: {option}");
        if self.harness.query_by_role_and_label(Role::RadioButton, &button).is_some() {
            return self.activate(Role::RadioButton, &button);
        }
        self.activate(Role::ComboBox, row);
        self.push(option);
    }

    /// Asserts that `edit` changes what the viewport shows.
    #[track_caller]
    pub fn visibly(&mut self, edit: impl FnOnce(&mut Self)) {
        let before = self.viewport();
        edit(self);
        assert!(changed_share(&before, &self.viewport()) > 0.0005, "the picture is as it was");
    }

    pub fn middle_color(&mut self) -> [u8; 3] {
        self.color_at(self.at([0.5, 0.5]))
    }

    pub fn object(&mut self) -> Object {
        self.scene().objects.remove(0)
    }

    pub fn contour(&mut self) -> Contour {
        self.object().contour.unwrap()
    }
}
