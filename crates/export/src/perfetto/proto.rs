//! The part of Perfetto's `perfetto_trace.proto` that we write. A repeated field that we fill once
//! at most is declared optional, which encodes alike and needs no allocation.

use prost::{Enumeration, Message, Oneof};

/// Traces that follow each other in a file are one trace.
#[derive(Message)]
pub struct Trace {
    #[prost(message, required, tag = 1)]
    pub packet: Packet,
}

#[derive(Message)]
pub struct Packet {
    #[prost(uint64, optional, tag = 8)]
    pub timestamp: Option<u64>,
    #[prost(uint32, required, tag = 10)]
    pub sequence_id: u32,
    #[prost(uint32, required, tag = 13)]
    pub sequence_flags: u32,
    #[prost(oneof = "Data", tags = "11, 12, 60")]
    pub data: Option<Data>,
}

pub const STATE_CLEARED: u32 = 1;
pub const NEEDS_STATE: u32 = 2;

#[derive(Oneof)]
pub enum Data {
    #[prost(message, tag = 11)]
    Event(Event),
    #[prost(message, tag = 12)]
    Interned(Interned),
    #[prost(message, tag = 60)]
    Track(Track),
}

#[derive(Message)]
pub struct Track {
    #[prost(uint64, required, tag = 1)]
    pub uuid: u64,
    #[prost(string, optional, tag = 2)]
    pub name: Option<String>,
    #[prost(message, optional, tag = 3)]
    pub process: Option<Process>,
    #[prost(message, optional, tag = 4)]
    pub thread: Option<Thread>,
    #[prost(uint64, optional, tag = 5)]
    pub parent_uuid: Option<u64>,
    #[prost(message, optional, tag = 8)]
    pub counter: Option<Counter>,
}

#[derive(Message)]
pub struct Process {
    #[prost(uint64, required, tag = 1)]
    pub pid: u64,
    #[prost(string, required, tag = 6)]
    pub name: String,
    #[prost(string, required, tag = 8)]
    pub label: String,
}

#[derive(Message)]
pub struct Thread {
    #[prost(uint64, required, tag = 1)]
    pub pid: u64,
    #[prost(uint64, required, tag = 2)]
    pub tid: u64,
    #[prost(string, required, tag = 5)]
    pub name: String,
}

#[derive(Message)]
pub struct Counter {
    #[prost(string, required, tag = 6)]
    pub unit_name: String,
}

#[derive(Message)]
pub struct Event {
    #[prost(uint64, optional, tag = 3)]
    pub category_iid: Option<u64>,
    #[prost(message, repeated, tag = 4)]
    pub annotations: Vec<Annotation>,
    #[prost(enumeration = "Kind", required, tag = 9)]
    pub kind: i32,
    #[prost(uint64, optional, tag = 10)]
    pub name_iid: Option<u64>,
    #[prost(uint64, required, tag = 11)]
    pub track_uuid: u64,
    #[prost(string, optional, tag = 23)]
    pub name: Option<String>,
    #[prost(uint64, optional, tag = 34)]
    pub source_location_iid: Option<u64>,
    #[prost(double, optional, tag = 44)]
    pub counter_value: Option<f64>,
    #[prost(fixed64, optional, tag = 47)]
    pub flow_id: Option<u64>,
    #[prost(fixed64, optional, tag = 48)]
    pub terminating_flow_id: Option<u64>,
}

#[derive(Clone, Copy, Debug, Enumeration)]
pub enum Kind {
    SliceBegin = 1,
    SliceEnd = 2,
    Instant = 3,
    Counter = 4,
}

#[derive(Message)]
pub struct Annotation {
    #[prost(uint64, optional, tag = 3)]
    pub number: Option<u64>,
    #[prost(string, optional, tag = 6)]
    pub text: Option<String>,
    #[prost(string, required, tag = 10)]
    pub name: String,
}

#[derive(Message)]
pub struct Interned {
    #[prost(message, optional, tag = 1)]
    pub category: Option<Entry>,
    #[prost(message, optional, tag = 2)]
    pub name: Option<Entry>,
    #[prost(message, optional, tag = 4)]
    pub source_location: Option<Entry>,
}

/// The text of a source location is its file, and only it has a line.
#[derive(Message)]
pub struct Entry {
    #[prost(uint64, required, tag = 1)]
    pub iid: u64,
    #[prost(string, required, tag = 2)]
    pub text: String,
    #[prost(uint32, optional, tag = 4)]
    pub line: Option<u32>,
}
