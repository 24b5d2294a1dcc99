//! The global definitions as tables.

use std::collections::{HashMap, HashSet};

use crate::definitions as d;
use crate::records::definition_table;
use crate::*;

macro_rules! tables {
    ($(
        $(#[$doc:meta])* $number:literal $name:ident $plural:ident $printed:literal $fields:tt
        $line:literal;
    )*) => {
        /// One table for each kind: sorted by id if it has ids, else in the order of the file.
        ///
        /// References are not checked, so every look-up may come back empty.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Definitions {
            $(pub $plural: Vec<d::$name>,)*
            /// For each paradigm, the index of its `COMM_LOCATIONS` group.
            comm_locations: HashMap<Paradigm, usize>,
            /// The locations of the first group of each inter-communicator.
            first_sides: HashMap<GroupRef, HashSet<LocationRef>>,
        }

        impl Definitions {
            pub(super) fn push(&mut self, definition: Definition) {
                match definition {
                    $(Definition::$name(record) => self.$plural.push(record),)*
                }
            }
        }
    };
}
definition_table!(tables);

/// An id that [`Definitions::get`] resolves.
pub trait Lookup: Copy {
    type Target;

    fn find(self, definitions: &Definitions) -> Option<&Self::Target>;
}

/// Ids usually equal their index.
#[inline]
fn find<T, Id: Ord + Copy + Into<u64>>(table: &[T], id: Id, id_of: fn(&T) -> Id) -> Option<&T> {
    let guess = table.get(id.into() as usize).filter(|record| id_of(record) == id);
    guess.or_else(|| table.binary_search_by_key(&id, id_of).ok().map(|index| &table[index]))
}

macro_rules! lookups {
    ($(
        $id:ident => $name:ident in $table:ident
        $(, else $method:ident => $other:ident in $other_table:ident)?;
    )*) => {
        $(impl Lookup for $id {
            type Target = d::$name;

            #[inline]
            fn find(self, definitions: &Definitions) -> Option<&d::$name> {
                find(&definitions.$table, self, |record| record.id)
            }
        })*

        impl Definitions {
            $($(
                /// For an id that [`get`](Self::get) does not find because it is of this kind.
                pub fn $method(&self, id: $id) -> Option<&d::$other> {
                    find(&self.$other_table, id, |record| record.id)
                }
            )?)*

            fn sort(&mut self) {
                $(
                    self.$table.sort_by_key(|record| record.id);
                    $(self.$other_table.sort_by_key(|record| record.id);)?
                )*
            }
        }
    };
}

lookups! {
    AttributeRef => Attribute in attributes;
    CallingContextRef => CallingContext in calling_contexts;
    CallpathRef => Callpath in callpaths;
    CallsiteRef => Callsite in callsites;
    CartDimensionRef => CartDimension in cart_dimensions;
    CartTopologyRef => CartTopology in cart_topologies;
    CommRef => Comm in comms, else inter_comm => InterComm in inter_comms;
    GroupRef => Group in groups;
    InterruptGeneratorRef => InterruptGenerator in interrupt_generators;
    IoFileRef => IoRegularFile in io_regular_files, else io_directory => IoDirectory in io_directories;
    IoHandleRef => IoHandle in io_handles;
    IoParadigmRef => IoParadigm in io_paradigms;
    LocationGroupRef => LocationGroup in location_groups;
    LocationRef => Location in locations;
    MetricMemberRef => MetricMember in metric_members;
    MetricRef => MetricClass in metric_classes,
        else metric_instance => MetricInstance in metric_instances;
    ParameterRef => Parameter in parameters;
    RegionRef => Region in regions;
    RmaWinRef => RmaWin in rma_windows;
    SourceCodeLocationRef => SourceCodeLocation in source_code_locations;
    StringRef => Text in strings;
    SystemTreeNodeRef => SystemTreeNode in system_tree_nodes;
}

impl Definitions {
    pub(super) fn indexed(mut self) -> Self {
        self.sort();
        let groups = self.groups.iter().enumerate();
        self.comm_locations = groups
            .filter(|(_, group)| group.kind == GroupType::COMM_LOCATIONS)
            .map(|(index, group)| (group.paradigm, index))
            .collect();
        let mut first_sides = HashMap::new();
        for group in self.inter_comms.iter().filter_map(|comm| self.get(comm.group_a)) {
            let members = group.members.iter();
            let locations = members.filter_map(|&it| self.comm_location(group.paradigm, it));
            first_sides.entry(group.id).or_insert_with(|| locations.collect());
        }
        Self { first_sides, ..self }
    }

    #[inline]
    pub fn get<Id: Lookup>(&self, id: Id) -> Option<&Id::Target> {
        id.find(self)
    }

    /// A string, or `""` if it is not defined.
    pub fn text(&self, id: StringRef) -> &str {
        self.get(id).map_or("", |string| &string.text)
    }

    pub fn clock(&self) -> Option<&d::ClockProperties> {
        self.clock_properties.last()
    }

    /// The regions on the stack of a calling context, the innermost first.
    pub fn unwind(&self, context: CallingContextRef) -> impl Iterator<Item = RegionRef> {
        let upwards = std::iter::successors(self.get(context), |it| self.get(it.parent));
        // Parents that form a ring would never end.
        upwards.take(self.calling_contexts.len()).map(|it| it.region)
    }

    /// The class that lists a metric's members, whether `id` names it or an instance of it.
    pub fn metric_class(&self, id: MetricRef) -> Option<&d::MetricClass> {
        self.get(id).or_else(|| self.get(self.metric_instance(id)?.class))
    }

    /// The location that a member of a `COMM_GROUP` stands for.
    pub fn comm_location(&self, paradigm: Paradigm, member: u64) -> Option<LocationRef> {
        let group = self.groups.get(*self.comm_locations.get(&paradigm)?)?;
        group.members.get(usize::try_from(member).ok()?).copied().map(LocationRef)
    }

    /// The location that `caller` means by `rank`: on an inter-communicator, one of the other side.
    ///
    /// For MPI, locations here are the master threads, as in the communicators' groups.
    pub fn location_of_rank(
        &self,
        comm: CommRef,
        caller: LocationRef,
        rank: u32,
    ) -> Option<LocationRef> {
        let group = self.get(match self.get(comm) {
            Some(comm) => comm.group,
            None => self.remote_group(self.inter_comm(comm)?, caller),
        })?;
        let member = match group.kind {
            GroupType::COMM_SELF => return (rank == 0).then_some(caller),
            GroupType::COMM_GROUP if group.flags.contains(GroupFlags::GLOBAL_MEMBERS) => {
                rank.into()
            }
            GroupType::COMM_GROUP => *group.members.get(rank as usize)?,
            _ => return None,
        };
        self.comm_location(group.paradigm, member)
    }

    fn remote_group(&self, comm: &d::InterComm, caller: LocationRef) -> GroupRef {
        let first_side = self.first_sides.get(&comm.group_a);
        if first_side.is_some_and(|side| side.contains(&caller)) {
            comm.group_b
        } else {
            comm.group_a
        }
    }
}
