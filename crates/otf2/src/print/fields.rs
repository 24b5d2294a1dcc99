//! The ways of printing a field that the tables name after `as`. Each takes the field, then the
//! arguments given there.

use std::fmt::Display;

use super::{Names, Show, display, joined};
use crate::*;

/// What ranks can count within.
pub(super) trait HasRanks: Copy {
    fn comm(self, definitions: &Definitions) -> Option<CommRef>;
}

impl HasRanks for CommRef {
    fn comm(self, _: &Definitions) -> Option<CommRef> {
        Some(self)
    }
}

impl HasRanks for RmaWinRef {
    fn comm(self, definitions: &Definitions) -> Option<CommRef> {
        Some(definitions.get(self)?.comm)
    }
}

impl HasRanks for CartTopologyRef {
    fn comm(self, definitions: &Definitions) -> Option<CommRef> {
        Some(definitions.get(self)?.comm)
    }
}

fn inflected(noun: &str, count: usize) -> impl Display {
    display(move |out| match noun.strip_suffix('y') {
        _ if count == 1 => out.write_str(noun),
        Some(stem) => write!(out, "{stem}ies"),
        None => write!(out, "{noun}s"),
    })
}

/// `2 Values: a, b`
fn list<T: Display>(noun: &str, items: impl ExactSizeIterator<Item = T> + Clone) -> impl Display {
    let count = items.len();
    let (items, colon) = (joined(", ", items), if count == 0 { "" } else { ": " });
    display(move |out| write!(out, "{count} {}{colon}{items}", inflected(noun, count)))
}

impl Names<'_> {
    /// The id that a definition introduces.
    pub(super) fn own(self, id: &(impl Into<u64> + Copy)) -> u64 {
        (*id).into()
    }

    pub(super) fn numbered(self, paradigm: &Paradigm) -> String {
        format!("{}\t{paradigm}", paradigm.0)
    }

    pub(super) fn unless<T: Display + PartialEq>(self, number: &T, undefined: T) -> impl Display {
        display(
            move |out| if *number == undefined { out.pad("UNDEFINED") } else { number.fmt(out) },
        )
    }

    pub(super) fn rank(self, &rank: &u32, within: &impl HasRanks) -> impl Display {
        let comm = within.comm(self.definitions);
        let location =
            comm.and_then(|it| self.definitions.location_of_rank(it, self.location, rank));
        display(move |out| match rank {
            u32::MAX => out.write_str("UNDEFINED"),
            _ => write!(out, "{rank} ({})", self.or_invalid(location)),
        })
    }

    pub(super) fn root(self, root: &u32, within: &impl HasRanks) -> impl Display {
        display(move |out| match *root {
            NO_ROOT => out.write_str("NONE"),
            ROOT_IS_SELF => out.write_str("SELF"),
            ROOT_IN_THIS_GROUP => out.write_str("THIS_GROUP"),
            _ => self.rank(root, within).fmt(out),
        })
    }

    fn or_invalid(self, field: Option<impl Show>) -> impl Display {
        display(move |out| match &field {
            Some(field) => field.show(&self, out),
            None => out.write_str("INVALID"),
        })
    }

    pub(super) fn counted(self, items: &[impl Show], noun: &str) -> impl Display {
        list(noun, items.iter().map(move |item| self.of(item)))
    }

    pub(super) fn tuple(self, items: &[impl Show], noun: &str) -> String {
        let shown = joined(", ", items.iter().map(|item| self.of(item)));
        format!("{}: ({shown})", inflected(noun, items.len()))
    }

    pub(super) fn dimensions(self, dimensions: &[CartDimensionRef]) -> String {
        format!("{} {}", dimensions.len(), self.tuple(dimensions, "Dimension"))
    }

    pub(super) fn readings(self, values: &[MetricValue], metric: &MetricRef) -> impl Display {
        let members = self.definitions.metric_class(*metric).map_or(&[][..], |it| &it.members);
        let readings = values.iter().enumerate().map(move |(index, value)| {
            let value = match *value {
                MetricValue::U64(number) => Value::U64(number),
                MetricValue::I64(number) => Value::I64(number),
                MetricValue::F64(number) => Value::F64(number),
            };
            self.labelled(self.or_invalid(members.get(index)), value)
        });
        list("Value", readings)
    }

    /// `(label; TYPE; value)`
    pub(super) fn labelled(self, label: impl Display, value: Value) -> impl Display {
        display(move |out| write!(out, "({label}; {}; {})", value.kind(), self.of(value)))
    }

    pub(super) fn typed(self, value: &Value) -> String {
        format!("Type: {}, Value: {}", value.kind(), self.of(value))
    }

    pub(super) fn paradigm_value(self, value: &Value, property: &ParadigmProperty) -> String {
        match (*property, value) {
            (ParadigmProperty::RMA_ONLY, Value::U8(0)) => "Type: BOOLEAN, Value: FALSE".to_owned(),
            (ParadigmProperty::RMA_ONLY, Value::U8(1)) => "Type: BOOLEAN, Value: TRUE".to_owned(),
            _ => self.typed(value),
        }
    }

    pub(super) fn io_properties(self, properties: &[(IoParadigmProperty, Value)]) -> String {
        let shown = properties.iter().map(|&(property, value)| self.labelled(property, value));
        list("Property", shown).to_string()
    }

    pub(super) fn members(self, members: &[u64], kind: &GroupType, paradigm: &Paradigm) -> String {
        let shown = members.iter().map(|&member| {
            display(move |out| match *kind {
                GroupType::LOCATIONS | GroupType::COMM_LOCATIONS => {
                    LocationRef(member).show(&self, out)
                }
                GroupType::REGIONS => RegionRef(member as u32).show(&self, out),
                GroupType::METRIC => MetricMemberRef(member as u32).show(&self, out),
                GroupType::COMM_GROUP => {
                    let location = self.definitions.comm_location(*paradigm, member);
                    write!(out, "{member} ({})", self.or_invalid(location))
                }
                _ => self.unless(&member, u64::MAX).fmt(out),
            })
        });
        list("Member", shown).to_string()
    }

    pub(super) fn scope(self, &scope: &u64, kind: &MetricScope) -> impl Display {
        display(move |out| match *kind {
            MetricScope::LOCATION => LocationRef(scope).show(&self, out),
            MetricScope::LOCATION_GROUP => LocationGroupRef(scope as u32).show(&self, out),
            MetricScope::SYSTEM_TREE_NODE => SystemTreeNodeRef(scope as u32).show(&self, out),
            MetricScope::GROUP => GroupRef(scope as u32).show(&self, out),
            _ => scope.fmt(out),
        })
    }

    pub(super) fn date(self, &nanoseconds: &u64) -> String {
        match tz::UtcDateTime::from_total_nanoseconds(nanoseconds.into()) {
            Ok(date) if nanoseconds != u64::MAX => {
                date.to_string().replace('T', " ").replace('Z', " +0000")
            }
            _ => "UNDEFINED".to_owned(),
        }
    }
}
