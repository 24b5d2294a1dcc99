//! What goes straight to rank 0: the processes, and the definitions of single ones or of a few.

use scorep_model::{Definition, Members, Transport, TransportError};

use super::table::{DefinitionTable, Entry, TracedProcess};
use crate::ranks::direct::{gather, interview};
use crate::ranks::reduce::Table;

/// Empty on all ranks but the first.
pub struct Particulars {
    pub entries: Vec<Entry>,
    /// Where the entries of each rank's table are.
    pub indices_by_rank: Vec<Vec<u32>>,
    pub processes: Vec<TracedProcess>,
}

/// An entry's index in one rank's table, and in the job's.
type Indices = (u32, u32);

impl Particulars {
    /// Only the first rank that has a communicator tells its members. Their list can be as long as
    /// the job, so lists from all of them would grow with its square.
    pub fn gather(
        transport: &mut dyn Transport,
        own: DefinitionTable,
        own_processes: Vec<TracedProcess>,
    ) -> Result<Self, TransportError> {
        let mut own = own.into_message();
        let withhold = |entry| members_of(entry).map(|it| std::mem::replace(it, Members::Each));
        let mut withheld: Vec<_> = own.iter_mut().map(withhold).collect();

        let (mut table, mut processes) = (DefinitionTable::default(), Vec::new());
        let (mut indices_by_rank, mut new_by_rank) = (Vec::new(), Vec::<Vec<Indices>>::new());
        gather(transport, (own, own_processes), |(entries, of_rank)| {
            let first_new = table.count();
            let indices = table.absorb(entries);
            let pairs = (0..).zip(indices.iter().copied());
            new_by_rank.push(pairs.filter(|&(_, index)| index >= first_new).collect());
            indices_by_rank.push(indices);
            processes.extend(of_rank);
        })?;

        let mut entries = table.into_message();
        let tell = |wanted: Vec<Indices>| -> Vec<(u32, Members)> {
            let told = |(own, index): Indices| Some((index, withheld[own as usize].take()?));
            wanted.into_iter().filter_map(told).collect()
        };
        let fill_in = |told: Vec<(u32, Members)>| {
            for (index, members) in told {
                if let Some(place) = members_of(&mut entries[index as usize]) {
                    *place = members;
                }
            }
        };
        interview(transport, |rank| new_by_rank[rank as usize].clone(), tell, fill_in)?;
        Ok(Self { entries, indices_by_rank, processes })
    }
}

fn members_of(entry: &mut Entry) -> Option<&mut Members> {
    match &mut entry.definition {
        Definition::Communicator(communicator) => Some(&mut communicator.members),
        _ => None,
    }
}
