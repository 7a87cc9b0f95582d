//! One line of a recording, and the fields that each kind of line can have.

use crate::json::{Json, Object};
use crate::{Number, Shape};

#[derive(Debug)]
pub(crate) struct Line<'a> {
    text: &'a mut String,
    start: usize,
    /// The first field with a number that is not finite.
    unwritable: Option<&'static str>,
}

impl<'a> Line<'a> {
    pub fn start(text: &'a mut String, key: &'static str, value: &(impl Json + ?Sized)) -> Self {
        let mut line = Self { start: text.len(), text, unwritable: None };
        line.field(key, value);
        line
    }

    pub fn field(&mut self, key: &'static str, value: &(impl Json + ?Sized)) {
        self.text.extend([if self.text.len() == self.start { "{\"" } else { ",\"" }, key, "\":"]);
        if value.write(self.text).is_err() {
            self.unwritable.get_or_insert(key);
        }
    }
}

impl Drop for Line<'_> {
    fn drop(&mut self) {
        // A NaN would make the line unreadable, and is just what the user is looking for.
        if let Some(key) = self.unwritable {
            let line: String = self.text.split_off(self.start).chars().take(200).collect();
            Line::start(self.text, "note", &format!("`{key}` is not finite in {line}…"));
        } else {
            self.text.push_str("}\n");
        }
    }
}

/// What a body does in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Static, or a platform that the game moves. Other bodies must not pass through it.
    Fixed,
    /// A rigid body or a character.
    Moving,
    /// A volume that stops nothing.
    Trigger,
}

/// Declares a kind of line, with a method for each field that is written as it is given.
macro_rules! line_of {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Debug)]
        pub struct $name<'a>(pub(crate) Line<'a>);

        impl $name<'_> {$(
            $(#[$note])*
            pub fn $field(mut self, $field: $type) -> Self {
                self.0.field(stringify!($field), &$field);
                self
            }
        )*}
    };
}

line_of!(
    /// A line about a body.
    Body {
        /// What it collides as.
        shape: &Shape,
        /// Where its origin is.
        at: [impl Number; 3],
        /// A quaternion, as X, Y, Z and W.
        rotation: [impl Number; 4],
        /// Stretches its shape.
        scale: [impl Number; 3],
        /// A bit for each layer that it is on; 1 by default.
        layers: u32,
        /// The layers that stop it; all by default.
        mask: u32,
        /// The bodies that it is meant to pass through.
        ignores: &[&str],
        /// The skin that the engine keeps round it, or lets it sink by.
        margin: impl Number,
        /// Whether the engine tests its whole path, and not only where it ends.
        continuous: bool,
        /// Whether the game put it here in this tick, so that it crossed nothing on the way.
        teleport: bool,
    }
);

line_of!(
    /// A line about a contact.
    Contact {
        /// The other body.
        with: &str,
    }
);

line_of!(
    /// A line about a query.
    Query {
        /// Makes a swept sphere an upright capsule of this total height.
        height: impl Number,
        /// Turns a swept capsule or box.
        rotation: [impl Number; 4],
        /// The body that asked, which the query skips.
        by: &str,
        /// Other bodies that it skips.
        ignores: &[&str],
        /// The layers that it sees; all by default.
        mask: u32,
        /// How far off the engine's answer may be.
        margin: impl Number,
    }
);

line_of!(
    /// A line with a note.
    Note {
        /// Where to draw it.
        at: [impl Number; 3],
    }
);

impl Body<'_> {
    /// Whether it stands, moves or only notices what enters it.
    pub fn kind(mut self, kind: Kind) -> Self {
        let name = match kind {
            Kind::Fixed => "fixed",
            Kind::Moving => "moving",
            Kind::Trigger => "trigger",
        };
        self.0.field("kind", name);
        self
    }
}

impl Query<'_> {
    /// Says that the query skips the backs of faces.
    pub fn front_faces(mut self) -> Self {
        self.0.field("faces", "front");
        self
    }

    /// The game's answer: how far along it hit, from 0 to 1, or `None` for a miss.
    pub fn hit(mut self, t: Option<impl Number>) {
        match t {
            Some(t) => self.0.field("hit", &Object(&[("t", &t)])),
            None => self.0.field("hit", &None::<bool>),
        }
    }
}
