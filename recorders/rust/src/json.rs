//! Just enough JSON.

use std::fmt::Write;

/// A number that JSON cannot hold: NaN or an infinity.
pub struct NotFinite;

pub trait Json {
    fn write(&self, out: &mut String) -> Result<(), NotFinite>;
}

/// `f32` or `f64`. Each is written with the fewest digits that read back as itself.
pub trait Number: Json + Copy {}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl Json for $type {
            fn write(&self, out: &mut String) -> Result<(), NotFinite> {
                // Plain digits would spell out every zero of 1e-30.
                let is_tiny = *self != 0.0 && self.abs() < 1e-5;
                if is_tiny { write!(out, "{self:e}") } else { write!(out, "{self}") }.ok();
                if self.is_finite() { Ok(()) } else { Err(NotFinite) }
            }
        }
    )*};
}
numbers!(f32, f64);

macro_rules! as_displayed {
    ($($type:ty),*) => {$(
        impl Json for $type {
            fn write(&self, out: &mut String) -> Result<(), NotFinite> {
                write!(out, "{self}").ok();
                Ok(())
            }
        }
    )*};
}
as_displayed!(u32, u64, usize, bool);

impl Json for str {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        out.push('"');
        for character in self.chars() {
            match character {
                '"' | '\\' => out.extend(['\\', character]),
                '\0'..' ' => drop(write!(out, "\\u{:04x}", u32::from(character))),
                _ => out.push(character),
            }
        }
        out.push('"');
        Ok(())
    }
}

impl Json for String {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        self.as_str().write(out)
    }
}

impl<T: Json + ?Sized> Json for &T {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        T::write(self, out)
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        match self {
            Some(value) => return value.write(out),
            None => out.push_str("null"),
        }
        Ok(())
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            out.extend((index > 0).then_some(','));
            item.write(out)?;
        }
        out.push(']');
        Ok(())
    }
}

impl<T: Json, const N: usize> Json for [T; N] {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        self[..].write(out)
    }
}

/// Its keys need no escapes.
pub struct Object<'a>(pub &'a [(&'a str, &'a dyn Json)]);

impl Json for Object<'_> {
    fn write(&self, out: &mut String) -> Result<(), NotFinite> {
        out.push('{');
        for (index, (key, value)) in self.0.iter().enumerate() {
            out.extend([if index > 0 { ",\"" } else { "\"" }, key, "\":"]);
            value.write(out)?;
        }
        out.push('}');
        Ok(())
    }
}
