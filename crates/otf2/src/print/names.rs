//! What references are called in print.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::{self, Display};

use super::{Show, display};
use crate::*;

/// Prints records with the names that an archive's definitions give.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub(super) definitions: &'a Definitions,
    /// Is subtracted from times.
    pub(super) origin: u64,
    /// Whose event is being printed.
    pub(super) location: LocationRef,
}

impl<'a> Names<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self { definitions, origin: 0, location: LocationRef::UNDEFINED }
    }

    /// Shows times as ticks since the start of the trace.
    pub fn with_relative_times(self) -> Self {
        Self { origin: self.definitions.clock().map_or(0, |clock| clock.start), ..self }
    }

    pub(super) fn of(self, field: impl Show) -> impl Display {
        display(move |out| field.show(&self, out))
    }

    /// Codes print as their constants, except for paradigms that the archive has named.
    pub(crate) fn write_code(
        &self,
        code: &(impl Display + Any),
        out: &mut fmt::Formatter,
    ) -> fmt::Result {
        let paradigm = (code as &dyn Any).downcast_ref::<Paradigm>();
        let defined = &self.definitions.paradigms;
        match paradigm.and_then(|code| defined.iter().find(|it| it.paradigm == *code)) {
            Some(found) => write_name(out, self.string(found.name), found.paradigm.0.into()),
            None => code.fmt(out),
        }
    }

    fn string(&self, id: StringRef) -> Name<'a> {
        self.definitions.get(id).map(|string| string.text.as_str().into())
    }

    fn text(&self, id: StringRef) -> &'a str {
        self.definitions.text(id)
    }

    /// A name as part of another.
    fn plain(&self, id: impl Named) -> Cow<'a, str> {
        id.name(self).flatten().unwrap_or("UNDEFINED".into())
    }
}

impl<T: Show> Show for &T {
    fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result {
        T::show(self, names, out)
    }
}

impl Show for Timestamp {
    fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            u64::MAX => out.pad("UNDEFINED"),
            time => (i128::from(time) - i128::from(names.origin)).fmt(out),
        }
    }
}

/// A definition may exist and have no name.
type Name<'a> = Option<Cow<'a, str>>;

fn write_name(out: &mut fmt::Formatter, name: Name, id: u64) -> fmt::Result {
    match name {
        Some(name) => write!(out, "\"{name}\" <{id}>"),
        None => id.fmt(out),
    }
}

trait Named {
    /// Nothing if there is no such definition.
    fn name<'a>(self, names: &Names<'a>) -> Option<Name<'a>>;
}

macro_rules! named {
    (simply $($id:ident)*) => {
        named!($($id |id, names| names.string(names.definitions.get(id)?.name);)*);
    };
    ($($id:ident |$this:ident, $names:ident| $name:expr;)*) => {$(
        impl Named for $id {
            fn name<'a>(self, $names: &Names<'a>) -> Option<Name<'a>> {
                let $this = self;
                Some($name)
            }
        }

        impl Show for $id {
            fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result {
                match self.name(names) {
                    _ if *self == Self::UNDEFINED => out.write_str("UNDEFINED"),
                    Some(name) => write_name(out, name, (*self).into()),
                    None => write!(out, "INVALID <{}>", self.0),
                }
            }
        }
    )*};
}

named!(simply
    AttributeRef CartDimensionRef CartTopologyRef GroupRef InterruptGeneratorRef IoParadigmRef
    LocationGroupRef LocationRef MetricMemberRef ParameterRef RegionRef RmaWinRef
);

named! {
    StringRef |id, names| Some(names.string(id)?);
    CallpathRef |id, names| names.definitions.get(id).map(|_| None)?;
    CallsiteRef |id, names| names.definitions.get(id).map(|_| None)?;
    MetricRef |id, names| names.definitions.metric_class(id).map(|_| None)?;
    CommRef |id, names| names.string(match names.definitions.get(id) {
        Some(comm) => comm.name,
        None => names.definitions.inter_comm(id)?.name,
    });
    SystemTreeNodeRef |id, names| {
        let node = names.definitions.get(id)?;
        Some(format!("{}::{}", names.text(node.class), names.text(node.name)).into())
    };
    SourceCodeLocationRef |id, names| {
        let source = names.definitions.get(id)?;
        Some(format!("{}:{}", names.text(source.file), source.line as i32).into())
    };
    CallingContextRef |id, names| {
        let context = names.definitions.get(id)?;
        let region = names.plain(context.region);
        Some(match context.source.name(names).flatten() {
            Some(source) => format!("{region}@{}", source.rsplit('/').next()?).into(),
            None => region,
        })
    };
    IoFileRef |id, names| Some(match names.definitions.get(id) {
        Some(file) => format!("file://{}", names.text(file.name)),
        None => format!("directory://{}", names.text(names.definitions.io_directory(id)?.name)),
    }.into());
    IoHandleRef |id, names| {
        let handle = names.definitions.get(id)?;
        Some(match names.text(handle.name) {
            "" => format!("[{}]{}", names.plain(handle.paradigm), names.plain(handle.file)).into(),
            name => name.into(),
        })
    };
}
