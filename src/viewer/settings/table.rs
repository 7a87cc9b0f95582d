//! The form that every table of settings has.

/// Declares a table of settings, with each default beside its field.
macro_rules! table {
    ($name:ident { $($(#[$note:meta])* $field:ident: $type:ty $(= $default:expr)?,)* }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {
            $($(#[$note])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: table!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

pub(super) use table;
