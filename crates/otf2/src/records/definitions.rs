//! The global definitions: one type for each kind, generated from the table.

use super::definition_table;
use crate::wire::{Encode, Fault, Input, Output};
use crate::*;

macro_rules! definitions {
    ($(
        $(#[$doc:meta])* $number:literal $name:ident $plural:ident $printed:literal {$(
            $field:ident: $type:ty $(as $how:ident $arguments:tt)? $([$obsolete:expr])?
            $(= $default:expr)?
        ),*} $line:literal;
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq)]
            pub struct $name {
                $(pub $field: $type),*
            }

            impl From<$name> for Definition {
                fn from(definition: $name) -> Self {
                    Self::$name(definition)
                }
            }
        )*

        #[derive(Clone, Debug, PartialEq)]
        pub enum Definition {
            $($name($name),)*
        }

        impl Definition {
            /// The names of all kinds of definition.
            pub const NAMES: &'static [&'static str] = &[$($printed),*];

            /// The name that `otf2-print` shows.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $printed,)*
                }
            }

            /// Gives nothing for an unknown kind, and ignores fields that later versions added.
            pub(crate) fn decode(number: u8, mut input: Input) -> Result<Option<Self>, Fault> {
                Ok(Some(match number {
                    $($number => Self::$name($name {$(
                        $field: {
                            let value = $(if input.bytes.is_empty() { $default } else)? {
                                input.get()?
                            };
                            $(pass_over($obsolete, &mut input)?;)?
                            value
                        }
                    ),*}),)*
                    _ => return Ok(None),
                }))
            }

            pub(crate) fn number(&self) -> u8 {
                match self {
                    $(Self::$name(_) => $number,)*
                }
            }
        }

        impl Encode for Definition {
            fn encode(&self, out: &mut impl Output) {
                match self {
                    $(Self::$name(record) => {
                        $(record.$field.encode(out); $($obsolete.encode(out);)?)*
                    })*
                }
            }
        }
    };
}
definition_table!(definitions);

fn pass_over<T: crate::wire::Decode>(_like: T, input: &mut Input) -> Result<(), Fault> {
    input.get::<T>().map(drop)
}
